// Checks on what is in device memory. Each throws invalid_input, naming the first fault.
#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>

#include <vespid/algorithms/detail/bad_input.hpp>
#include <vespid/graph/graph_ref.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// std::bit_cast, for any CUDA toolkit. Doubles that are not negative sort as their bits do.
template <class To, class From>
VESPID_HOST_DEVICE To same_bits(From value) {
  static_assert(sizeof(To) == sizeof(From));
  To result;
  std::memcpy(&result, &value, sizeof result);
  return result;
}

/// Each of `vertices` must be in the graph. `role` is what the message calls one.
void check_vertices(const graph_ref& graph, std::span<const vertex_id> vertices,
                    std::string_view role);

/// No weight may be negative or infinite. Returns about the geometric mean of the positive ones, or
/// 1 if there are none.
double check_weights(const graph_ref& graph, std::string_view algorithm);

/// Makes the same check. Returns 0 if there are no arcs.
double greatest_weight(const graph_ref& graph, std::string_view algorithm);

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
