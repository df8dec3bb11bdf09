// Rows of sorted targets with their values: a record for each row, and a heap of slots.
//
// The heap lies in the array of targets, and every value column is another array with the same
// index. A store does not assume that a target is one of its rows.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include <vespid/graph/detail/rows.hpp>
#include <vespid/memory/detail/address_range.hpp>
#include <vespid/memory/detail/bulk_allocation.hpp>
#include <vespid/memory/detail/chunk_heap.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

static_assert(slots_per_unit * sizeof(vertex_id) == unit_bytes);

VESPID_HOST_DEVICE inline std::uint32_t units_for(std::uint32_t degree) {
  return divide_up(degree, slots_per_unit);
}

/// A block's share of what its slab costs the pool.
VESPID_HOST_DEVICE inline std::int64_t words_for(std::uint32_t units) {
  if (units == 0) return 0;
  const size_class kind = size_class::holding(units);
  return divide_up(bulk_manager::slab_cost(kind), kind.pages());
}

/// What a graph may still map.
struct memory_budget {
  std::size_t limit;
  std::size_t held;

  [[nodiscard]] std::size_t left() const { return limit - std::min(held, limit); }

  /// Room to grow into may take only part of what is left, since other arrays will need some.
  [[nodiscard]] bool can_spare(std::size_t bytes) const { return bytes <= left() / 4; }

  void require(std::size_t bytes) const {
    if (held <= limit && bytes <= left()) return;
    const std::string need = bytes > 0 ? " and needs " + std::to_string(bytes) + " more" : "";
    throw out_of_memory("the graph holds " + std::to_string(held) + " bytes" + need +
                        ", but its memory limit is " + std::to_string(limit));
  }
};

/// Gives the budget as it is at the moment of the call.
using budget_source = std::function<memory_budget()>;

class row_store {
 public:
  explicit row_store(const value_layout& layout)
      : layout_(layout),
        records_(this_device(), std::size_t{no_vertex} * sizeof(row_record)),
        targets_(this_device(), column_bytes(max_chunks, sizeof(vertex_id))),
        heap_(targets_.data<std::uint32_t>()) {
    for (std::uint32_t i = 0; i < layout.count; ++i) {
      values_.emplace_back(this_device(), column_bytes(max_chunks, layout.widths[i]));
    }
  }

  [[nodiscard]] const value_layout& layout() const { return layout_; }
  [[nodiscard]] const chunk_heap<bulk_manager>& heap() const { return heap_; }
  [[nodiscard]] row_record* records() const { return records_.data<row_record>(); }
  [[nodiscard]] vertex_id* targets() const { return targets_.data<vertex_id>(); }
  [[nodiscard]] void* values(std::size_t column) const { return values_[column].data<void>(); }

  /// The number of rows that have a record.
  [[nodiscard]] std::size_t row_capacity() const { return records_.size() / sizeof(row_record); }

  [[nodiscard]] rows_view view() const {
    rows_view rows{.records = records(), .targets = targets()};
    for (std::size_t i = 0; i < values_.size(); ++i) rows.values[i] = values(i);
    return rows;
  }

  [[nodiscard]] std::size_t held_bytes() const {
    return records_.size() + slot_bytes(0) + heap_.table_bytes();
  }

  struct extent {
    std::size_t record_bytes = 0;
    std::uint32_t chunks = 0;
  };

  [[nodiscard]] extent size() const { return {records_.size(), heap_.chunks()}; }

  /// Gives back all growth since `earlier`, which must be unused, so that a refused change does not
  /// use up the budget of later ones.
  void shrink_to(extent earlier) {
    records_.shrink(earlier.record_bytes);
    try {
      if (heap_.chunks() > earlier.chunks) heap_.sweep(earlier.chunks);
    } catch (const out_of_memory&) {
      return;  // Without scratch space for a sweep, the heap keeps its room.
    }
    targets_.shrink(column_bytes(earlier.chunks, sizeof(vertex_id)));
    for (std::size_t i = 0; i < values_.size(); ++i) {
      values_[i].shrink(column_bytes(earlier.chunks, layout_.widths[i]));
    }
  }

  /// See address_range::grow. No snapshot, and no view from before the last growth, may be in use.
  void release_former_places() noexcept {
    records_.release_former_places();
    targets_.release_former_places();
    for (address_range& column : values_) column.release_former_places();
  }

  void cover_rows(std::size_t count, const memory_budget& budget) {
    if (count <= row_capacity()) return;
    const auto growth = [&](std::size_t rows) {
      return records_.size_for(rows * sizeof(row_record)) - records_.size();
    };
    const std::size_t roomy = std::min<std::size_t>(row_capacity() + row_capacity() / 8, no_vertex);
    if (roomy > count && budget.can_spare(growth(roomy))) count = roomy;
    budget.require(growth(count));
    records_.grow(count * sizeof(row_record));
  }

  /// Makes it likely that blocks which cost `words` can be allocated: sweeps, and grows if that
  /// leaves little. It does not fail for lack of budget, since freed pages may serve some blocks.
  void make_room(std::int64_t words, const memory_budget& budget) {
    if (heap_.chunks() > 0) heap_.sweep(heap_.chunks());
    const std::int64_t missing = words - heap_.spare_words();
    // An eighth to spare keeps sweeps rare.
    const std::int64_t slack = std::int64_t{heap_.chunks()} / 8 * chunk_words;
    if (missing + slack <= 0) return;
    if (const auto roomy = chunks_for(missing + slack); budget.can_spare(growth_to(roomy))) {
      const extent before = size();
      try {
        return grow_to(roomy);
      } catch (const out_of_memory&) {
        shrink_to(before);
      }
    }
    if (missing > 0 && growth_to(chunks_for(missing)) <= budget.left()) {
      grow_to(chunks_for(missing));
    }
  }

  /// Adds one stretch in which blocks that cost `words` fit, whatever else is free.
  void add_room(std::int64_t words, const memory_budget& budget) {
    const std::uint64_t chunks =
        chunks_for(words + std::max<std::int64_t>(-heap_.spare_words(), 0));
    budget.require(growth_to(chunks));
    grow_to(chunks);
  }

 private:
  static std::size_t column_bytes(std::uint64_t chunks, std::size_t width) {
    return chunks * chunk_words * width;
  }

  /// What the slots' arrays take once they are at least `chunks` long.
  [[nodiscard]] std::size_t slot_bytes(std::uint64_t chunks) const {
    std::size_t bytes = targets_.size_for(column_bytes(chunks, sizeof(vertex_id)));
    for (std::size_t i = 0; i < values_.size(); ++i) {
      bytes += values_[i].size_for(column_bytes(chunks, layout_.widths[i]));
    }
    return bytes;
  }

  /// The chunks of a heap that has `words` more words to spare. Each class may leave a slab partly
  /// cut.
  [[nodiscard]] std::uint64_t chunks_for(std::int64_t words) const {
    const std::uint32_t now = heap_.chunks();
    std::uint64_t chunks = now + divide_up(words, chunk_words) + size_class::count_within(0);
    const auto reserve = heap_.queue_reserve(std::min<std::uint64_t>(2 * chunks, max_chunks));
    chunks += (reserve - heap_.queue_reserve(now)) / chunk_words;
    chunks = targets_.size_for(chunks * chunk_bytes) / chunk_bytes;
    if (chunks > max_chunks)
      throw out_of_memory("a graph's lists cannot take more than 2^34 slots");
    return chunks;
  }

  [[nodiscard]] std::size_t growth_to(std::uint64_t chunks) const {
    return slot_bytes(chunks) + chunk_heap<bulk_manager>::table_bytes(chunks) - slot_bytes(0) -
           heap_.table_bytes();
  }

  void grow_to(std::uint64_t chunks) {
    targets_.grow(column_bytes(chunks, sizeof(vertex_id)));
    heap_.move_to(targets_.data<std::uint32_t>());
    for (std::size_t i = 0; i < values_.size(); ++i) {
      values_[i].grow(column_bytes(chunks, layout_.widths[i]));
    }
    heap_.sweep(static_cast<std::uint32_t>(chunks));
  }

  value_layout layout_;
  address_range records_;
  address_range targets_;
  std::vector<address_range> values_;
  chunk_heap<bulk_manager> heap_;
};

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
