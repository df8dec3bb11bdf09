// From files and generators to graphs on the device, against known answers.

#include <algorithm>

#include <vespid/parallel/detail/arithmetic.hpp>
#include <vespid/vespid.hpp>

#include "corpus_table.hpp"
#include "reading.hpp"
#include "test_device.hpp"

namespace vespid::test {
namespace {

struct search_totals {
  std::uint64_t reached = 0;
  std::uint64_t max_depth = 0;
  std::uint64_t sum_depth = 0;
};

void expect_search(const graph& g, vertex_id source, const search_totals& expected) {
  search_totals found;
  for (const std::uint32_t depth : bfs(g, source).depth.to_host()) {
    if (depth == unreached) continue;
    ++found.reached;
    found.max_depth = std::max<std::uint64_t>(found.max_depth, depth);
    found.sum_depth += depth;
  }
  EXPECT_EQ(found.reached, expected.reached);
  EXPECT_EQ(found.max_depth, expected.max_depth);
  EXPECT_EQ(found.sum_depth, expected.sum_depth);
}

struct known_graph {
  graph_kind kind;
  std::uint64_t arcs;
  std::uint64_t checksum;
  vertex_id source;
  search_totals search;
  vertex_id components;
};

void expect_answers(const graph& g, const known_graph& known) {
  const coo_arrays arcs = g.to_coo();
  const auto sources = arcs.sources.to_host();
  const auto targets = arcs.targets.to_host();
  std::uint64_t checksum = 0;
  for (std::size_t i = 0; i < sources.size(); ++i) {
    checksum += detail::mix(std::uint64_t{sources[i]} << 32 | targets[i]);
  }
  EXPECT_EQ(g.num_arcs(), known.arcs);
  EXPECT_EQ(checksum, known.checksum);
  EXPECT_EQ(connected_components(g).count, known.components);
  expect_search(g, known.source, known.search);
}

graph build_from_pairs(graph_kind kind, const generate_options& options) {
  const coo_arrays pairs = generate_pairs(kind, options, test_device());
  edge_batch batch{.sources = pairs.sources,
                   .targets = pairs.targets,
                   .duplicates = on_duplicate::keep,
                   .drop_loops = true};
  if (options.weighted) batch.weights = std::get<device_array<float>>(pairs.weights);
  return graph(batch, {.num_vertices = vertex_id{1} << options.scale, .device = test_device()});
}

TEST(generators, give_the_known_graphs_of_scale_16) {
  if (on_emulated_warps()) GTEST_SKIP();
  for (const known_graph& known : std::vector<known_graph>{
           {graph_kind::kron, 1818960, 0x76c091c4e196cce6, 55779, {46684, 4, 85241}, 18844},
           {graph_kind::urand, 1048428, 0xa7b484aa6066cc9c, 1994, {65536, 5, 258715}, 1},
           {graph_kind::road, 156832, 0x93f1ecbbadd1a5e8, 32896, {61879, 281, 9252398}, 2232}}) {
#ifndef NDEBUG
    if (known.kind != graph_kind::road) continue;  // The others are slow under a sanitizer.
#endif
    expect_answers(build_from_pairs(known.kind, {.scale = 16}), known);
  }
}

TEST(generators, agree_on_the_host_and_on_the_device) {
  for (const graph_kind kind : {graph_kind::kron, graph_kind::urand, graph_kind::road}) {
    const generate_options options{.scale = 6, .seed = 9, .weighted = true};
    const edge_list on_host = generate_graph(kind, options);
    const edge_list on_device = export_graph(build_from_pairs(kind, options)).edges;
    EXPECT_FALSE(on_host.sources.empty());
    EXPECT_EQ(on_host.sources, on_device.sources);
    EXPECT_EQ(on_host.targets, on_device.targets);
    EXPECT_TRUE(on_host.weights == on_device.weights);
  }
  EXPECT_THROW(generate_pairs(graph_kind::road, {.scale = 5}, test_device()), invalid_input);
  EXPECT_THROW(generate_graph(graph_kind::kron, {.scale = 32}), invalid_input);
}

TEST(corpus, metis_and_dimacs_files_give_the_known_answers) {
  if (on_emulated_warps() || corpus_rows().empty()) GTEST_SKIP();
  double shortfall = 0;
  int files = 0;
  for (const corpus_row& row : corpus_rows()) {
    if (row.format != "metis" && !row.format.starts_with("dimacs")) continue;
    if (runs_slowly() && row.edges > 3000) continue;
    SCOPED_TRACE(row.file);
    const graph_data data =
        read_graph(row.file, {.directed = false, .unweighted = true, .drop_loops = true});
    const graph g(data.edges, {.device = test_device()});
    EXPECT_EQ(g.num_vertices(), row.vertices);
    EXPECT_EQ(g.num_edges(), row.edges);
    EXPECT_EQ(connected_components(g).count, row.components);
    expect_search(g, data.labels.find(row.source).value_or(no_vertex),
                  {row.reached, row.max_depth, row.sum_depth});

    const double modularity = leiden(g).modularity;
    EXPECT_TRUE(row.vertices < 100 || modularity >= row.modularity - 0.015) << modularity;
    shortfall += row.modularity - modularity;
    ++files;
  }
  EXPECT_LE(shortfall / files, 0.005);
}

TEST(native, keeps_a_live_graph_with_its_columns_and_erased_vertices) {
  const std::vector<vertex_id> sources{0, 2, 2, 3};
  const std::vector<vertex_id> targets{1, 1, 2, 0};
  const std::vector<double> weights{0.1, 2, 3, 4};
  const std::vector<float> shares{0.5, 0.25, 1, 2};
  const std::vector<std::int64_t> stamps{-1, 1LL << 60, 3, 4};
  vertex_labels labels;
  for (const char* name : {"dee", "cy", "bo", "al", "alone"}) labels.add(name);

  for (const bool directed : {false, true}) {
    graph g(edge_batch{.sources = sources,
                       .targets = targets,
                       .weights = weights,
                       .columns = {{"share", shares}, {"stamp", stamps}}},
            {.directed = directed,
             .columns = {{"share", 4}, {"stamp", 8}},
             .num_vertices = 5,
             .device = test_device()});
    g.erase_vertices(std::vector<vertex_id>{3});
    const scratch_folder folder;
    EXPECT_TRUE(write_graph(folder / "g.vespid", export_graph(g, labels)).empty());

    const graph_data data = read_graph(folder / "g.vespid");
    const graph back = build_graph(data, {.device = test_device()});
    EXPECT_EQ(describe(export_graph(back, data.labels)),
              directed ? "dee>cy:0.1 bo>cy:2 bo>bo:3 |al |alone"
                       : "dee-cy:0.1 cy-bo:2 bo-bo:3 |al |alone");
    EXPECT_TRUE(!back.has_vertex(3) && back.has_vertex(4));
    EXPECT_EQ(back.column<float>("share").to_host(), g.column<float>("share").to_host());
    EXPECT_EQ(back.column<std::int64_t>("stamp").to_host(),
              g.column<std::int64_t>("stamp").to_host());
  }
}

}  // namespace
}  // namespace vespid::test
