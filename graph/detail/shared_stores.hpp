// The stores that a graph shares with its snapshots, and the vertex records that each has frozen.
//
// A block that a snapshot can see is neither written nor freed, so it belongs to one row through a
// run of consecutive generations. Hence a batch need only ask the newest generation whether a
// snapshot sees a block, and a generation that goes frees the blocks that neither of its neighbours
// has.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <iterator>
#include <list>
#include <memory>
#include <mutex>
#include <vector>

#include <vespid/graph/detail/erased_vertices.hpp>
#include <vespid/graph/detail/frozen_rows.hpp>
#include <vespid/graph/detail/row_store.hpp>
#include <vespid/parallel/detail/forks.hpp>
#include <vespid/parallel/detail/interruption.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// What a snapshot cannot share, because batches change it in place.
struct generation {
  std::vector<device_array<row_record>> records;  ///< The vertex records of each store.
  vertex_set erased;
  std::atomic<bool> released = false;

  [[nodiscard]] frozen_rows rows(std::size_t store) const {
    return {records[store].data(), static_cast<vertex_id>(records[store].size())};
  }
  [[nodiscard]] std::size_t bytes() const {
    return records.size() * records.front().size() * sizeof(row_record);
  }
};

inline void free_unshared_blocks(const row_store& store, frozen_rows older, frozen_rows own,
                                 frozen_rows newer) {
  for_each_lane(
      own.bound, [=, heap = store.heap().ref()] VESPID_DEVICE(group lanes, std::size_t i) {
        const auto row = static_cast<vertex_id>(minimum{}(i, std::size_t{own.bound}));
        const block_id block = own.block_of(row);
        const bool is_shared = block == older.block_of(row) || block == newer.block_of(row);
        heap.free(lanes, is_shared ? no_block : block);
      });
}

class shared_stores : public std::enable_shared_from_this<shared_stores> {
 public:
  shared_stores(const value_layout& layout, std::size_t count) {
    while (stores.size() < count) stores.emplace_back(layout);
  }

  std::vector<row_store> stores;  ///< The out-edges, and the in-edges if they are kept.

  [[nodiscard]] std::size_t row_capacity() const {
    return std::min(stores.front().row_capacity(), stores.back().row_capacity());
  }

  [[nodiscard]] std::size_t held_bytes() const {
    std::size_t bytes = frozen_bytes_;
    for (const row_store& store : stores) bytes += store.held_bytes();
    return bytes;
  }

  /// Keeps the release of snapshots out of the heaps. The device must have finished with the heaps
  /// before the lock is dropped.
  [[nodiscard]] std::unique_lock<fork_aware_mutex> lock() {
    std::unique_lock guard(mutex_);
    reclaim();
    return guard;
  }

  // has_snapshots, newest and history need the lock.

  [[nodiscard]] bool has_snapshots() const { return !generations_.empty(); }

  [[nodiscard]] frozen_rows newest(std::size_t store) const {
    return has_snapshots() ? generations_.back().rows(store) : frozen_rows{};
  }

  /// Every snapshot's rows of one store, oldest first.
  [[nodiscard]] std::vector<frozen_rows> history(std::size_t store) const {
    std::vector<frozen_rows> all;
    all.reserve(generations_.size());
    for (const generation& frozen : generations_) all.push_back(frozen.rows(store));
    return all;
  }

  /// Freezes the first `rows` rows as they are now. The result keeps the stores alive, and any
  /// thread may drop it. budget() returns a memory_budget.
  template <class Budget>
  std::shared_ptr<const generation> freeze(vertex_id rows, const vertex_set& erased,
                                           Budget budget) {
    std::unique_lock guard = lock();
    budget().require(stores.size() * rows * sizeof(row_record));
    std::vector<device_array<row_record>> records;
    records.reserve(stores.size());
    for (const row_store& store : stores) {
      records.emplace_back(where_, std::span<const row_record>(store.records(), rows));
    }
    vertex_set erased_now{{where_, std::span<const std::uint32_t>(erased.words)}, erased.bound};

    generation& frozen = generations_.emplace_back();
    frozen.records = std::move(records);
    frozen.erased = std::move(erased_now);
    frozen_bytes_ += frozen.bytes();
    guard.unlock();
    return {&frozen, [self = shared_from_this()](generation* gone) { self->release(*gone); }};
  }

 private:
  /// A reader never waits for a batch: if the heaps are in use, the next lock() does the freeing.
  void release(generation& gone) noexcept {
    gone.released = true;
    const std::unique_lock guard(mutex_, std::try_to_lock);
    if (!guard) return;
    try {
      const device_scope scope(where_);
      reclaim();
    } catch (const error&) {
      return;  // The device has failed, which the next call on it reports.
    }
  }

  void reclaim() {
    for (auto own = generations_.begin(); own != generations_.end();) {
      const auto next = std::next(own);
      if (own->released) drop(own);
      own = next;
    }
  }

  void drop(std::list<generation>::iterator own) {
    const uninterruptible all_blocks;
    const auto next = std::next(own);
    for (std::size_t i = 0; i < stores.size(); ++i) {
      const frozen_rows live{stores[i].records(), own->rows(i).bound};
      free_unshared_blocks(stores[i],
                           own == generations_.begin() ? frozen_rows{} : std::prev(own)->rows(i),
                           own->rows(i), next == generations_.end() ? live : next->rows(i));
    }
    frozen_bytes_ -= own->bytes();
    generations_.erase(own);
    runtime_of(where_).finish();
  }

  device where_ = this_device();
  live_graph keeps_cache_{where_};
  fork_aware_mutex mutex_;
  std::list<generation> generations_;  ///< The generations, oldest first.
  std::atomic<std::size_t> frozen_bytes_ = 0;
};

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
