// Every rank keeps the whole graph on one device beside its shard, and compares the two.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <random>

#include <vespid/datasets/generate.hpp>
#include <vespid/datasets/read_graph.hpp>
#include <vespid/distributed/algorithms.hpp>
#include <vespid/graph/detail/queries.hpp>
#include <vespid/parallel/error.hpp>

#include "corpus_table.hpp"
#include "ranks.hpp"
#include "test_device.hpp"

namespace vespid::test {
namespace {

using ids = std::vector<vertex_id>;
using testing::HasSubstr;
using testing::ThrowsMessage;

template <class Error = invalid_input>
void expect_error(const std::function<void()>& call, const std::string& words) {
  EXPECT_THAT(call, ThrowsMessage<Error>(HasSubstr(words)));
}

bool is_last(const communicator& ranks) { return ranks.rank() + 1 == ranks.size(); }

/// The entries of this rank's vertices.
template <class T>
std::vector<T> own_rows(const sharded_graph& g, const std::vector<T>& by_id) {
  std::vector<T> by_row;
  for (vertex_id row = 0; row < g.num_rows() && g.vertex_at(row) < by_id.size(); ++row) {
    by_row.push_back(by_id[g.vertex_at(row)]);
  }
  return by_row;
}

template <class T>
void expect_rows(const sharded_graph& g, const device_array<T>& found, const device_array<T>& whole,
                 const char* what) {
  EXPECT_EQ(found.to_host(), own_rows(g, whole.to_host())) << what;
}

std::vector<double> weights_of(const coo_arrays& arcs) {
  if (const auto* wide = std::get_if<device_array<double>>(&arcs.weights)) return wide->to_host();
  const auto* narrow = std::get_if<device_array<float>>(&arcs.weights);
  const std::vector<float> values = narrow != nullptr ? narrow->to_host() : std::vector<float>();
  return {values.begin(), values.end()};
}

struct updates {
  ids sources;
  ids targets;
  std::vector<update_kind> kinds;
  std::vector<double> weights;
  std::vector<std::uint64_t> times;
  std::optional<on_duplicate> duplicates;
  bool drop_loops = false;

  [[nodiscard]] edge_batch part(std::size_t first, std::size_t end) const {
    const auto cut = [&]<class T>(const std::vector<T>& all) {
      return all.empty() ? std::span<const T>() : std::span(all).subspan(first, end - first);
    };
    if (first == end) return {};
    edge_batch batch{.sources = cut(sources),
                     .targets = cut(targets),
                     .kinds = cut(kinds),
                     .duplicates = duplicates,
                     .drop_loops = drop_loops};
    if (!weights.empty()) batch.weights = cut(weights);
    if (!times.empty()) batch.columns.emplace_back("time", cut(times));
    return batch;
  }
};

/// A sharded graph, and the same on one device. All ranks draw the same random numbers.
class twins {
 public:
  twins(const communicator& on, const sharded_graph_options& options, unsigned seed = 1)
      : ranks(on),
        shards(on, options),
        whole({.directed = options.directed,
               .weights = options.weights,
               .columns = options.columns,
               .num_vertices = options.num_vertices,
               .device = test_device()}),
        random(seed) {}

  std::size_t below(std::size_t bound) { return random() % bound; }

  /// Small ids are the more likely, so that there are hubs and repeats. Some weights are zero.
  updates draw(std::size_t count, vertex_id bound, bool erases) {
    updates batch{.duplicates = static_cast<on_duplicate>(below(4)), .drop_loops = below(4) == 0};
    // A sum would count the rows, which a graph refuses once it has edges without weights.
    const bool is_weighted = whole.weights() != weight_type::none;
    if (!is_weighted && batch.duplicates == on_duplicate::sum) batch.duplicates.reset();
    for (std::size_t i = 0; i < count; ++i) {
      batch.sources.push_back(below(1 + below(bound)));
      batch.targets.push_back(below(bound));
      if (erases) batch.kinds.push_back(below(3) == 0 ? update_kind::erase : update_kind::insert);
      if (is_weighted) batch.weights.push_back(0.1 * double(below(6)));
      if (!whole.columns().empty()) batch.times.push_back(random());
    }
    return batch;
  }

  /// The ranks bring uneven parts of it, and often one brings nothing.
  edge_batch own_part(const updates& batch) {
    const std::size_t count = batch.sources.size();
    std::vector<std::size_t> cuts{0, count};
    for (std::uint32_t i = 1; i < ranks.size(); ++i)
      cuts.push_back(below(3) * below(count / 2 + 1));
    std::ranges::sort(cuts);
    return batch.part(cuts[ranks.rank()], cuts[ranks.rank() + 1]);
  }

  void apply(const updates& batch) {
    expect_changes(shards.apply(own_part(batch)), whole.apply(batch.part(0, batch.sources.size())));
  }

  /// Builds both afresh from the same rows.
  void build(const updates& rows, const sharded_graph_options& options) {
    shards = sharded_graph(ranks, own_part(rows), options);
    whole =
        graph(rows.part(0, rows.sources.size()),
              {.directed = options.directed, .columns = options.columns, .device = test_device()});
  }

  void erase_vertices(const ids& vertices) {
    expect_changes(shards.erase_vertices(is_last(ranks) ? vertices : ids()),
                   whole.erase_vertices(vertices));
  }

  void expect_same_graph() const {
    shards.validate();
    EXPECT_EQ(shards.id_bound(), whole.id_bound());
    EXPECT_EQ(shards.num_vertices(), whole.num_vertices());
    EXPECT_EQ(shards.num_edges(), whole.num_edges());
    EXPECT_EQ(shards.num_loops(), whole.num_loops());
    EXPECT_EQ(shards.weights(), whole.weights());
    expect_rows(shards, shards.degrees(), whole.degrees(), "degrees");
    const coo_arrays found = shards.own_arcs();
    const coo_arrays all = whole.to_coo();
    EXPECT_EQ(found.sources.to_host(), owned(all.sources, all.sources.to_host()));
    EXPECT_EQ(found.targets.to_host(), owned(all.sources, all.targets.to_host()));
    EXPECT_EQ(weights_of(found), owned(all.sources, weights_of(all)));
    if (whole.columns().empty()) return;
    EXPECT_EQ(own_times(), owned(all.sources, whole.column<std::uint64_t>("time").to_host()));
  }

  void expect_same_paths(const ids& sources, std::uint32_t max_depth = unreached) const {
    const bfs_options limited{.parents = true, .max_depth = max_depth};
    const auto [depth, parent] = bfs(shards, sources, limited);
    const bfs_result levels = bfs(whole, sources, limited);
    expect_rows(shards, depth, levels.depth, "depths");
    expect_rows(shards, parent, levels.parent, "parents by depth");
    const auto [distance, before] = shortest_paths(shards, sources, {.parents = true});
    const shortest_paths_result paths = shortest_paths(whole, sources, {.parents = true});
    expect_rows(shards, distance, paths.distance, "distances");
    expect_rows(shards, before, paths.parent, "parents by distance");
  }

  void expect_same_components() const {
    const auto [label, count] = connected_components(shards);
    const components_result parts = connected_components(whole);
    expect_rows(shards, label, parts.label, "components");
    EXPECT_EQ(count, parts.count);
  }

  void expect_same_ranks(pagerank_options options, const std::vector<double>& jumps = {},
                         const std::vector<double>& start = {}) const {
    options.personalization = jumps;
    options.start = start;
    const pagerank_result expected = pagerank(whole, options);
    const std::vector<double> own_jumps = own_rows(shards, jumps);
    const std::vector<double> own_start = own_rows(shards, start);
    options.personalization = own_jumps;
    options.start = own_start;
    const pagerank_result found = pagerank(shards, options);
    EXPECT_EQ(found.iterations, expected.iterations);
    EXPECT_EQ(found.converged, expected.converged);
    const double slack = options.tolerance < 1e-9 ? 1e-12 : 1e-6;
    EXPECT_TRUE(
        std::ranges::equal(found.rank.to_host(), own_rows(shards, expected.rank.to_host()),
                           [&](double a, double b) { return std::abs(a - b) <= slack * b; }));
  }

  void expect_same_answers() {
    ids sources;
    for (int i = 0; i < 2 && whole.id_bound() > 0; ++i) {
      if (const vertex_id v = below(whole.id_bound()); whole.has_vertex(v)) sources.push_back(v);
    }
    expect_same_paths(sources, below(3) == 0 ? 2 : unreached);
    expect_same_components();
    expect_same_ranks({.tolerance = below(2) == 0 ? 1e-6 : 1e-12, .iterations = 4});
  }

  const communicator& ranks;
  sharded_graph shards;
  graph whole;
  std::mt19937_64 random;

 private:
  /// Those of `values` whose source is this rank's.
  template <class T>
  [[nodiscard]] std::vector<T> owned(const device_array<vertex_id>& sources,
                                     const std::vector<T>& values) const {
    const ids source = sources.to_host();
    std::vector<T> kept;
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (shards.partition().owner(source[i]) == ranks.rank()) kept.push_back(values[i]);
    }
    return kept;
  }

  [[nodiscard]] std::vector<std::uint64_t> own_times() const {
    const graph_ref lists = shards.own_lists();
    device_array<std::uint64_t> times(test_device(), lists.num_arcs());
    const detail::arc_outputs outputs{
        .values = times.data(), .column = lists.column<std::uint64_t>(0), .width = 8};
    detail::dispatch(test_device(), nullptr, [&](auto on) { run_export(on, lists, outputs); });
    return times.to_host();
  }

  void expect_changes(const changes& found, const changes& expected) const {
    EXPECT_EQ(found.inserted(), expected.inserted());
    EXPECT_EQ(found.erased(), expected.erased());
    EXPECT_EQ(found.changed(), expected.changed());
    for (const auto list :
         {&changes::inserted_edges, &changes::erased_edges, &changes::changed_edges}) {
      const edge_pairs own = (found.*list)();
      const edge_pairs all = (expected.*list)();
      EXPECT_EQ(own.sources.to_host(), owned(all.sources, all.sources.to_host()));
      EXPECT_EQ(own.targets.to_host(), owned(all.sources, all.targets.to_host()));
    }
  }
};

std::vector<sharded_graph_options> kinds_of_graph() {
  return {{.directed = false},
          {.directed = true, .num_vertices = 1},
          {.directed = false, .weights = weight_type::float32, .columns = {{"time", 8}}},
          {.directed = true, .weights = weight_type::float64}};
}

TEST(partition, numbers_each_ranks_vertices_densely_and_in_order) {
  for (const std::uint32_t ranks : {1, 2, 3, 7, 64}) {
    const vertex_partition owners(ranks);
    ids rows(ranks);
    for (vertex_id v = 0; v < 2000; ++v) {
      const std::uint32_t owner = owners.owner(v);
      ASSERT_EQ(owners.rows(owner, v), rows.at(owner));
      ASSERT_EQ(owners.row(v), rows[owner]++);
      ASSERT_EQ(owners.vertex(owner, owners.row(v)), v);
    }
    const vertex_id last = no_vertex - 1;
    EXPECT_EQ(owners.vertex(owners.owner(last), owners.row(last)), last);
    EXPECT_EQ(owners.rows(owners.owner(last), no_vertex), owners.row(last) + 1);
  }
}

TEST(partition, spreads_ids_of_any_stride) {
  const vertex_partition owners(8);
  for (const vertex_id stride : {8, 24, 1000, 1 << 10, 1 << 16}) {
    ids counts(8);
    for (vertex_id i = 0; i < 8000; ++i) ++counts[owners.owner(i * stride)];
    EXPECT_LT(std::ranges::max(counts), 1150) << stride;
  }
}

TEST(sharded_graph, follows_random_streams) {
  for_each_size([](const communicator& ranks) {
    unsigned seed = 0;
    // With two vertices, some ranks own nothing.
    for (const vertex_id bound : {2, 300}) {
      for (const sharded_graph_options& options : kinds_of_graph()) {
        SCOPED_TRACE(++seed);
        twins both(ranks, options, seed);
        for (int step = 0; step < 6; ++step) {
          both.apply(both.draw(both.below(4 * bound) + 2, bound, step % 2 == 1));
          if (step == 2) both.erase_vertices({0, vertex_id(both.below(both.whole.id_bound()))});
          if (step == 4 && bound > 2) {
            EXPECT_EQ(both.shards.add_vertices(3), both.whole.add_vertices(3));
            both.shards.compact();
          }
          both.expect_same_graph();
          if (step % 3 == 2) both.expect_same_answers();
        }
      }
    }
  });
}

TEST(sharded_graph, answers_without_vertices_or_edges) {
  for_each_size([](const communicator& ranks) {
    for (const vertex_id count : {0, 1, 5}) {
      twins both(ranks, {.directed = count == 5, .num_vertices = count});
      both.apply({});
      both.expect_same_graph();
      both.expect_same_answers();
    }
  });
}

TEST(sharded_graph, sends_a_long_batch_in_rounds) {
  for_each_size([](const communicator& ranks) {
    detail::network_access::of(ranks)->limit_round(20'000);
    twins both(ranks, kinds_of_graph()[2]);
    both.apply(both.draw(6000, 3000, true));
    both.expect_same_graph();
  });
}

TEST(sharded_graph, sends_eight_bytes_for_an_arc_that_leaves_its_rank) {
  for_each_size([](const communicator& ranks) {
    sharded_graph g(ranks, {.directed = true});
    ids sources(1000);
    std::iota(sources.begin(), sources.end(), 0);
    const std::uint64_t before = ranks.bytes_sent();
    g.insert_edges(sources, ids(1000, ranks.rank()));
    EXPECT_EQ(ranks.bytes_sent() - before, 8 * (1000 - g.num_rows()));
    EXPECT_EQ(g.num_edges(), 1000 * ranks.size());
  });
}

TEST(sharded_graph, joins_the_batches_of_ranks_that_do_different_things) {
  for_each_size([](const communicator& ranks) {
    sharded_graph g(ranks);
    // The first weights set the type on every rank, and the widest of them counts.
    if (is_last(ranks)) {
      g.insert_edges(ids{0, 1}, ids{1, 2}, std::vector{0.1, 0.2});
    } else {
      g.insert_edges(ids{0}, ids{1}, std::vector{7.0F});
    }
    EXPECT_EQ(g.weights(), weight_type::float64);
    const std::vector<double> found = g.gather(shortest_paths(g, 0).distance, ranks.size() - 1);
    EXPECT_EQ(found, (is_last(ranks) ? std::vector{0.0, 0.1, 0.1 + 0.2} : std::vector<double>()));

    const changes made =
        is_last(ranks) ? g.erase_edges(ids{1, 5}, ids{0, 4}) : g.insert_edges(ids{4}, ids{5});
    EXPECT_EQ(made.inserted(), 0);
    EXPECT_EQ(made.erased(), 1);
  });
}

TEST(sharded_algorithms, agree_on_graphs_with_hubs_and_on_long_ones) {
  for_each_size([](const communicator& ranks) {
    for (const auto& [kind, scale] : {std::pair{graph_kind::kron, 13}, {graph_kind::road, 8}}) {
      const edge_list edges = generate_graph(kind, {.scale = scale, .weighted = true});
      twins both(ranks, {.num_vertices = edges.num_vertices});
      const auto& weights = std::get<std::vector<float>>(edges.weights);
      both.apply({edges.sources, edges.targets, {}, {weights.begin(), weights.end()}});
      both.expect_same_paths({edges.sources[edges.sources.size() / 2]});
      both.expect_same_components();
      both.expect_same_ranks({.tolerance = 1e-3, .use_weights = false});
    }
  });
}

TEST(sharded_algorithms, personalize_pagerank) {
  for_each_size([](const communicator& ranks) {
    twins both(ranks, {.directed = true, .num_vertices = 50});
    both.apply(both.draw(200, 50, false));
    std::vector<double> jumps(50);
    jumps[3] = jumps[17] = 2;
    both.expect_same_ranks({.damping = 0.5, .tolerance = 1e-10}, jumps);
    both.expect_same_ranks({.max_iterations = 3}, {}, {1});
    const std::vector<double> zeros(both.shards.num_rows());
    expect_error([&] { pagerank(both.shards, {.personalization = zeros}); },
                 "the sum of the personalization is 0");
  });
}

TEST(sharded_algorithms, agree_on_the_corpus) {
  const std::vector<corpus_row> rows = corpus_rows();
  if (rows.empty()) GTEST_SKIP() << "There is no corpus.";
  for_each_size([&](const communicator& ranks) {
    for (const corpus_row& row : rows) {
      SCOPED_TRACE(row.file);
      read_options options;
      if (row.options.size() == 2 && row.options[0] == "--format") {
        options.format = format_named(row.options[1]);
      }
      graph_data data = read_graph(row.file, options);
      data.times = {};
      data.edges.duplicates = on_duplicate::least;
      options.share = {ranks.rank(), ranks.size()};
      const edge_list own = read_graph(row.file, options).edges;

      twins both(ranks, {});
      both.whole = build_graph(data, {.device = test_device()});
      both.shards =
          sharded_graph(ranks, {own.sources, own.targets, own.weights, {}, {}, on_duplicate::least},
                        {.directed = own.directed, .num_vertices = own.num_vertices});
      both.expect_same_graph();
      both.expect_same_components();
      if (std::ranges::any_of(weights_of(both.whole.to_coo()), [](double w) { return w < 0; })) {
        continue;
      }
      both.expect_same_paths({data.labels.find(row.source).value_or(0)});
      both.expect_same_ranks({.iterations = 3});
    }
  });
}

TEST(sharded_repeats, merge_as_on_one_device) {
  for_each_size([](const communicator& ranks) {
    const sharded_graph_options timed{.weights = weight_type::float64, .columns = {{"time", 8}}};
    twins both(ranks, timed);
    for (int rule = 0; rule < 4; ++rule) {
      updates rows = both.draw(6000, 3, false);
      rows.duplicates = static_cast<on_duplicate>(rule);
      both.build(rows, timed);
      both.expect_same_graph();
      EXPECT_EQ(both.shards.columns(), both.whole.columns());
    }
    twins counts(ranks, {});
    counts.apply(
        {.sources = {1, 2, 1, 3}, .targets = {2, 1, 2, 3}, .duplicates = on_duplicate::sum});
    counts.expect_same_graph();
    EXPECT_EQ(counts.shards.weights(), weight_type::float64);
  });
}

TEST(sharded_repeats, without_a_rule_name_one_pair_on_all_ranks) {
  for_each_size([](const communicator& ranks) {
    twins both(ranks, {});
    const auto refused_pair = [&](const updates& rows) {
      try {
        both.build(rows, {});
        both.expect_same_graph();
        return ids{};
      } catch (const repeated_edge& problem) {
        return ids{problem.source, problem.target};
      }
    };
    const ids from{0, 1, 2, 5, 2};
    const ids to{1, 0, 5, 2, 2};
    EXPECT_EQ(refused_pair({from, to}), ids{});
    EXPECT_EQ(refused_pair({from, to, {}, {3, 3, 4, 4, 7}}), ids{});
    EXPECT_EQ(refused_pair({from, to, {}, {3, 3, 4, 4, 7}, {}, {}, true}), ids{});
    EXPECT_EQ(refused_pair({from, to, {}, {3, 3, 4, 5, 7}}), (ids{2, 5}));
    EXPECT_EQ(refused_pair({{0, 5, 2}, {1, 2, 5}, {}, {1, 1, 1}}), (ids{2, 5}));
    EXPECT_EQ(refused_pair({{9, 0, 9}, {7, 1, 7}, {}, {1, 1, 1}}), (ids{7, 9}));
  });
}

TEST(sharded_faults, a_code_needs_its_category_on_all_ranks) {
  for_each_size([](const communicator& ranks) {
    sharded_graph g(ranks, {.columns = {{.name = "coin", .type = column_type::category}}});
    const ids codes{is_last(ranks) ? 1U : 0U};
    expect_error([&] { g.apply({codes, codes, {}, {{"coin", codes}}}); }, "past its 0 categories");
    const std::vector<std::string> own{std::to_string(ranks.rank())};
    if (ranks.size() > 1) expect_error([&] { g.add_categories("coin", own); }, "must be the same");
    g.add_categories("coin", std::vector<std::string>{"eur"});
    EXPECT_EQ(g.apply({ids{0}, ids{1}, {}, {{"coin", codes}}}).inserted(), 1U);
  });
}

TEST(sharded_faults, a_bad_update_on_one_rank_is_refused_on_all) {
  for_each_size([](const communicator& ranks) {
    twins both(ranks, {.weights = weight_type::float32});
    both.apply(both.draw(100, 40, false));
    const auto bring = [&](const ids& bad_targets, const std::vector<double>& bad_weights) {
      both.shards.insert_edges(ids{1, 70}, is_last(ranks) ? bad_targets : ids{2, 71},
                               is_last(ranks) ? bad_weights : std::vector{1.0, 1.0});
    };
    const std::string who =
        ranks.size() > 1 ? "rank " + std::to_string(ranks.size() - 1) + ": " : "";
    expect_error([&] { bring({2, no_vertex}, {1, 1}); }, who + "update 1 names vertex 4294967295");
    expect_error([&] { bring({2, 3}, {NAN, 1}); }, who + "update 0 has a weight that is not a");
    expect_error([&] { bring({2}, {1, 1}); }, who + "there are 2 sources but 1 targets");
    expect_error([&] { bring({2, 70}, {1, 1e300}); }, "the update from 70 to 70 gives its edge");
    expect_error([&] { both.shards.erase_vertices(ids{is_last(ranks) ? 99U : 0U}); }, "vertex 99");
    both.expect_same_graph();
  });
}

TEST(sharded_faults, ranks_that_disagree_are_told) {
  for_each_size([](const communicator& ranks) {
    if (ranks.size() == 1) return;
    const bool odd = is_last(ranks);
    expect_error([&] { sharded_graph(ranks, {.directed = odd}); }, "must be the same on all ranks");
    sharded_graph g(ranks, {.weights = weight_type::float64, .num_vertices = 2});
    const ids ends{0};
    const std::vector<double> one{1};
    expect_error([&] { g.insert_edges(ends, ends, odd ? one : weight_span()); }, "have weights");
    const auto rule = odd ? on_duplicate::sum : on_duplicate::keep;
    expect_error([&] { g.apply({ends, ends, one, {}, {}, rule}); }, "differ in `duplicates`");
    expect_error([&] { g.add_vertices(odd ? 1 : 2); }, "the number of new vertices must be");
    expect_error([&] { bfs(g, odd ? 1 : 0); }, "the sources must be the same");
    expect_error([&] { pagerank(g, {.damping = odd ? 0.5 : 0.6}); }, "the options must be");
    EXPECT_EQ(g.num_edges(), 0);
  });
}

TEST(sharded_faults, algorithms_name_what_they_refuse) {
  for_each_size([](const communicator& ranks) {
    twins both(ranks, {.directed = true});
    both.apply({{0, 9, 6}, {9, 2, 7}, {}, {1, -1, -2}});
    expect_error([&] { shortest_paths(both.shards, 0); }, "from 6 to 7 has the weight -2");
    expect_error([&] { pagerank(both.shards); }, "PageRank needs weights that are finite");
    expect_error([&] { bfs(both.shards, 10); }, "the source 10 is not a vertex");
    EXPECT_THAT([&] { bfs(both.shards, 10); },
                testing::Throws<unknown_vertex>(testing::Field(&unknown_vertex::vertex, 10)));
    EXPECT_THAT([&] { shortest_paths(both.shards, 0); },
                testing::Throws<bad_weight>(testing::Truly([](const bad_weight& bad) {
                  const message named =
                      bad.message().labelled([](vertex_id v) { return "v" + std::to_string(v); });
                  return bad.source == 6 && bad.target == 7 && bad.weight == -2 &&
                         named.text().starts_with("the edge from v6 to v7");
                })));
    expect_error([&] { bfs(both.shards, {0, 10}); }, "the source 10 is not a vertex");
    expect_error([&] { shortest_paths(both.shards, {0, 10}); }, "the source 10 is not a vertex");
  });
}

TEST(sharded_faults, one_rank_at_its_memory_limit_stops_the_batch_on_all) {
  for_each_size([](const communicator& ranks) {
    sharded_graph_options options;
    if (is_last(ranks)) options.max_memory = 40 << 20;
    twins both(ranks, options);
    both.apply(both.draw(500, 200, false));
    const std::size_t held = both.shards.memory().held;
    updates greedy = both.draw(500, 200, false);
    greedy.targets.back() = 30'000'000;
    expect_error<out_of_memory>([&] { both.shards.apply(both.own_part(greedy)); }, "memory limit");
    EXPECT_EQ(both.shards.memory().held, held);
    both.expect_same_graph();
    both.apply(both.draw(500, 400, true));
    both.expect_same_graph();
  });
}

/// Makes `call` fail at each of its allocations on the last rank in turn, until it has no more.
void fail_everywhere(twins& both, const std::function<void()>& call) {
  for (std::int64_t successes = 0;; ++successes) {
    if (is_last(both.ranks)) detail::fail_allocations_after(successes);
    try {
      call();
      detail::fail_allocations_after(-1);
      EXPECT_GT(successes, 0);
      return;
    } catch (const out_of_memory&) {
      detail::fail_allocations_after(-1);
    }
    both.expect_same_graph();
  }
}

TEST(sharded_faults, any_allocation_may_fail) {
  for_each_size([](const communicator& ranks) {
    if (ranks.size() % 2 == 0) return;
    twins both(ranks, {.directed = true, .weights = weight_type::float32});
    both.apply(both.draw(30, 8, false));
    fail_everywhere(both, [&] { both.shards.erase_vertices(ids{2}); });
    both.whole.erase_vertices(ids{2});
    fail_everywhere(both, [&] { shortest_paths(both.shards, 7, {.parents = true}); });
    fail_everywhere(both, [&] { connected_components(both.shards); });
    fail_everywhere(both, [&] { pagerank(both.shards, {.iterations = 1}); });

    const updates batch = both.draw(3000, 900, true);
    const edge_batch own = both.own_part(batch);
    fail_everywhere(both, [&] { both.shards.apply(own); });
    both.whole.apply(batch.part(0, 3000));
    both.expect_same_graph();
  });
}

TEST(sharded_faults, an_error_in_a_users_code_reaches_ranks_that_have_gone_on) {
  for_each_size([](const communicator& ranks) {
    sharded_graph g(ranks);
    const auto read_and_insert = [&] {
      if (is_last(ranks)) throw std::runtime_error("line 7 is bad");
      g.insert_edges(ids{0}, ids{1});
    };
    expect_error<error>([&] { ranks.together(read_and_insert); }, "line 7 is bad");
    EXPECT_EQ(g.id_bound(), 0);
    EXPECT_EQ(g.insert_edges(ids{0}, ids{1}).inserted(), 1);
  });
}

}  // namespace
}  // namespace vespid::test
