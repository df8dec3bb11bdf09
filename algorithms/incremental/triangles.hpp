// Counts of triangles and clustering coefficients that stay current as the graph changes.
#pragma once

#include <memory>

#include <vespid/algorithms/incremental/live_result.hpp>
#include <vespid/algorithms/triangles.hpp>

namespace vespid::detail {
std::unique_ptr<result_follower<coefficients_result, std::uint64_t>> follow_triangles(
    backend<device_kind::cpu>, const graph& g);
std::unique_ptr<result_follower<coefficients_result, std::uint64_t>> follow_triangles(
    backend<device_kind::cuda>, const graph& g);
}  // namespace vespid::detail

namespace vespid::incremental {

/// Always equal to vespid::clustering_coefficients, but for the last digits of the two averages.
/// changed() has the counts of triangles.
class triangles : public live_result<coefficients_result, std::uint64_t> {
 public:
  explicit triangles(const graph& g, stream work = {})
      : live_result(detail::dispatch(g.device(), work,
                                     [&](auto on) { return detail::follow_triangles(on, g); })) {}
};

}  // namespace vespid::incremental
