// Leiden's communities, kept current as the graph changes.
#pragma once

#include <memory>
#include <span>

#include <vespid/algorithms/incremental/live_result.hpp>
#include <vespid/algorithms/leiden.hpp>

namespace vespid::detail {
std::unique_ptr<result_follower<leiden_result>> follow_communities(
    backend<device_kind::cpu>, const graph& g, const leiden_options& options,
    std::span<const vertex_id> earlier);
std::unique_ptr<result_follower<leiden_result>> follow_communities(
    backend<device_kind::cuda>, const graph& g, const leiden_options& options,
    std::span<const vertex_id> earlier);
}  // namespace vespid::detail

namespace vespid::incremental {

/// The first result is that of vespid::leiden. From then on communities keep their ids, so the ids
/// have gaps and need not be below `count`; they are always below id_bound(). Every community is
/// connected, and `modularity` is that of the labels. `iterations` counts the iterations of the
/// last update, which may be none. While a weight in use is negative or infinite, updates throw
/// invalid_input.
class communities : public live_result<leiden_result> {
 public:
  explicit communities(const graph& g, const leiden_options& options = {}, stream work = {})
      : communities(g, options, {}, work) {}
  /// The first communities take over the ids of the communities that they overlap most in
  /// `earlier`, such as a result that was saved with the graph. Throws invalid_input if `earlier`
  /// has an id or an entry past id_bound().
  communities(const graph& g, const leiden_options& options, std::span<const vertex_id> earlier,
              stream work = {})
      : live_result(detail::dispatch(g.device(), work, [&](auto on) {
          return detail::follow_communities(on, g, options, earlier);
        })) {}
};

}  // namespace vespid::incremental
