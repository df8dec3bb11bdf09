// Generalized reductions (Ma and Agrawal, ICS 2009): every record updates one row of a small table,
// the reduction object. You write the sequential step for one record. See docs/mining.md.
//
//   struct step {
//     struct finding { std::uint32_t row; ... };     at most 64 bytes
//     finding examine(record<Element>) const;        once for each record
//     Cell value(record<Element>, finding, std::uint32_t column) const;
//   };
//
// In a file that nvcc compiles, the records' device must be a GPU; in any other file, the CPU.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <string>
#include <type_traits>
#include <vector>

#include <vespid/parallel/detail/reduction/combine.hpp>
#include <vespid/parallel/error.hpp>
#include <vespid/parallel/record_set.hpp>

#ifdef __CUDACC__
#include <vespid/parallel/detail/reduction/gpu_launch.cuh>
#else
#include <vespid/parallel/detail/reduction/cpu_launch.hpp>
#endif

namespace vespid {

/// A finding with this row leaves its record out. So does any other row past the last.
inline constexpr std::uint32_t no_row = ~std::uint32_t{0};

template <class Cell, class Combine = std::plus<>>
struct reduction_object {
  std::uint32_t rows = 1;
  std::uint32_t columns = 1;  ///< With no columns, the records are only counted.
  Cell identity{};
  Combine combine{};        ///< Must be associative and commutative, but for rounding.
  std::uint32_t notes = 0;  ///< How many doubles `examine` may leave for `value` in record::notes.
};

template <class Cell>
struct reduction_result {
  std::vector<Cell> cells;            ///< The combined object, row by row.
  std::vector<std::uint64_t> counts;  ///< How many records went to each row.
};

namespace detail {

template <class T>
concept plain_value =
    std::is_trivially_copyable_v<T> && std::is_default_constructible_v<T> && alignof(T) <= 16;

inline void check_reduction(const reduction_sizes& sizes, device where, device_kind compiled_for) {
  constexpr std::uint64_t most_cells = std::uint64_t{1} << 30;
  constexpr std::uint32_t most_notes = 1 << 24;
  if (where.kind() != compiled_for) {
    throw invalid_input(where.kind() == device_kind::cpu
                            ? "the records are for the CPU, but a reduction that nvcc compiles "
                              "runs on a GPU"
                            : "the records are for a GPU, so nvcc must compile the reduction");
  }
  if (sizes.rows == 0 || std::uint64_t{sizes.rows} * std::max(sizes.columns, 1U) > most_cells) {
    throw invalid_input("a reduction object must have a row, and at most 2^30 cells, not " +
                        std::to_string(sizes.rows) + " by " + std::to_string(sizes.columns));
  }
  if (sizes.notes > most_notes) {
    throw invalid_input("a record may have 2^24 notes, not " + std::to_string(sizes.notes));
  }
}

inline namespace VESPID_BACKEND {

template <class Job>
std::uint32_t choose_groups(const Job& job, std::size_t records, std::size_t bytes_per_group) {
  // With fewer records than this, a group would spend its time on its copies of the object.
  constexpr std::size_t least_records = group::size == 1 ? 1024 : 128;
  // Each group counts its records in 32 bits.
  const std::size_t least_groups = (records >> 31) + 1;
  const std::size_t wanted =
      std::min({most_groups(job), records / least_records, bytes_for_copies() / bytes_per_group});
  return static_cast<std::uint32_t>(std::max(wanted, least_groups));
}

template <class Job, class Cell>
void collect(const Job& job, reduction_result<Cell>& result) {
  const std::span counts(result.counts);
  const std::span cells(result.cells);
  const std::size_t cells_at = round_up(counts.size_bytes(), alignof(Cell));
  std::byte* const pinned_buffer = pinned_buffer_for(cells_at + cells.size_bytes());
  auto* const count_totals =
      pinned_buffer ? reinterpret_cast<std::uint64_t*>(pinned_buffer) : job.counts;
  auto* const cell_totals =
      pinned_buffer ? reinterpret_cast<Cell*>(pinned_buffer + cells_at) : job.copies;
  combine_together(
      combining_level(job.copies, std::size_t{job.groups} * job.plan.copies_left(), cells.size(),
                      cell_totals, job.object.combine),
      combining_level(job.counts, job.groups, counts.size(), count_totals, std::plus<>{}));

  runtime& device = runtime_of(this_device());
  device.finish();
  runtime& holder = pinned_buffer ? cpu_runtime() : device;
  holder.copy(counts.data(), count_totals, counts.size_bytes());
  holder.copy(cells.data(), cell_totals, cells.size_bytes());
}

}  // namespace VESPID_BACKEND
}  // namespace detail

inline namespace VESPID_BACKEND {

/// Combines step.value(record, finding, c) into column c of the finding's row, for every record
/// and column. One program on one kind of device gives the same bits on every run, with any number
/// of threads, and whether or not the records are streamed.
template <detail::plain_value Element, detail::plain_value Cell, class Combine, class Step>
reduction_result<Cell> generalized_reduce(const record_set<Element>& records,
                                          const reduction_object<Cell, Combine>& object,
                                          const Step& step, stream work = {}) {
  using finding = typename Step::finding;
  static_assert(detail::plain_value<finding> && sizeof(finding) <= detail::most_finding_bytes);
  static_assert(std::is_same_v<decltype(finding::row), std::uint32_t>);
  const detail::reduction_sizes sizes{object.rows,  object.columns,  records.width(), object.notes,
                                      sizeof(Cell), sizeof(Element), sizeof(finding)};
  detail::check_reduction(sizes, records.device(), detail::this_backend::kind);
  const std::size_t cells = std::size_t{object.rows} * object.columns;
  reduction_result<Cell> result{std::vector(cells, object.identity),
                                std::vector<std::uint64_t>(object.rows)};
  if (records.size() == 0) return result;

  const detail::device_scope scope(records.device());
  scope->wait_for(work);
  const detail::reduction_plan plan = detail::plan_reduction(sizes, detail::group::size);
  detail::reduction_job<Element, reduction_object<Cell, Combine>, Step> job{object, step, plan,
                                                                            records.width()};
  const std::size_t copy_bytes = cells * sizeof(Cell);
  const std::size_t notes = plan.has_shared_notes ? 0 : detail::tile_records * plan.note_stride;
  const std::size_t count_bytes = object.rows * sizeof(std::uint64_t);
  job.groups = detail::choose_groups(
      job, records.size(), count_bytes + plan.teams * copy_bytes + notes * sizeof(double));
  job.value_step = std::size_t{job.groups} * detail::tile_records * job.width;
  const std::size_t copies = std::size_t{job.groups} * plan.teams;

  // The counts and the copies share one allocation, since each allocation takes microseconds.
  const std::size_t copies_at = detail::round_up(job.groups * count_bytes, 128);
  auto memory = detail::make_array<std::byte>(copies_at + copies * copy_bytes);
  auto all_notes = detail::make_array<double>(job.groups * notes);
  job.counts = reinterpret_cast<std::uint64_t*>(memory.data());
  job.copies = reinterpret_cast<Cell*>(memory.data() + copies_at);
  job.notes = all_notes.data();

  detail::record_access::for_each_piece(
      records, [&](const Element* values, std::size_t first, std::size_t count) {
        job.values = values;
        job.first = first;
        job.count = count;
        job.is_last = first + count == records.size();
        job.transfer = detail::plan_transfer(sizes, plan, values);
        detail::run_groups(job);
      });
  detail::collect(job, result);
  return result;
}

}  // namespace VESPID_BACKEND
}  // namespace vespid
