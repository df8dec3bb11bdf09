// What one group does in a generalized reduction.
//
// Group g of n takes tiles g, g + n and so on of the whole set, however the set is cut into pieces,
// and its copies wait in global memory between pieces. So streaming does not change the result. For
// each tile, first every lane examines a record; then the lanes turn to the columns, and each folds
// the tile's records into the cells that it owns.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include <vespid/parallel/detail/backend.hpp>
#include <vespid/parallel/detail/reduction/plan.hpp>
#include <vespid/parallel/detail/reduction/staging.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

template <class Element, class Object, class Step>
struct reduction_job {
  using element = Element;
  using cell = decltype(Object::identity);
  using finding = typename Step::finding;

  Object object;
  Step step;
  reduction_plan plan;
  std::uint32_t width = 0;
  std::uint32_t groups = 0;
  std::size_t value_step = 0;       ///< The values from one of a group's tiles to its next.
  std::uint64_t* counts = nullptr;  ///< The record counts, indexed by group and row.
  cell* copies = nullptr;           ///< The cells, indexed by team, group, row and column.
  double* notes = nullptr;          ///< Each group's notes, unless they fit in shared memory.

  // The piece of the records that this launch reduces.
  const Element* values = nullptr;
  std::size_t first = 0;
  std::size_t count = 0;
  bool is_last = false;
  tile_transfer transfer{};
};

/// AllShared repeats plan.is_all_shared(), so that the compiler knows which memory a pointer is in.
template <class Job, bool AllShared>
class reduction_worker {
  using element = typename Job::element;
  using cell = typename Job::cell;
  using finding = typename Job::finding;

 public:
  VESPID_DEVICE reduction_worker(const Job& job, group lanes, std::uint32_t index,
                                 std::byte* shared)
      : job_(job), plan_(job.plan), lanes_(lanes), index_(index), shared_(shared) {}

  VESPID_DEVICE void run() {
    load_copies();
    const auto first_group = static_cast<std::uint32_t>(job_.first / tile_records % job_.groups);
    const std::size_t start =
        std::size_t{(index_ + job_.groups - first_group) % job_.groups} * tile_records;
    if (start < job_.count) reduce_tiles_from(start);
    store_copies();
  }

 private:
  static constexpr std::uint32_t most_in_registers = register_cells(sizeof(cell));

  template <class T>
  [[nodiscard]] VESPID_DEVICE T* in_shared(std::uint32_t offset) const {
    return reinterpret_cast<T*>(shared_ + offset);
  }
  [[nodiscard]] VESPID_DEVICE bool is_global() const {
    return !AllShared && plan_.copies == copy_place::global;
  }
  [[nodiscard]] VESPID_DEVICE std::uint32_t copy_cells() const {
    return job_.object.rows * job_.object.columns;
  }
  /// A team's copy in global memory.
  [[nodiscard]] VESPID_DEVICE cell* global_copy(std::uint32_t team) const {
    return job_.copies + (std::size_t{team} * job_.groups + index_) * copy_cells();
  }
  [[nodiscard]] VESPID_DEVICE std::uint64_t* global_counts() const {
    return job_.counts + std::size_t{index_} * job_.object.rows;
  }
  [[nodiscard]] VESPID_DEVICE cell* copies() const {
    return is_global() ? global_copy(0) : in_shared<cell>(plan_.cells_at);
  }

  [[nodiscard]] VESPID_DEVICE bool is_staged() const { return AllShared || plan_.stages_records; }
  [[nodiscard]] VESPID_DEVICE std::byte* staged(std::uint32_t r) const {
    return shared_ + tile_records * sizeof(finding) + r * (plan_.record_bytes & ~15U);
  }

  [[nodiscard]] VESPID_DEVICE record<element> record_at(std::uint32_t r) const {
    const element* values =
        is_staged() ? reinterpret_cast<element*>(staged(r)) : tile_values_ + r * job_.width;
    double* notes = AllShared || plan_.has_shared_notes
                        ? in_shared<double>(plan_.notes_at)
                        : job_.notes + std::size_t{index_} * tile_records * plan_.note_stride;
    return {values, job_.width, tile_first_ + r, notes + r * plan_.note_stride};
  }

  VESPID_DEVICE void load_copies() {
    const bool resumes = job_.first > 0;
    if (plan_.copies == copy_place::registers) {
      VESPID_UNROLL
      for (std::uint32_t c = 0; c < most_in_registers; ++c) {
        const bool is_stored = resumes && c < copy_cells();
        own_[c] = is_stored ? global_copy(team_)[c] : job_.object.identity;
      }
    } else if (!resumes || !is_global()) {
      for (std::uint32_t i = first_column_; i < copy_cells(); i += plan_.team_lanes) {
        team_copy_[i] = resumes ? global_copy(team_)[i] : job_.object.identity;
      }
    }
    for (std::uint32_t i = lanes_.rank(); i < job_.object.rows; i += group::size) {
      if (!resumes) global_counts()[i] = 0;
      if (!is_global()) in_shared<std::uint32_t>(plan_.counts_at)[i] = 0;
    }
    lanes_.sync();
  }

  VESPID_DEVICE void store_copies() const {
    if (is_global()) return;
    if (plan_.copies == copy_place::registers) {
      VESPID_UNROLL
      for (std::uint32_t c = 0; c < most_in_registers; ++c) {
        if (c < copy_cells()) global_copy(team_)[c] = own_[c];
      }
    } else if (job_.is_last) {
      for (std::uint32_t i = lanes_.rank(); i < copy_cells(); i += group::size) {
        cell total = copies()[i];
        for (std::uint32_t team = 1; team < plan_.teams; ++team) {
          fold(total, copies()[team * copy_cells() + i]);
        }
        global_copy(0)[i] = total;
      }
    } else {
      for (std::uint32_t i = first_column_; i < copy_cells(); i += plan_.team_lanes) {
        global_copy(team_)[i] = team_copy_[i];
      }
    }
    for (std::uint32_t i = lanes_.rank(); i < job_.object.rows; i += group::size) {
      global_counts()[i] += in_shared<std::uint32_t>(plan_.counts_at)[i];
    }
  }

  // Every instruction here runs for each tile, so the loop counts in 32 bits and only adds.
  VESPID_DEVICE void reduce_tiles_from(std::size_t start) {
    const std::uint32_t step = job_.groups * tile_records;
    auto later_tiles = static_cast<std::uint32_t>((job_.count - start - 1) / step);
    const auto last_size = static_cast<std::uint32_t>(
        minimum{}(job_.count - start - std::size_t{later_tiles} * step, std::size_t{tile_records}));
    const tile_stager<element> stager(lanes_, job_.transfer, staged(0));
    tile_first_ = job_.first + start;
    tile_values_ = job_.values + start * job_.width;
    while (true) {
      tile_size_ = later_tiles == 0 ? last_size : tile_records;
      if (is_staged()) stager.stage(tile_values_, tile_size_, later_tiles > 1, job_.value_step);
      reduce_tile();
      if (later_tiles-- == 0) return;
      tile_first_ += step;
      tile_values_ += job_.value_step;
    }
  }

  VESPID_DEVICE void reduce_tile() {
    const bool has_holes = any(lanes_, examine_tile());
    lanes_.sync();
    if (plan_.folds_in_batches && !has_holes) {
      fold_in_batches();
    } else if (plan_.copies == copy_place::registers) {
      fold_into_registers();
    } else {
      fold_into_memory(has_holes);
    }
    lanes_.sync();
  }

  /// Returns whether a record of this lane's is left out, or past the end.
  [[nodiscard]] VESPID_DEVICE bool examine_tile() const {
    bool has_holes = false;
    for (std::uint32_t round = 0; round < tile_records; round += group::size) {
      const std::uint32_t r = round + lanes_.rank();
      if (r >= tile_size_) return true;
      const finding found = job_.step.examine(record_at(r));
      in_shared<finding>(0)[r] = found;
      if (found.row < job_.object.rows) {
        count_in(found.row);
      } else {
        has_holes = true;
      }
    }
    return has_holes;
  }

  VESPID_DEVICE void count_in(std::uint32_t row) const {
    if (is_global()) {
      atomic_add(global_counts()[row], 1);
      return;
    }
    std::uint32_t& count = in_shared<std::uint32_t>(plan_.counts_at)[row];
#ifdef __CUDACC__
    atomicAdd_block(&count, 1);
#else
    ++count;  // A CPU's lanes take turns on one thread.
#endif
  }

  [[nodiscard]] VESPID_DEVICE std::uint32_t row_of(std::uint32_t r) const {
    return in_shared<finding>(0)[r].row;
  }
  [[nodiscard]] VESPID_DEVICE cell value_of(std::uint32_t r, std::uint32_t column) const {
    return job_.step.value(record_at(r), in_shared<finding>(0)[r], column);
  }
  VESPID_DEVICE void fold(cell& into, const cell& value) const {
    into = job_.object.combine(into, value);
  }

  VESPID_DEVICE void fold_into_registers() {
    for (std::uint32_t r = lanes_.rank(); r < tile_size_; r += group::size) {
      VESPID_UNROLL
      for (std::uint32_t c = 0; c < most_in_registers; ++c) {
        if (c < job_.object.columns && row_of(r) == 0) fold(own_[c], value_of(r, c));
      }
    }
  }

  /// Calls visit(c, that column's first cell) for each column that this lane owns.
  template <class Visit>
  VESPID_DEVICE void for_own_columns(const Visit& visit) const {
    VESPID_NO_UNROLL
    for (std::uint32_t c = first_column_; c < job_.object.columns; c += plan_.team_lanes) {
      visit(c, team_copy_ + c);
    }
  }

  VESPID_DEVICE void fold_into_memory(bool has_holes) const {
    const std::uint32_t rows = job_.object.rows;
    for_own_columns([&](std::uint32_t c, cell* column) {
      if (rows == 1) {
        // With no store in the loop, all that depends on the column alone is computed once.
        cell total = *column;
        for (std::uint32_t r = team_; r < tile_size_; r += plan_.teams) {
          if (!has_holes || row_of(r) == 0) fold(total, value_of(r, c));
        }
        *column = total;
      } else {
        for (std::uint32_t r = team_; r < tile_size_; r += plan_.teams) {
          if (row_of(r) < rows) fold(column[row_of(r) * job_.object.columns], value_of(r, c));
        }
      }
    });
  }

  /// A batch is four records from each half of the tile. One load brings four small findings, and
  /// neighbouring teams are four records apart, and so in opposite halves of the banks.
  VESPID_DEVICE static std::uint32_t batch_record(std::uint32_t batch, std::uint32_t k) {
    return 4 * batch + k % 4 + k / 4 * (tile_records / 2);
  }

  /// Reads a whole batch of records before it writes any cell: the compiler cannot move a load past
  /// a store that might alias it.
  VESPID_DEVICE void fold_in_batches() const {
    for_own_columns([&](std::uint32_t c, cell* column) {
      std::uint32_t batch = team_;
      VESPID_NO_UNROLL
      do {
        std::uint32_t rows[fold_batch];
        cell values[fold_batch];
        VESPID_UNROLL
        for (std::uint32_t k = 0; k < fold_batch; ++k) {
          rows[k] = row_of(batch_record(batch, k));
          values[k] = value_of(batch_record(batch, k), c);
        }
        VESPID_UNROLL
        for (std::uint32_t k = 0; k < fold_batch; ++k) {
          fold(*reinterpret_cast<cell*>(reinterpret_cast<std::byte*>(column) +
                                        rows[k] * plan_.row_bytes),
               values[k]);
        }
        batch += plan_.teams;
      } while (batch < tile_records / fold_batch);
    });
  }

  const Job& job_;
  const reduction_plan& plan_;
  group lanes_;
  std::uint32_t index_;
  std::byte* shared_;
  std::uint32_t team_ = lanes_.rank() >> lowest_bit(plan_.team_lanes);
  std::uint32_t first_column_ = lanes_.rank() & (plan_.team_lanes - 1);
  cell* team_copy_ = copies() + team_ * copy_cells();
  cell own_[most_in_registers] = {};

  const element* tile_values_ = nullptr;
  std::size_t tile_first_ = 0;
  std::uint32_t tile_size_ = 0;
};

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
