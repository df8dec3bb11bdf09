// A hash table with linear probing that indexes ids kept elsewhere. An entry is a position in a
// map, or a row of a batch. A slot holds the high half of the hash above the entry, so that a
// search seldom reads an id other than the one it wants. The same half chooses the first slot, so
// a larger table is filled from a smaller one in order, and without reading any id.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vespid/parallel/detail/backend.hpp>
#include <vespid/parallel/detail/prefetch.hpp>

namespace vespid::detail::id_mapping {
inline namespace VESPID_BACKEND {

inline constexpr std::uint32_t no_entry = ~std::uint32_t{0};
inline constexpr std::size_t most_slots = no_entry;

struct matches_none {
  VESPID_DEVICE bool operator()(std::uint32_t /*entry*/) const { return false; }
};

/// At least one slot must stay empty. `matches(entry)` says whether an entry has the id in
/// question.
class hash_index {
 public:
  explicit hash_index(const device_array<std::uint64_t>& slots)
      : slots_(const_cast<std::uint64_t*>(slots.data())),
        size_(static_cast<std::uint32_t>(slots.size())) {}

  void clear() const { fill_bytes(slots_, size_, 0xFF); }

  /// The entry, or no_entry. No insertion may run at the same time.
  template <class Matches>
  [[nodiscard]] VESPID_DEVICE std::uint32_t find(std::uint64_t hash, const Matches& matches) const {
    for (std::uint32_t slot = first_slot(hash);; slot = next(slot)) {
      const std::uint64_t seen = slots_[slot];
      if (seen == empty || holds(seen, hash, matches)) return static_cast<std::uint32_t>(seen);
    }
  }

  /// Returns the id's slot. Of all entries that are inserted for one id, the least stays there.
  template <class Matches>
  VESPID_DEVICE std::uint32_t insert(std::uint64_t hash, std::uint32_t entry,
                                     const Matches& matches) const {
    const std::uint64_t own = hash >> 32 << 32 | entry;
    for (std::uint32_t slot = first_slot(hash);; slot = next(slot)) {
      std::uint64_t seen = atomic_load(slots_[slot]);
      if (seen == empty) seen = atomic_compare_exchange(slots_[slot], empty, own);
      if (seen == empty) return slot;
      if (holds(seen, hash, matches)) {
        if (own < seen) atomic_min(slots_[slot], own);
        return slot;
      }
    }
  }

  /// For an id that is sure not to be there.
  VESPID_DEVICE void insert_new(std::uint64_t hash, std::uint32_t entry) const {
    insert(hash, entry, matches_none{});
  }

  /// Inserts what a slot of another index holds, if anything.
  VESPID_DEVICE void take_over(std::uint64_t slot) const {
    if (slot != empty) insert_new(slot, static_cast<std::uint32_t>(slot));
  }

  [[nodiscard]] VESPID_DEVICE std::uint32_t entry_in(std::uint32_t slot) const {
    return static_cast<std::uint32_t>(slots_[slot]);
  }

  VESPID_DEVICE void prefetch_slot(std::uint64_t hash) const {
    prefetch(slots_ + first_slot(hash));
  }

  /// The entry that a search would compare first, or no_entry.
  [[nodiscard]] VESPID_DEVICE std::uint32_t likely_entry(std::uint64_t hash) const {
    for (std::uint32_t slot = first_slot(hash);; slot = next(slot)) {
      const std::uint64_t seen = atomic_load(slots_[slot]);
      if (seen == empty || seen >> 32 == hash >> 32) return static_cast<std::uint32_t>(seen);
    }
  }

 private:
  static constexpr std::uint64_t empty = ~std::uint64_t{0};

  template <class Matches>
  VESPID_DEVICE static bool holds(std::uint64_t slot, std::uint64_t hash, const Matches& matches) {
    return slot >> 32 == hash >> 32 && matches(static_cast<std::uint32_t>(slot));
  }

  [[nodiscard]] VESPID_DEVICE std::uint32_t first_slot(std::uint64_t hash) const {
    return static_cast<std::uint32_t>((hash >> 32) * size_ >> 32);
  }
  [[nodiscard]] VESPID_DEVICE std::uint32_t next(std::uint32_t slot) const {
    return slot + 1 == size_ ? 0 : slot + 1;
  }

  std::uint64_t* slots_;
  std::uint32_t size_;
};

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail::id_mapping
