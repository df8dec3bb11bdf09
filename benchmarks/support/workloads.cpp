#include "workloads.hpp"

#include <algorithm>
#include <map>
#include <vector>

#include <vespid/datasets/detail/workloads.hpp>

namespace vespid::bench {
namespace {

std::map<std::string, graph>& cache() {
  static std::map<std::string, graph> graphs;
  return graphs;
}

}  // namespace

pairs draw_pairs(const pair_recipe& recipe, device where) {
  return detail::dispatch(where, {}, [&](auto on) {
    return detail::run_generate(on, recipe.kind, {.scale = recipe.scale, .seed = recipe.seed},
                                recipe.count);
  });
}

pairs pairs_of(const workload& load, device where) {
  const std::size_t count = detail::pairs_to_draw(load.kind, load.scale);
  return draw_pairs({.kind = load.kind, .seed = 1, .scale = load.scale, .count = count}, where);
}

graph build_undirected(const workload& load, const pairs& edges) {
  return graph(edge_batch{.sources = edges.sources, .targets = edges.targets, .drop_loops = true},
               {.num_vertices = load.vertices(), .device = edges.sources.device()});
}

graph build_weighted(const workload& load, device where) {
  const pairs edges = pairs_of(load, where);
  std::vector<float> weights(edges.sources.size());
  std::ranges::transform(edges.sources.to_host(), edges.targets.to_host(), weights.begin(),
                         detail::workloads::weight);
  return graph(edge_batch{.sources = edges.sources,
                          .targets = edges.targets,
                          .weights = weights,
                          .duplicates = on_duplicate::replace,
                          .drop_loops = true},
               {.num_vertices = load.vertices(), .device = edges.sources.device()});
}

const graph& cached_graph(const workload& load, device where) {
  const std::string key = where.name() + '/' + load.name;
  if (!cache().contains(key)) cache().emplace(key, build_undirected(load, pairs_of(load, where)));
  return cache().at(key);
}

void drop_cached_graphs() { cache().clear(); }

std::string power_of_ten(std::size_t count) {
  return "1e" + std::to_string(std::to_string(count).size() - 1);
}

}  // namespace vespid::bench
