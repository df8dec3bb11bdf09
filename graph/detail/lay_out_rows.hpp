// Gives the rows of an empty store their blocks, all at once, for a caller that then fills them.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vespid/graph/detail/row_store.hpp>

namespace vespid::detail {

struct new_row {
  vertex_id vertex = 0;
  std::uint32_t degree = 0;
};

inline namespace VESPID_BACKEND {

/// One bulk allocation for the rows row_at(0), row_at(1) and so on. Between its two passes, a
/// record that awaits a page holds the rank of its request in place of a block.
template <class RowAt>
struct row_layout {
  static constexpr std::size_t rows_per_lane = group::size == 1 ? 64 : 4;

  union shared_memory {
    request_counter requests_by_class;
    bulk_allocation bulk;
  };

  std::size_t count;
  RowAt row_at;
  row_record* records;
  bulk_allocator heap;
  class_counts* totals;
  chunk_id* new_slabs;
  std::uint32_t* is_short_of_room;

  VESPID_DEVICE void operator()(grid all, shared_memory& shared) const {
    for_own_rows(all,
                 [&](const auto& rows) { request(all.lanes(), shared.requests_by_class, rows); });
    all.sync();
    if (!shared.bulk.plan(all.lanes(), heap, *totals)) return atomic_store(*is_short_of_room, 1);
    shared.bulk.prepare(all, heap, new_slabs);
    for_own_rows(all, [&](const auto& rows) { take_pages(shared.bulk, rows); });
    shared.bulk.queue_unused_pages(all, heap, new_slabs);
    all.sync();
    shared.bulk.commit(all, heap);
  }

 private:
  using lane_rows = new_row[rows_per_lane];

  template <class Visit>
  VESPID_DEVICE void for_own_rows(grid all, Visit visit) const {
    constexpr std::size_t length = rows_per_lane * group::size;
    for (std::size_t first = all.group_index() * length; first < count;
         first += all.groups() * length) {
      lane_rows rows;
      VESPID_UNROLL
      for (std::size_t k = 0; k < rows_per_lane; ++k) {
        const std::size_t i = first + k * group::size + all.lanes().rank();
        rows[k] = row_at(minimum{}(i, count - 1));
        if (i >= count) rows[k].degree = 0;
      }
      visit(rows);
    }
  }

  [[nodiscard]] VESPID_DEVICE static page_request request_for(new_row row) {
    if (row.degree == 0) return {};
    return {.allocate_class =
                static_cast<std::uint8_t>(size_class::holding(units_for(row.degree)).index())};
  }

  /// A list that is longer than a page gets its run of chunks at once, from the warp allocator.
  VESPID_DEVICE void request(group lanes, request_counter& counter, const lane_rows& rows) const {
    page_request requests[rows_per_lane];
    VESPID_UNROLL
    for (std::size_t k = 0; k < rows_per_lane; ++k) requests[k] = request_for(rows[k]);
    counter.assign_ranks(lanes, *totals, requests);
    VESPID_UNROLL
    for (std::size_t k = 0; k < rows_per_lane; ++k) {
      const auto [vertex, degree] = rows[k];
      const bool needs_run = degree > 0 && !requests[k].allocates();
      const block_id run = heap.allocate(lanes, needs_run ? units_for(degree) : 0);
      if (needs_run && run == no_block) atomic_store(*is_short_of_room, 1);
      if (degree > 0) records[vertex] = {needs_run ? run : requests[k].allocate_rank, degree};
    }
  }

  VESPID_DEVICE void take_pages(const bulk_allocation& bulk, const lane_rows& rows) const {
    page_request requests[rows_per_lane];
    VESPID_UNROLL
    for (std::size_t k = 0; k < rows_per_lane; ++k) {
      requests[k] = request_for(rows[k]);
      if (requests[k].allocates()) requests[k].allocate_rank = records[rows[k].vertex].block;
    }
    VESPID_UNROLL
    for (std::size_t k = 0; k < rows_per_lane; ++k) {
      if (requests[k].allocates())
        records[rows[k].vertex].block = bulk.allocate(heap, new_slabs, requests[k]);
    }
  }
};

/// row_at(i) gives a new_row for each i below `count`, and the store's records cover them. If this
/// throws, the store is of no further use.
template <class RowAt>
void lay_out_rows(row_store& store, std::size_t count, const RowAt& row_at,
                  const memory_budget& budget) {
  const std::int64_t words = reduce(count, std::int64_t{0}, [row_at] VESPID_DEVICE(std::size_t i) {
    return words_for(units_for(row_at(i).degree));
  });
  if (words == 0) return;
  store.add_room(words, budget);

  using layout = row_layout<RowAt>;
  auto totals = make_zeros<class_counts>(1);
  auto new_slabs = make_array<chunk_id>(store.heap().chunks());
  auto is_short_of_room = make_zeros<std::uint32_t>(1);
  run_resident<typename layout::shared_memory>(
      divide_up(count, layout::rows_per_lane * group::size),
      layout{count, row_at, store.records(), store.heap().ref(), totals.data(), new_slabs.data(),
             is_short_of_room.data()});
  if (read_back(is_short_of_room.data()) != 0) {
    throw out_of_memory("the graph's lists were given too little room");
  }
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
