// Memory for some hash tables that grow in step. Those of one size lie side by side, so that they
// fill huge pages: then neither their growth nor a look-up costs much in the page tables.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <mutex>

#include <vespid/datasets/detail/large_arrays.hpp>

namespace vespid::detail {

template <class Slot>
class table_memory {
 public:
  explicit table_memory(std::size_t tables) : tables_(tables) {}

  /// Zeroed slots. Each table may ask once for each size.
  std::shared_ptr<Slot> take(std::size_t table, std::size_t slots) {
    const std::scoped_lock held(lock_);
    std::shared_ptr<zeroed_array<Slot>> all = by_size_[slots].lock();
    if (!all)
      by_size_[slots] = all = std::make_shared<zeroed_array<Slot>>(tables_ * slots, filling::dense);
    return {&all->span()[table * slots], [all, slots](Slot* own) mutable {
              discard_pages(own, slots * sizeof(Slot));
              all.reset();
            }};
  }

 private:
  std::size_t tables_;
  std::mutex lock_;
  std::map<std::size_t, std::weak_ptr<zeroed_array<Slot>>> by_size_;
};

}  // namespace vespid::detail
