// The order of some times, found on a device.
#pragma once

#include <cstdint>
#include <span>

#include <vespid/graph/detail/moment.hpp>
#include <vespid/parallel/detail/dispatch.hpp>
#include <vespid/parallel/device_array.hpp>

namespace vespid::detail {

/// Sorts `order`, whose entries are places in `times`, by those times. Equal ones keep their order.
/// If `order` is empty it starts as 0, 1, 2 and so on. `times` is in host memory.
template <device_kind Kind>
void run_sort_by_times(backend<Kind>, std::span<const moment> times,
                       device_array<std::uint32_t>& order);

}  // namespace vespid::detail
