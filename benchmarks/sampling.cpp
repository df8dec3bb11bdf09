// sample/: 15, 10 and 5 neighbours in three hops from 1,024 seeds. walk/: 2^20 walks of 40 steps.
// Seeds and starts are ends of random edges.
#include <algorithm>
#include <string>
#include <vector>

#include <vespid/algorithms/random_walks.hpp>
#include <vespid/algorithms/sample_neighbors.hpp>

#include "cases.hpp"
#include "workloads.hpp"

namespace vespid::bench {
namespace {

device_array<vertex_id> first_ends(const workload& load, std::size_t count) {
  return draw_pairs({load.kind, 1, load.scale, count}).sources;
}

/// Each edge's time is the id of one of its ends.
graph build_timed(const workload& load) {
  const pairs edges = pairs_of(load);
  return graph(edge_batch{.sources = edges.sources,
                          .targets = edges.targets,
                          .columns = {{"time", edges.targets}},
                          .drop_loops = true},
               {.columns = {{"time", 4}}, .num_vertices = load.vertices()});
}

graph build_for(const workload& load, neighbor_choice choice) {
  if (choice == neighbor_choice::uniform) return build_undirected(load, pairs_of(load));
  return choice == neighbor_choice::weighted ? build_weighted(load) : build_timed(load);
}

void expect_edges(outcome& result, const graph& g, const std::vector<vertex_id>& sources,
                  const std::vector<vertex_id>& targets) {
  const std::vector<std::uint8_t> found = g.has_edges(sources, targets).to_host();
  result.expect(!found.empty() && std::ranges::min(found) == 1, "a step follows no edge");
}

void measure_sample(const workload& load, neighbor_choice choice, outcome& result) {
  const graph g = build_for(load, choice);
  const device_array<vertex_id> seeds = first_ends(load, 1024);
  const device_array<vertex_id> before(g.device(), std::vector(seeds.size(), load.vertices() / 2));
  sampling_options options{.fanouts = {15, 10, 5}, .choice = choice};
  if (choice == neighbor_choice::latest) options.before = before;
  const neighbor_sample sample =
      time_call(result.figure, [&] { return sample_neighbors(g, seeds, options); });

  const std::vector<vertex_id> vertices = sample.vertices.to_host();
  std::vector<vertex_id> sources;
  std::vector<vertex_id> targets;
  for (const sampled_hop& hop : sample.hops) {
    for (const std::uint32_t place : hop.centers.to_host()) sources.push_back(vertices[place]);
    for (const std::uint32_t place : hop.neighbors.to_host()) targets.push_back(vertices[place]);
  }
  expect_edges(result, g, sources, targets);
  result.note = std::to_string(sources.size()) + " edges";
}

void measure_walks(const workload& load, walk_options options, outcome& result) {
  options.steps = 40;
  const graph g =
      build_for(load, options.use_weights ? neighbor_choice::weighted : neighbor_choice::uniform);
  const device_array<vertex_id> starts = first_ends(load, std::size_t{1} << 20);
  const std::vector<vertex_id> walks =
      time_call(result.figure, [&] { return random_walks(g, starts, options); }).to_host();

  std::vector<vertex_id> sources;
  std::vector<vertex_id> targets;
  for (std::size_t last = options.steps; last < walks.size(); last += options.steps + 1) {
    if (walks[last] == no_vertex) continue;
    sources.push_back(walks[last - 1]);
    targets.push_back(walks[last]);
  }
  expect_edges(result, g, sources, targets);
}

void add_all() {
  for (const workload& load : {kron21, urand22}) {
    const auto add_sample = [&](const char* what, neighbor_choice choice) {
      add_case(std::string("sample/") + load.name + what,
               [=](outcome& result) { measure_sample(load, choice, result); });
    };
    const auto add_walks = [&](const char* what, const walk_options& options) {
      add_case(std::string("walk/") + load.name + what,
               [=](outcome& result) { measure_walks(load, options, result); });
    };
    add_sample("/uniform", neighbor_choice::uniform);
    add_sample("/weighted", neighbor_choice::weighted);
    add_sample("/latest", neighbor_choice::latest);
    add_walks("/uniform", {});
    add_walks("/weighted", {.use_weights = true});
    add_walks("/node2vec", {.p = 2, .q = 0.5});
  }
}

const family samples(add_all);

}  // namespace
}  // namespace vespid::bench
