// A breadth-first search that stays current as the graph changes.
#pragma once

#include <initializer_list>
#include <memory>
#include <span>

#include <vespid/algorithms/bfs.hpp>
#include <vespid/algorithms/incremental/live_result.hpp>

namespace vespid::detail {
std::unique_ptr<result_follower<bfs_result, std::uint32_t>> follow_bfs(
    backend<device_kind::cpu>, const graph& g, std::span<const vertex_id> sources,
    const bfs_options& options);
std::unique_ptr<result_follower<bfs_result, std::uint32_t>> follow_bfs(
    backend<device_kind::cuda>, const graph& g, std::span<const vertex_id> sources,
    const bfs_options& options);
}  // namespace vespid::detail

namespace vespid::incremental {

/// Always equal to vespid::bfs from those of the sources that are vertices at the time. A source
/// may be erased, or may not exist yet. changed() has depths.
class bfs : public live_result<bfs_result, std::uint32_t> {
 public:
  bfs(const graph& g, std::span<const vertex_id> sources, const bfs_options& options = {},
      stream work = {})
      : live_result(detail::dispatch(g.device(), work, [&](auto on) {
          return detail::follow_bfs(on, g, sources, options);
        })) {}
  bfs(const graph& g, std::initializer_list<vertex_id> sources, const bfs_options& options = {},
      stream work = {})
      : bfs(g, std::span(sources), options, work) {}
  bfs(const graph& g, vertex_id source, const bfs_options& options = {}, stream work = {})
      : bfs(g, std::span(&source, 1), options, work) {}
};

}  // namespace vespid::incremental
