// Cuts pages that were never used out of new slabs, with one cursor for each size class.
//
// Page number n lies in slab n / pages. The thread that draws a slab's first page fetches the slab,
// so any number of slabs are fetched at once, and no queue is filled for them.
#pragma once

#include <algorithm>
#include <cstdint>

#include <vespid/memory/detail/chunk_directory.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

class bump_allocator {
 public:
  /// A directory of any length is correct; a longer one lets more slabs be cut at once.
  bump_allocator(table_layout& tables, size_class kind, std::uint32_t heap_chunks)
      : cursor_(tables.take<std::uint64_t>()),
        slabs_(tables, kind.pages() == 1 ? 1 : std::clamp(heap_chunks / 32, 32U, 16384U)),
        pages_(kind.pages()),
        units_(kind.units()) {}

  /// Claims, and returns the first of, the next `count` page numbers.
  [[nodiscard]] VESPID_DEVICE std::uint64_t draw(std::uint32_t count) const {
    return pages_ == 1 ? 0 : atomic_add(*cursor_, count);
  }

  /// Sets `block` to the page with that number, or to no_block if new_slab() gave no_chunk for it.
  /// Returns false if other threads must act first.
  template <class NewSlab>
  [[nodiscard]] VESPID_DEVICE bool try_cut(std::uint64_t number, NewSlab new_slab,
                                           block_id& block) const {
    const std::uint64_t slab = number / pages_;
    const auto page = static_cast<std::uint32_t>(number - slab * pages_);
    const bool is_shared = pages_ > 1;
    chunk_id chunk = no_chunk;
    if (page == 0) {
      if (is_shared && !slabs_.can_publish(slab)) return false;
      chunk = new_slab();
      if (is_shared) slabs_.publish(slab, chunk);
    }
    if (is_shared) {
      if (!slabs_.peek(slab, chunk)) return false;
      chunk = slabs_.find(slab);
      slabs_.finish<relaxed>(slab, pages_);
    }
    block = chunk == no_chunk ? no_block : chunk * chunk_units + page * units_;
    return true;
  }

  /// The pages left in the newest slab. No other call may be under way.
  [[nodiscard]] VESPID_DEVICE std::uint32_t free_page_count() const {
    const auto cut_already = static_cast<std::uint32_t>(*cursor_ % pages_);
    return cut_already == 0 || slabs_.find(*cursor_ / pages_) == no_chunk ? 0
                                                                          : pages_ - cut_already;
  }

 private:
  std::uint64_t* cursor_;
  chunk_directory slabs_;
  std::uint32_t pages_;
  std::uint32_t units_;
};

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
