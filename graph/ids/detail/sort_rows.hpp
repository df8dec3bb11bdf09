// Sorts a batch's distinct new ids. The 64 bits after their common prefix order all numbers and
// most texts, so only the texts that tie there are compared byte by byte.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vespid/graph/ids/detail/keys.hpp>
#include <vespid/parallel/detail/backend.hpp>
#include <vespid/parallel/detail/sort.hpp>
#include <vespid/parallel/mergesort.hpp>

namespace vespid::detail::id_mapping {
inline namespace VESPID_BACKEND {

struct by_text {
  rows_ref rows;

  // A GPU's sorting networks would otherwise hold hundreds of copies of the loop.
  VESPID_NOINLINE VESPID_DEVICE bool operator()(std::uint32_t a, std::uint32_t b) const {
    return precedes(rows.at<text>(a), rows.at<text>(b));
  }
};

/// Finishes the order of rows that are sorted by `keys`. The runs of equal keys are in order among
/// themselves, so one sort of all their rows leaves each run in its own places.
inline void break_ties(const rows_ref& rows, const std::uint64_t* keys, std::uint32_t* sorted,
                       std::size_t count) {
  const auto tied_places = select<std::uint32_t>(
      count,
      [=] VESPID_DEVICE(std::size_t i) {
        return (i > 0 && keys[i - 1] == keys[i]) || (i + 1 < count && keys[i + 1] == keys[i]);
      },
      [] VESPID_DEVICE(std::size_t i) { return static_cast<std::uint32_t>(i); });
  const std::size_t ties = tied_places.size();
  if (ties == 0) return;

  const std::uint32_t* const places = tied_places.data();
  auto tied_rows =
      tabulate<std::uint32_t>(ties, [=] VESPID_DEVICE(std::size_t i) { return sorted[places[i]]; });
  auto spare = make_array<std::uint32_t>(ties);
  std::uint32_t* const tied = tied_rows.data();
  run_mergesort(sort_job<std::uint32_t, no_value, by_text>{
      {tied, nullptr}, {spare.data(), nullptr}, ties, {rows}});
  for_each(ties, [=] VESPID_DEVICE(std::size_t i) { sorted[places[i]] = tied[i]; });
}

/// Sorts `chosen` by the ids in those rows, which are distinct and all start with the same
/// `prefix`.
template <class Id>
void sort_rows(const rows_ref& rows, device_array<std::uint32_t>& chosen, std::uint32_t prefix) {
  const std::size_t count = chosen.size();
  auto first_keys =
      tabulate<std::uint64_t>(count, [=, row = chosen.data()] VESPID_DEVICE(std::size_t i) {
        return sort_key(rows.at<Id>(row[i]), prefix);
      });
  auto spare_keys = make_array<std::uint64_t>(count);
  auto spare_rows = make_array<std::uint32_t>(count);
  double_buffer<std::uint64_t> keys{first_keys.data(), spare_keys.data()};
  double_buffer<std::uint32_t> values{chosen.data(), spare_rows.data()};
  sort_pairs(keys, values, count, 64);
  if (values.current != chosen.data()) chosen.swap(spare_rows);
  if constexpr (is_text<Id>) break_ties(rows, keys.current, chosen.data(), count);
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail::id_mapping
