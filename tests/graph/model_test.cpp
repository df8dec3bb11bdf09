// Seeded random sequences of every kind of update, checked against the model after each batch.
#include <gtest/gtest.h>

#include <random>

#include <vespid/parallel/error.hpp>

#include "graph_model.hpp"
#include "test_device.hpp"

namespace vespid::test {
namespace {

struct shape {
  const char* name;
  bool directed;
  bool in_edges;
  weight_type weights;
  bool columns;
};

void PrintTo(const shape& s, std::ostream* out) { *out << s.name; }

class model : public testing::TestWithParam<shape> {
 protected:
  model() : expected(options()), g(options()) {}

  static graph_options options() {
    const shape& s = GetParam();
    graph_options made{.directed = s.directed,
                       .in_edges = s.in_edges,
                       .weights = s.weights,
                       .device = test_device()};
    if (s.columns) made.columns = {{"tag", 4}, {"time", 8}};
    return made;
  }

  std::uint32_t below(std::size_t bound) { return random() % bound; }

  // A third of the sources are one of three hubs. Erasures mostly name edges that exist.
  updates random_updates(std::size_t count, vertex_id ids, unsigned percent_erased) {
    std::vector<graph_model::edge> present;
    for (const auto& [key, values] : expected.edges()) present.push_back(key);
    updates made{.duplicates = static_cast<on_duplicate>(below(4)), .drop_loops = below(4) == 0};
    const bool weights = below(4) > 0;
    const bool tags = GetParam().columns && below(3) > 0;
    const bool times = GetParam().columns && below(3) > 0;
    for (std::size_t i = 0; i < count; ++i) {
      const bool erases = below(100) < percent_erased;
      graph_model::edge key{below(3) == 0 ? below(3) * 7 : below(ids), below(ids)};
      if (!present.empty() && below(10) < (erases ? 9 : 1)) key = present[below(present.size())];
      if (i > 0 && below(8) == 0) key = {made.sources[i / 2], made.targets[i / 2]};
      made.sources.push_back(key.first);
      made.targets.push_back(key.second);
      if (percent_erased > 0)
        made.kinds.push_back(erases ? update_kind::erase : update_kind::insert);
      if (weights) made.weights.push_back(below(5) / 3.0);
      if (tags) made.tags.push_back(below(3));
      if (times) made.times.push_back(std::uint64_t{below(3)} << 40);
    }
    return made;
  }

  void apply(const updates& batch) {
    expect_equal(g.apply(batch.batch()), expected.apply(batch));
    expected.expect_equal(g);
  }

  // Makes every allocation of `change` fail in turn; each time the graph must be as it was.
  template <class Change>
  void fail_at_each_allocation(Change change) {
    for (int successes = 0;; ++successes) {
      detail::fail_allocations_after(successes);
      try {
        change();
        detail::fail_allocations_after(-1);
        EXPECT_GT(successes, 0);
        return;
      } catch (const out_of_memory&) {
        detail::fail_allocations_after(-1);
      }
      ASSERT_NO_FATAL_FAILURE(expected.expect_equal(g)) << "after " << successes << " allocations";
    }
  }

  graph_model expected;
  graph g;
  std::mt19937 random{7};
};

TEST_P(model, every_kind_of_update) {
  const int rounds = runs_slowly() ? 25 : 50;
  for (int round = 0; round < rounds && !HasFailure(); ++round) {
    SCOPED_TRACE(round);
    const vertex_id ids = 20 + 12 * round;
    constexpr unsigned percent_erased[] = {0, 0, 30, 70, 100};
    apply(random_updates(1 + below(below(3) == 0 ? 1500 : 60), ids, percent_erased[below(5)]));
    if (round % 5 == 3 && g.id_bound() > 0) {
      const std::vector<vertex_id> vertices = {below(g.id_bound()), below(g.id_bound()), 0, 0};
      expect_equal(g.erase_vertices(vertices), expected.erase_vertices(vertices));
    }
    if (round % 7 == 5) {
      EXPECT_EQ(g.add_vertices(3), expected.id_bound());
      expected.add_vertices(3);
    }
    if (round % 11 == 10) g.compact();
  }
}

TEST_P(model, a_graph_that_is_built_equals_its_first_batch_and_takes_more) {
  for (const std::size_t count : {1, 31, 32, 33, 700, 20000}) {
    for (const unsigned percent_erased : {0, 40, 100}) {
      if (runs_slowly() && count > 700 && percent_erased > 0) continue;
      SCOPED_TRACE(testing::Message() << count << " updates, " << percent_erased << "% erased");
      graph_options sized = options();
      sized.num_vertices = below(2) * 100;
      expected = graph_model(sized);
      updates first = random_updates(count, count, percent_erased);
      first.times.clear();  // Building keeps the latest time, which the model does not know.
      expected.apply(first);
      g = graph(first.batch(), sized);
      ASSERT_NO_FATAL_FAILURE(expected.expect_equal(g));
      ASSERT_NO_FATAL_FAILURE(apply(random_updates(200, count, 30)));
    }
  }
}

// A hub grows through the page classes into runs of chunks, in place and not, and shrinks again.
TEST_P(model, a_hub_crosses_the_size_classes_both_ways) {
  const auto around_hub = [&](std::size_t count, update_kind kind) {
    updates made;
    auto present = expected.edges().begin();
    for (std::size_t i = 0; i < count; ++i) {
      vertex_id target = below(20000);
      if (kind == update_kind::erase && present != expected.edges().end()) {
        target = (present++)->first.second;
        if (present != expected.edges().end() && below(2) == 0) ++present;
      }
      made.sources.push_back(0);
      made.targets.push_back(target);
      made.kinds.push_back(kind);
      made.weights.push_back(target);
      if (GetParam().columns) made.times.push_back(target);
    }
    return made;
  };
  for (const std::size_t count : {3, 2, 30, 400, 1500, 1, 2400, 1300, 300, 1, 40}) {
    ASSERT_NO_FATAL_FAILURE(apply(around_hub(count, update_kind::insert)));
  }
  for (const std::size_t count : {1, 300, 1400, 1800, 900, 500, 200, 100, 50, 5000}) {
    ASSERT_NO_FATAL_FAILURE(apply(around_hub(count, update_kind::erase)));
  }
}

TEST_P(model, a_failed_allocation_changes_nothing) {
  for (const std::size_t count : {40, 300}) {
    const updates batch = random_updates(count, count, 20);
    fail_at_each_allocation([&] { g.apply(batch.batch()); });
    expected.apply(batch);
  }
  const std::vector<vertex_id> vertices = {7, 9};
  fail_at_each_allocation([&] { g.erase_vertices(vertices); });
  expected.erase_vertices(vertices);
  fail_at_each_allocation([&] { g.compact(); });
  const updates first = random_updates(300, 300, 20);
  fail_at_each_allocation([&] { graph(first.batch(), options()).validate(); });
  expected.expect_equal(g);
}

INSTANTIATE_TEST_SUITE_P(
    graph, model,
    testing::Values(shape{"directed", true, false, weight_type::none, false},
                    shape{"undirected", false, false, weight_type::float32, false},
                    shape{"in_edges_and_columns", true, true, weight_type::float64, true},
                    shape{"columns_alone", false, false, weight_type::none, true}),
    [](const auto& info) { return info.param.name; });

}  // namespace
}  // namespace vespid::test
