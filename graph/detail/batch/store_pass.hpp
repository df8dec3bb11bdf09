// Takes a batch through its steps for one store, and keeps their scratch space for the next batch.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>

#include <vespid/graph/detail/batch/steps.hpp>
#include <vespid/graph/detail/graph_engine.hpp>
#include <vespid/memory/detail/table_layout.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

class store_pass {
 public:
  /// Runs step 1 unless the batch is small, and step 2 if it is large. If the caller has covered
  /// the rows already, `new_bound` is above them, and targets need not be rows.
  void begin(const batch_view& batch, orientation way, const row_store& store,
             const graph_counts& counts, std::optional<vertex_id> new_bound,
             batch_counters* counters, std::size_t store_index) {
    batch_status* const status = &counters->status;
    sorted_keys& sorted = search_.sorted;
    sorted.count = count_keys(batch, way);
    most_tiles_ = (counts.arcs + sorted.count) / tile_arcs + divide_up(sorted.count, group::size);
    search_.values.layout = store.layout();
    search_.repeats = {.longest = counters->longest_runs + store_index,
                       .last_decides = last_update_decides(batch, store.layout())};
    reserve_scratch(batch.kinds != nullptr);

    search_.way = way;
    search_.first_new_id = new_bound ? no_vertex : counts.id_bound;
    has_ordered_ = sorted.count > most_keys_to_rank();
    if (has_ordered_) {
      pack_keys(batch, way, search_.first_new_id, sorted, status);
      if (!new_bound) new_bound = counts.arcs > 0 ? counts.id_bound : greatest_id(batch) + 1;
      sort_batch(sorted, *new_bound);
    }

    log_ = std::make_shared<change_log>();
    log_->keys = make_array<arc_key>(sorted.count);
    log_->kinds = make_array<change_kind>(sorted.count);
    search_.changes.keys = log_->keys.data();
    search_.changes.kinds = log_->kinds.data();
    if (batch.logs_values && store_index == 0) {
      log_->layout = store.layout();
      log_->values = make_array<std::uint64_t>(2 * sorted.count * store.layout().count);
      search_.changes.values = log_->values.data();
    }

    // The sort's second buffer is free again.
    auto* const positions = reinterpret_cast<std::uint32_t*>(sorted.keys.spare);
    search_.found = {positions, reinterpret_cast<std::uint8_t*>(positions + sorted.count)};
    search_.batch = batch;
    search_.rows = store.view();
    search_.row_bound = counts.id_bound;
    search_.faults = &status->faults;
    search_.tallies = status->stores + store_index;
    search_.sections = counters->sections[store_index];
    update_.changes = search_.changes;
    update_.status = status;
    update_.counters = counters->plans + store_index;
    update_.skip_shrinking = false;
    update_.shifts_no_arc = batch.shifts_no_arc;
    update_.store = store_index;

    has_searched_ = sorted.count > most_keys_in_one_kernel();
    if (has_searched_) has_values() ? search_keys<true>(search_) : search_keys<false>(search_);
  }

  /// Points the pass at a store's arrays. It must be called again whenever the store has grown or
  /// been swept.
  void bind_to(const row_store& store, std::size_t row_capacity, frozen_rows frozen = {}) {
    search_.rows = store.view();
    update_.records = store.records();
    update_.targets = store.targets();
    for (std::uint32_t c = 0; c < store.layout().count; ++c) update_.values[c] = store.values(c);
    update_.frozen = frozen;
    update_.allocator = store.heap().ref();
    update_.row_capacity = row_capacity;
  }

  [[nodiscard]] std::int64_t words_needed(std::size_t rows) const {
    return detail::words_needed(update_, rows);
  }

  void set_skip_shrinking(bool skip_shrinking) { update_.skip_shrinking = skip_shrinking; }

  /// The first two steps are done once, however often the plan must be repeated.
  void run(step_choice steps) {
    steps.order = !std::exchange(has_ordered_, true);
    steps.search = !std::exchange(has_searched_, true);
    const std::size_t groups = std::max(most_tiles_, steps.order ? search_.sorted.count : 0);
    (has_values() ? run_steps<true> : run_steps<false>)(steps, search_, update_, groups);
  }

  std::shared_ptr<change_log> take_log() { return std::move(log_); }
  [[nodiscard]] std::size_t scratch_bytes() const { return scratch_.size(); }

 private:
  /// With more keys than this, a search gains from launches of its own, which run twice as many
  /// threads at once.
  static std::size_t most_keys_in_one_kernel() { return 2 * resident_groups() * part_keys; }

  [[nodiscard]] bool has_values() const { return search_.values.layout.count > 0; }

  void reserve_scratch(bool has_kinds) {
    table_layout measure;
    lay_out(measure, has_kinds);
    if (const std::size_t old_size = scratch_.size(); measure.bytes() > old_size) {
      scratch_ = {};
      scratch_ = make_array<std::byte>(std::max(measure.bytes(), old_size + old_size / 8));
    }
    table_layout scratch(scratch_.data());
    lay_out(scratch, has_kinds);
  }

  void lay_out(table_layout& scratch, bool has_kinds) {
    sorted_keys& sorted = search_.sorted;
    final_values& values = search_.values;
    const std::size_t count = sorted.count;
    // The moves are listed when both buffers of keys have been read for the last time.
    const std::size_t buffer = round_up(count, group::size);
    auto* const keys = scratch.take<arc_key>(2 * buffer);
    static_assert(sizeof(row_move) == 2 * sizeof(arc_key));
    sorted.keys = {keys, keys == nullptr ? nullptr : keys + buffer};
    update_.moves = reinterpret_cast<row_move*>(keys);
    update_.new_slabs = scratch.take<chunk_id>(count);
    sorted.updates = {};
    if (has_kinds || has_values()) {
      sorted.updates = {scratch.take<std::uint32_t>(count), scratch.take<std::uint32_t>(count)};
    }
    for (std::uint32_t c = 0; c < values.layout.count; ++c) {
      values.columns[c] = scratch.take<std::byte>(count * values.layout.widths[c]);
    }
    if (has_values())
      search_.repeats.folded = scratch.take<net_update>(search_.repeats.room_for(count));
    search_.changes = {.rows = scratch.take<row_header>(count + 1),
                       .placements = scratch.take<placement>(count + 1),
                       .origins = has_values() ? scratch.take<std::uint32_t>(count) : nullptr};
    search_.parts = scratch.take<change_tally>(divide_up(count, part_keys));
    update_.plans = scratch.take<row_plan>(count);
    update_.tiles = scratch.take<merge_tile>(most_tiles_);
  }

  device_array<std::byte> scratch_;
  key_search search_{};
  store_update update_{};
  std::size_t most_tiles_ = 0;
  bool has_ordered_ = false;
  bool has_searched_ = false;
  std::shared_ptr<change_log> log_;
};

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
