// Connected components that stay current as the graph changes.
#pragma once

#include <memory>

#include <vespid/algorithms/components.hpp>
#include <vespid/algorithms/incremental/live_result.hpp>

namespace vespid::detail {
std::unique_ptr<result_follower<components_result>> follow_components(backend<device_kind::cpu>,
                                                                      const graph& g);
std::unique_ptr<result_follower<components_result>> follow_components(backend<device_kind::cuda>,
                                                                      const graph& g);
}  // namespace vespid::detail

namespace vespid::incremental {

/// Always equal to vespid::connected_components.
class components : public live_result<components_result> {
 public:
  explicit components(const graph& g, stream work = {})
      : live_result(detail::dispatch(g.device(), work,
                                     [&](auto on) { return detail::follow_components(on, g); })) {}
};

}  // namespace vespid::incremental
