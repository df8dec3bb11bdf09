#include <vespid/streams/detail/time_sort.hpp>

#include <bit>

#include <vespid/graph/detail/staged_batch.hpp>
#include <vespid/parallel/detail/backend.hpp>
#include <vespid/parallel/detail/sort.hpp>

namespace vespid::detail {

template <>
void run_sort_by_times(this_backend /*on*/, std::span<const moment> times,
                       device_array<std::uint32_t>& order) {
  const std::size_t count = times.size();
  if (order.empty()) {
    order = tabulate<std::uint32_t>(
        count, [] VESPID_DEVICE(std::size_t i) { return static_cast<std::uint32_t>(i); });
  }
  staging copies(this_device());
  const auto time_at = [time = copies.bring(times).data(), at = order.data()]
      VESPID_DEVICE(std::size_t i) { return time[at[i]]; };
  const moment earliest = detail::reduce(count, never, time_at, minimum{});
  const moment latest = detail::reduce(count, moment{0}, time_at, maximum{});
  auto keys =
      tabulate<moment>(count, [=] VESPID_DEVICE(std::size_t i) { return time_at(i) - earliest; });
  sort_arrays(keys, order, std::bit_width(latest - earliest));
}

}  // namespace vespid::detail
