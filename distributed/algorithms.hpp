// The algorithms that run on a sharded graph. Each algorithm is collective, is given the same
// sources and options on all ranks, and has the result that it has on one device. Arrays have an
// entry for each row, that is, for each vertex that the rank owns.
#pragma once

#include <initializer_list>
#include <span>

#include <vespid/algorithms/bfs.hpp>
#include <vespid/algorithms/components.hpp>
#include <vespid/algorithms/pagerank.hpp>
#include <vespid/algorithms/shortest_paths.hpp>
#include <vespid/distributed/sharded_graph.hpp>

namespace vespid {

bfs_result bfs(const sharded_graph& g, std::span<const vertex_id> sources,
               const bfs_options& options = {}, stream work = {});

inline bfs_result bfs(const sharded_graph& g, vertex_id source, const bfs_options& options = {},
                      stream work = {}) {
  return bfs(g, std::span(&source, 1), options, work);
}

inline bfs_result bfs(const sharded_graph& g, std::initializer_list<vertex_id> sources,
                      const bfs_options& options = {}, stream work = {}) {
  return bfs(g, std::span(sources), options, work);
}

shortest_paths_result shortest_paths(const sharded_graph& g, std::span<const vertex_id> sources,
                                     const shortest_paths_options& options = {}, stream work = {});

inline shortest_paths_result shortest_paths(const sharded_graph& g, vertex_id source,
                                            const shortest_paths_options& options = {},
                                            stream work = {}) {
  return shortest_paths(g, std::span(&source, 1), options, work);
}

inline shortest_paths_result shortest_paths(const sharded_graph& g,
                                            std::initializer_list<vertex_id> sources,
                                            const shortest_paths_options& options = {},
                                            stream work = {}) {
  return shortest_paths(g, std::span(sources), options, work);
}

/// The result's `count` is that of the whole graph.
components_result connected_components(const sharded_graph& g, stream work = {});

/// The personalization and the start have an entry for each row too. The PageRank values may differ
/// from one device's by rounding, since totals are added in another order.
pagerank_result pagerank(const sharded_graph& g, const pagerank_options& options = {},
                         stream work = {});

}  // namespace vespid
