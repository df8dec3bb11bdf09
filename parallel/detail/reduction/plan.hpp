// Chooses where the copies of a reduction object live, and shares out a group's shared memory.
//
// A group's lanes form teams, and each team has a copy. Within a team each lane owns every n-th
// column, so that no two lanes ever write one cell: there are no atomics, and the order is fixed.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

#include <vespid/parallel/detail/arithmetic.hpp>
#include <vespid/parallel/record_set.hpp>

namespace vespid::detail {

enum class copy_place : std::uint8_t { registers, shared, global };

struct reduction_sizes {
  std::uint32_t rows, columns, width, notes;
  std::size_t cell_bytes, element_bytes, finding_bytes;
};

/// The longest row that a lane keeps in registers.
constexpr std::uint32_t register_cells(std::size_t cell_bytes) { return cell_bytes <= 8 ? 4 : 1; }

inline constexpr std::size_t most_finding_bytes = 64;
inline constexpr std::uint32_t fold_batch = 8;

/// The most bytes that one instruction moves. Shared memory is laid out in such chunks, so that the
/// compiler knows that every staged record is aligned, and reads several of its values at once.
struct alignas(16) chunk {
  std::byte bytes[16];
};

struct reduction_plan {
  copy_place copies = copy_place::global;
  std::uint32_t teams = 1;  ///< The number of teams in a group: a power of two.
  std::uint32_t team_lanes = 1;
  bool folds_in_batches = false;  ///< Applies to tiles in which no record is left out.
  /// The length of a row in shared memory, so that finding a cell is one multiply-add.
  std::uint32_t row_bytes = 0;
  bool stages_records = false;
  bool has_shared_notes = false;
  // The strides from one record to the next. Odd strides put the lanes' records in different banks.
  std::uint32_t record_bytes = 0;
  std::uint32_t note_stride = 0;
  // Offsets in bytes into the group's shared memory, which begins with the findings and the
  // records.
  std::uint32_t notes_at = 0;
  std::uint32_t counts_at = 0;
  std::uint32_t cells_at = 0;
  std::uint32_t shared_bytes = 0;

  /// How many copies a group leaves. Copies in shared memory become one after the group's last
  /// tile.
  [[nodiscard]] constexpr std::uint32_t copies_left() const {
    return copies == copy_place::shared ? 1 : teams;
  }
  [[nodiscard]] constexpr bool is_all_shared() const {
    return stages_records && has_shared_notes && copies != copy_place::global;
  }
};

// The areas of a group's shared memory. What does not fit in its area stays in global memory.
inline constexpr std::size_t room_for_records = 24 << 10;
inline constexpr std::size_t room_for_notes = 9 << 10;
inline constexpr std::size_t room_for_copies = 12 << 10;
/// No plan takes more. The counts and the cells share one area, and each may end in padding.
inline constexpr std::size_t most_reduction_bytes = tile_records * most_finding_bytes +
                                                    room_for_records + room_for_notes +
                                                    room_for_copies + sizeof(chunk);

constexpr reduction_plan plan_reduction(const reduction_sizes& sizes, std::uint32_t lanes) {
  reduction_plan plan;
  const auto take = [&plan](std::size_t bytes) {
    const std::uint32_t start = plan.shared_bytes;
    plan.shared_bytes += static_cast<std::uint32_t>(round_up(bytes, sizeof(chunk)));
    return start;
  };
  take(tile_records * sizes.finding_bytes);

  const std::size_t chunks = divide_up(sizes.element_bytes * sizes.width, sizeof(chunk)) | 1;
  const std::size_t tile_bytes = tile_records * chunks * sizeof(chunk);
  plan.stages_records = lanes > 1 && tile_bytes <= room_for_records;
  if (plan.stages_records) {
    plan.record_bytes = static_cast<std::uint32_t>(chunks * sizeof(chunk));
    take(tile_bytes);
  }

  plan.note_stride = sizes.notes == 0 ? 0 : sizes.notes | 1;
  const std::size_t note_bytes = sizeof(double) * tile_records * plan.note_stride;
  plan.has_shared_notes = note_bytes <= room_for_notes;
  if (plan.has_shared_notes) plan.notes_at = take(note_bytes);

  const std::size_t count_bytes = sizeof(std::uint32_t) * sizes.rows;
  const std::size_t copy_bytes = sizes.cell_bytes * sizes.rows * sizes.columns;
  if (sizes.rows == 1 && sizes.columns <= register_cells(sizes.cell_bytes)) {
    plan.copies = copy_place::registers;
    plan.teams = lanes;
    plan.counts_at = take(count_bytes);
  } else if (count_bytes + copy_bytes <= room_for_copies) {
    plan.copies = copy_place::shared;
    plan.teams = std::max(1U, lanes / std::bit_ceil(sizes.columns));
    while (count_bytes + plan.teams * copy_bytes > room_for_copies) plan.teams /= 2;
    plan.counts_at = take(count_bytes);
    plan.cells_at = take(plan.teams * copy_bytes);
    plan.row_bytes = static_cast<std::uint32_t>(sizes.cell_bytes * sizes.columns);
  }
  plan.team_lanes = lanes / plan.teams;
  plan.folds_in_batches = plan.copies == copy_place::shared && sizes.rows > 1 &&
                          plan.teams * fold_batch <= tile_records;
  return plan;
}

/// How records get from global to shared memory: in units of a chunk if they can, else of an
/// element.
struct tile_transfer {
  std::uint32_t unit_bytes = 0;
  std::uint32_t record_units = 0;
  /// 1 / record_units in 31-bit fixed point, rounded up, which divides exactly within a tile.
  std::uint32_t records_per_unit = 0;
  std::uint32_t gap_bytes = 0;  ///< The padding after each staged record.
};

inline tile_transfer plan_transfer(const reduction_sizes& sizes, const reduction_plan& plan,
                                   const void* values) {
  if (!plan.stages_records) return {};
  const std::size_t bytes = sizes.element_bytes * sizes.width;
  const bool in_chunks = (reinterpret_cast<std::uintptr_t>(values) | bytes) % sizeof(chunk) == 0;
  const std::size_t unit = in_chunks ? sizeof(chunk) : sizes.element_bytes;
  const auto units = static_cast<std::uint32_t>(bytes / unit);
  return {.unit_bytes = static_cast<std::uint32_t>(unit),
          .record_units = units,
          .records_per_unit = divide_up(1U << 31, units),
          .gap_bytes = static_cast<std::uint32_t>(plan.record_bytes - bytes)};
}

}  // namespace vespid::detail
