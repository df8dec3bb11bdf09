// A set of vertices on a device, as a bit for each.
#pragma once

#include <cstdint>

#include <vespid/graph/detail/rows.hpp>
#include <vespid/parallel/device_array.hpp>

namespace vespid::detail {

struct vertex_set {
  device_array<std::uint32_t> words;
  vertex_id bound = 0;

  [[nodiscard]] vertex_set_view view() const { return {words.data(), bound}; }
};

}  // namespace vespid::detail
