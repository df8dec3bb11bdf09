// The sharded algorithms, declared for each back end. They are collective, and their input has been
// checked.
#pragma once

#include <span>

#include <vespid/algorithms/bfs.hpp>
#include <vespid/algorithms/components.hpp>
#include <vespid/algorithms/pagerank.hpp>
#include <vespid/algorithms/shortest_paths.hpp>
#include <vespid/distributed/detail/shard_ref.hpp>

namespace vespid::detail {

/// `seeds` are the rows of this rank's sources, each once, on the host.
template <device_kind Kind>
bfs_result run_bfs(backend<Kind>, network& net, const shard_ref& own,
                   std::span<const vertex_id> seeds, const bfs_options& options);

template <device_kind Kind>
shortest_paths_result run_shortest_paths(backend<Kind>, network& net, const shard_ref& own,
                                         std::span<const vertex_id> seeds,
                                         const shortest_paths_options& options);

template <device_kind Kind>
components_result run_components(backend<Kind>, network& net, const shard_ref& own);

template <device_kind Kind>
pagerank_result run_pagerank(backend<Kind>, network& net, const shard_ref& own,
                             const pagerank_options& options);

}  // namespace vespid::detail
