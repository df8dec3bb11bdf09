// What the kernels of a batch tell each other and, at the end, the host. All of it starts as zeros.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vespid/graph/types.hpp>
#include <vespid/memory/detail/page_requests.hpp>

namespace vespid::detail {

/// Counts of sorted keys: those that start a row, and those of each kind of change.
struct alignas(16) change_tally {
  std::uint32_t rows = 0;
  std::uint32_t inserted = 0;
  std::uint32_t erased = 0;
  std::uint32_t changed = 0;

  [[nodiscard]] VESPID_HOST_DEVICE std::uint32_t changes() const {
    return inserted + erased + changed;
  }

  /// Lists that grow in place must be rewritten from the back, and those that shrink from the
  /// front. A batch goes one way, and moves the long lists that would need the other.
  [[nodiscard]] VESPID_HOST_DEVICE bool goes_backward() const { return inserted > erased; }

  VESPID_HOST_DEVICE friend change_tally operator+(change_tally a, change_tally b) {
    return {a.rows + b.rows, a.inserted + b.inserted, a.erased + b.erased, a.changed + b.changed};
  }
};

/// Each fault holds the bitwise complement of the first update that has the fault, or 0.
struct batch_faults {
  std::uint32_t id;
  std::uint32_t kind;
  std::uint32_t weight;
  std::uint32_t sum;
};

struct batch_status {
  batch_faults faults;
  vertex_id id_bound;  ///< One past the greatest inserted id, if that id is new.

  /// The tallies for the out-edges, and for the in-edges if they are kept.
  struct store {
    change_tally total;
    change_tally loops;
  } stores[2];

  /// Whether each store lacks room. Cleared before each attempt to plan.
  std::uint32_t short_of_room[2];

  [[nodiscard]] VESPID_HOST_DEVICE bool can_plan(std::size_t row_capacity) const {
    return (faults.id | faults.kind | faults.weight | faults.sum) == 0 && id_bound <= row_capacity;
  }

  [[nodiscard]] VESPID_HOST_DEVICE bool can_commit(std::size_t row_capacity) const {
    return can_plan(row_capacity) && (short_of_room[0] | short_of_room[1]) == 0;
  }
};

/// A search within one kernel adds up its tallies in parts, and those in sections of parts.
inline constexpr std::size_t parts_per_section = 64;
inline constexpr std::size_t most_sections = 64;

/// These counters are cleared before each attempt to plan. They lie apart from the status, which
/// most threads only read.
struct plan_counters {
  alignas(cache_line) std::uint32_t tiles;
  alignas(cache_line) std::uint32_t moves;
  alignas(cache_line) std::uint32_t allocates_runs;
  class_counts pages;
};

struct batch_counters {
  batch_status status;
  vertex_id revived;
  std::uint32_t longest_runs[2];
  plan_counters plans[2];
  change_tally sections[2][most_sections];
};

}  // namespace vespid::detail
