// A hash table for one step of a kernel sequence: for each key, the least value offered.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include <vespid/parallel/detail/backend.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// One kernel calls offer(), and later kernels call least().
class least_by_key_ref {
 public:
  /// Marks an empty cell, so it can be neither a key nor a value.
  static constexpr std::uint64_t none = ~std::uint64_t{0};

  struct alignas(16) cell {
    std::uint64_t key;
    std::uint64_t value;
  };

  least_by_key_ref(cell* cells, std::size_t count) : cells_(cells), mask_(count - 1) {}

  VESPID_DEVICE void offer(std::uint64_t key, std::uint64_t value) const {
    for (std::size_t place = mix(key);; ++place) {
      cell& own = cells_[place & mask_];
      const std::uint64_t found = atomic_compare_exchange(own.key, none, key);
      if (found != none && found != key) continue;
      atomic_min(own.value, value);
      return;
    }
  }

  /// The least value offered for the key, or `none`.
  [[nodiscard]] VESPID_DEVICE std::uint64_t least(std::uint64_t key) const {
    for (std::size_t place = mix(key);; ++place) {
      const cell own = cells_[place & mask_];
      if (own.key == key || own.key == none) return own.value;
    }
  }

 private:
  cell* cells_;
  std::size_t mask_;
};

class least_by_key {
 public:
  explicit least_by_key(std::size_t most_keys)
      : cells_(make_array<least_by_key_ref::cell>(std::bit_ceil(most_keys + most_keys / 2 + 1))) {
    fill_bytes(cells_.data(), cells_.size(), 0xFF);
  }

  [[nodiscard]] least_by_key_ref ref() { return {cells_.data(), cells_.size()}; }

 private:
  device_array<least_by_key_ref::cell> cells_;
};

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
