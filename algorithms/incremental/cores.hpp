// Core numbers that stay current as the graph changes.
#pragma once

#include <cstdint>
#include <memory>

#include <vespid/algorithms/cores.hpp>
#include <vespid/algorithms/incremental/live_result.hpp>

namespace vespid::detail {
using core_follower = result_follower<cores_result, std::uint32_t>;

std::unique_ptr<core_follower> follow_cores(backend<device_kind::cpu>, const graph& g);
std::unique_ptr<core_follower> follow_cores(backend<device_kind::cuda>, const graph& g);
}  // namespace vespid::detail

namespace vespid::incremental {

/// Always equal to vespid::core_numbers.
class cores : public live_result<cores_result, std::uint32_t> {
 public:
  explicit cores(const graph& g, stream work = {})
      : live_result(detail::dispatch(g.device(), work,
                                     [&](auto on) { return detail::follow_cores(on, g); })) {}
};

}  // namespace vespid::incremental
