// Brings the input of a serial algorithm to the host.
#pragma once

#include <span>

#include <vespid/algorithms/detail/serial/serial.hpp>
#include <vespid/graph/graph_ref.hpp>
#include <vespid/parallel/detail/backend.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

host_lists lists_on_host(const graph_ref& graph, bool with_weights = false);

inline device_array<vertex_id> ids_on_host(std::span<const vertex_id> ids) {
  return {device::cpu(), ids};
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
