// Takes a batch through its steps for one store, and keeps their scratch space for the next batch.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include <vespid/graph/detail/batch/commit.hpp>
#include <vespid/graph/detail/batch/merge.hpp>
#include <vespid/graph/detail/graph_engine.hpp>
#include <vespid/memory/detail/table_layout.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

class store_pass {
 public:
  /// Steps 1 and 2. They are done once, however often the plan must be repeated. If the caller has
  /// covered the rows already, `new_bound` is above them, and targets need not be rows.
  void find_changes(const batch_view& batch, orientation way, const row_store& store,
                    const graph_counts& counts, std::optional<vertex_id> new_bound,
                    batch_counters* counters, std::size_t store_index) {
    batch_status* const status = &counters->status;
    sorted_.count = way == orientation::both ? 2 * batch.count : batch.count;
    most_tiles_ = (counts.arcs + sorted_.count) / tile_arcs + divide_up(sorted_.count, group::size);
    values_.layout = store.layout();
    reserve_scratch(batch.kinds != nullptr);
    update_.status = status;
    update_.tile_count = counters->tiles + store_index;
    update_.store = store_index;
    update_.most_rows = sorted_.count;

    pack_keys(batch, way, new_bound ? no_vertex : counts.id_bound, sorted_, status);
    if (!new_bound) new_bound = counts.arcs > 0 ? counts.id_bound : greatest_id(batch) + 1;
    sort_batch(sorted_, *new_bound);

    // The sort's second buffer is free again.
    auto* const positions = reinterpret_cast<std::uint32_t*>(sorted_.keys.spare);
    const verdicts found{positions, reinterpret_cast<std::uint8_t*>(positions + sorted_.count)};
    const auto search = values_.layout.count > 0 ? search_keys<true> : search_keys<false>;
    search(batch, sorted_, store.view(), counts.id_bound, values_, found, &status->faults,
           &status->stores[store_index].loops);

    log_ = std::make_shared<change_log>();
    log_->keys = make_array<arc_key>(sorted_.count);
    log_->kinds = make_array<change_kind>(sorted_.count);
    update_.changes.keys = log_->keys.data();
    update_.changes.kinds = log_->kinds.data();
    list_changes(sorted_, found, update_.changes, &status->stores[store_index].total);
  }

  /// Must be called again whenever the store has grown or been swept.
  void aim_at(const row_store& store, std::size_t row_capacity, frozen_rows frozen = {}) {
    update_.records = store.records();
    update_.frozen = frozen;
    update_.allocator = store.heap().ref();
    update_.row_capacity = row_capacity;
  }

  [[nodiscard]] std::int64_t words_needed(std::size_t rows) const {
    return detail::words_needed(update_, rows);
  }

  void plan() const { plan_rows(update_); }

  void merge_and_commit(const row_store& store) const {
    merge_lists(update_, most_tiles_, store, values_);
    commit_rows(update_);
  }

  std::shared_ptr<change_log> take_log() { return std::move(log_); }
  [[nodiscard]] std::size_t scratch_bytes() const { return scratch_.size(); }

 private:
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
    const std::size_t count = sorted_.count;
    const bool has_values = values_.layout.count > 0;
    sorted_.keys = {scratch.take<arc_key>(count), scratch.take<arc_key>(count)};
    sorted_.updates = {};
    if (has_kinds || has_values) {
      sorted_.updates = {scratch.take<std::uint32_t>(count), scratch.take<std::uint32_t>(count)};
    }
    for (std::uint32_t c = 0; c < values_.layout.count; ++c) {
      values_.columns[c] = scratch.take<std::byte>(count * values_.layout.widths[c]);
    }
    update_.changes = {.rows = scratch.take<row_header>(count + 1),
                       .placements = scratch.take<placement>(count + 1),
                       .origins = has_values ? scratch.take<std::uint32_t>(count) : nullptr};
    update_.plans = scratch.take<row_plan>(count);
    update_.tiles = scratch.take<merge_tile>(most_tiles_);
  }

  device_array<std::byte> scratch_;
  sorted_keys sorted_;
  final_values values_;
  store_update update_{};
  std::size_t most_tiles_ = 0;
  std::shared_ptr<change_log> log_;
};

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
