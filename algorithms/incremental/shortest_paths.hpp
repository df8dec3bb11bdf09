// A search for shortest paths that stays current as the graph changes.
#pragma once

#include <initializer_list>
#include <memory>
#include <span>

#include <vespid/algorithms/incremental/live_result.hpp>
#include <vespid/algorithms/shortest_paths.hpp>

namespace vespid::detail {
std::unique_ptr<result_follower<shortest_paths_result, double>> follow_shortest_paths(
    backend<device_kind::cpu>, const graph& g, std::span<const vertex_id> sources,
    const shortest_paths_options& options);
std::unique_ptr<result_follower<shortest_paths_result, double>> follow_shortest_paths(
    backend<device_kind::cuda>, const graph& g, std::span<const vertex_id> sources,
    const shortest_paths_options& options);
}  // namespace vespid::detail

namespace vespid::incremental {

/// Always equal to vespid::shortest_paths from those of the sources that are vertices at the time.
/// A source may be erased, or may not exist yet. While a weight is negative or infinite, updates
/// throw invalid_input. changed() has distances.
class shortest_paths : public live_result<shortest_paths_result, double> {
 public:
  shortest_paths(const graph& g, std::span<const vertex_id> sources,
                 const shortest_paths_options& options = {}, stream work = {})
      : live_result(detail::dispatch(g.device(), work, [&](auto on) {
          return detail::follow_shortest_paths(on, g, sources, options);
        })) {}
  shortest_paths(const graph& g, std::initializer_list<vertex_id> sources,
                 const shortest_paths_options& options = {}, stream work = {})
      : shortest_paths(g, std::span(sources), options, work) {}
  shortest_paths(const graph& g, vertex_id source, const shortest_paths_options& options = {},
                 stream work = {})
      : shortest_paths(g, std::span(&source, 1), options, work) {}
};

}  // namespace vespid::incremental
