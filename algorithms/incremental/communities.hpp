// Leiden's communities, kept current as the graph changes.
#pragma once

#include <memory>

#include <vespid/algorithms/incremental/live_result.hpp>
#include <vespid/algorithms/leiden.hpp>

namespace vespid::detail {
std::unique_ptr<result_follower<leiden_result>> follow_communities(backend<device_kind::cpu>,
                                                                   const graph& g,
                                                                   const leiden_options& options);
std::unique_ptr<result_follower<leiden_result>> follow_communities(backend<device_kind::cuda>,
                                                                   const graph& g,
                                                                   const leiden_options& options);
}  // namespace vespid::detail

namespace vespid::incremental {

/// The first result is that of vespid::leiden. From then on communities keep their ids, so these
/// have gaps and need not be below `count`; they are always below id_bound(). Every community is
/// connected, and `modularity` is that of the labels. `iterations` counts those of the last update,
/// which may be none. While a weight in use is negative or infinite, updates throw invalid_input.
class communities : public live_result<leiden_result> {
 public:
  explicit communities(const graph& g, const leiden_options& options = {}, stream work = {})
      : live_result(detail::dispatch(g.device(), work, [&](auto on) {
          return detail::follow_communities(on, g, options);
        })) {}
};

}  // namespace vespid::incremental
