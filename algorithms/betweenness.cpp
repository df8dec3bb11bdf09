// Betweenness is the sum of the dependencies of all sources, which is taken in the sources' order.
#include <vespid/algorithms/betweenness.hpp>

#include <algorithm>
#include <functional>
#include <vector>

#include <vespid/algorithms/detail/dependencies.hpp>
#include <vespid/algorithms/detail/edge_slots.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {
namespace {

/// A sample is the vertices with the least hashes.
std::vector<vertex_id> sources_for(const graph& g, const betweenness_options& options) {
  require(options.samples != 0U, "the number of samples", 0, "at least 1");
  std::vector<vertex_id> all = chosen_vertices(g, options.sources).to_host();
  if (options.sources) {
    if (options.samples) throw invalid_input("give either the sources or a number of samples");
    require(!all.empty(), "the number of sources", 0, "at least 1");
    return all;
  }
  const std::size_t count = std::min<std::size_t>(options.samples.value_or(no_vertex), all.size());
  const auto by_hash = [salt = mix(options.seed)](vertex_id a, vertex_id b) {
    return mix(salt + a) < mix(salt + b);
  };
  const auto end = all.begin() + static_cast<std::ptrdiff_t>(count);
  std::partial_sort(all.begin(), end, all.end(), by_hash);
  all.erase(end, all.end());
  return all;
}

/// Calls add(dependencies, scale) for each batch of sources, and returns all the sources.
std::vector<vertex_id> for_all_sources(
    const graph& g, const betweenness_options& options,
    const std::function<void(const dependencies::ref_type&, double)>& add) {
  std::vector<vertex_id> sources = sources_for(g, options);
  const arc_lists incoming(g, arc_direction::in, options.use_weights);
  const double scale =
      g.num_vertices() / static_cast<double>(sources.size() * (g.directed() ? 1 : 2));
  many_searches(g, arc_direction::out, options.use_weights)
      .for_each_batch(device_array<vertex_id>(g.device(), sources), [&](const search_batch& batch) {
        add(dependencies(batch, incoming.ref()).ref(), scale);
      });
  return sources;
}

void add_to_vertices(const dependencies::ref_type& found, double scale, double* centrality) {
  const disjoint_copies graph = found.table.graph;
  for_each(graph.one.id_bound(), [=] VESPID_DEVICE(std::size_t v) {
    for (std::size_t visit = v; visit < graph.id_bound(); visit += graph.stride) {
      centrality[v] += scale * found.dependency[visit];
    }
  });
}

void add_to_edges(const dependencies::ref_type& found, double scale, edge_slots::writer edges,
                  device_array<double>& centrality) {
  for_each(centrality.size(), [=, sum = centrality.data()] VESPID_DEVICE(std::size_t e) {
    const disjoint_copies& graph = found.table.graph;
    // An undirected edge has the same weight from both ends, so one slot serves both arcs.
    const arc along{edges.sources[e], edges.targets[e], 0, edges.slots[e]};
    const arc against{along.target, along.source, 0, along.slot};
    for (vertex_id first = 0; first < graph.id_bound(); first += graph.stride) {
      const double back = graph.one.directed() ? 0 : found.of_arc(first, against);
      sum[e] += scale * (found.of_arc(first, along) + back);
    }
  });
}

}  // namespace
}  // namespace VESPID_BACKEND

betweenness_result run_betweenness(this_backend /*on*/, const graph& g,
                                   const betweenness_options& options) {
  betweenness_result result{make_zeros<double>(g.id_bound())};
  result.sources = for_all_sources(g, options, [&](const auto& found, double scale) {
    add_to_vertices(found, scale, result.centrality.data());
  });
  return result;
}

edge_betweenness_result run_edge_betweenness(this_backend /*on*/, const graph& g,
                                             const betweenness_options& options) {
  edge_slots edges = all_edges(g.ref());
  auto centrality = make_zeros<double>(edges.size());
  auto searched = for_all_sources(g, options, [&](const auto& found, double scale) {
    add_to_edges(found, scale, edges.write(), centrality);
  });
  return {std::move(edges.sources), std::move(edges.targets), std::move(centrality),
          std::move(searched)};
}

}  // namespace vespid::detail
