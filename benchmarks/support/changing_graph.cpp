#include "changing_graph.hpp"

#include <set>
#include <utility>
#include <vector>

#include <vespid/datasets/detail/workloads.hpp>

namespace vespid::bench {
namespace {

namespace workloads = detail::workloads;
using edge = std::pair<vertex_id, vertex_id>;

workloads::pair pair_at(const workload& load, std::uint64_t seed, std::uint64_t index) {
  if (load.kind == graph_kind::kron) return workloads::kron(seed, index, load.scale);
  if (load.kind == graph_kind::road) return workloads::road(seed, index, load.scale);
  return workloads::uniform(seed, index, load.scale);
}

/// Picks among the pairs that the workload draws with `graph_seed`.
std::set<edge> pick_edges(const graph& g, const workload& load, std::uint64_t graph_seed,
                          std::uint64_t seed, bool present, std::size_t count) {
  const std::size_t pairs = detail::pairs_to_draw(load.kind, load.scale);
  std::set<edge> picked;
  for (std::uint64_t next = 0; picked.size() < count;) {
    std::vector<vertex_id> sources;
    std::vector<vertex_id> targets;
    while (sources.size() < count) {
      const auto [u, v] = pair_at(load, graph_seed, workloads::draw(seed, next++) % pairs);
      if (u == v) continue;
      sources.push_back(std::min(u, v));
      targets.push_back(std::max(u, v));
    }
    const auto found = g.has_edges(sources, targets).to_host();
    for (std::size_t i = 0; i < count && picked.size() < count; ++i) {
      if ((found[i] != 0) == present) picked.emplace(sources[i], targets[i]);
    }
  }
  return picked;
}

}  // namespace

changes apply_mixed_batch(graph& g, const workload& load, std::size_t size, std::uint64_t seed) {
  std::vector<vertex_id> sources;
  std::vector<vertex_id> targets;
  std::vector<float> weights;
  std::vector<update_kind> kinds;
  const auto add = [&](update_kind kind, const std::set<edge>& edges) {
    for (const auto& [u, v] : edges) {
      sources.push_back(u);
      targets.push_back(v);
      weights.push_back(static_cast<float>(workloads::weight(u, v)));
      kinds.push_back(kind);
    }
  };
  add(update_kind::erase, pick_edges(g, load, 1, 2 * seed, true, size / 2));
  add(update_kind::insert, pick_edges(g, load, seed, (2 * seed) + 1, false, size / 2));
  edge_batch batch{.sources = sources, .targets = targets, .kinds = kinds};
  if (g.weights() != weight_type::none) batch.weights = weights;
  return g.apply(batch);
}

}  // namespace vespid::bench
