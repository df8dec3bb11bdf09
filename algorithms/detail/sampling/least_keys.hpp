// A group finds the k least of a list's keys, computing each key once.
//
// Keys below the greatest of the best k so far gather in a buffer, which is cut back to k whenever
// it fills. So the cost is linear in the list, whatever k is and however the keys are ordered.
#pragma once

#include <cstdint>

#include <vespid/parallel/detail/group.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// A key that is never chosen.
inline constexpr std::uint64_t excluded_key = ~std::uint64_t{0};

/// Every lane of the group makes the same calls.
class least_keys {
 public:
  /// The entries that both arrays must have for a list of `count`.
  VESPID_HOST_DEVICE static std::uint32_t room_for(std::uint32_t count, std::uint32_t k) {
    return static_cast<std::uint32_t>(minimum{}(std::uint64_t{count}, 2 * std::uint64_t{k} + 64));
  }

  VESPID_DEVICE least_keys(group lanes, std::uint64_t* keys, std::uint32_t* indices)
      : lanes_(lanes), keys_(keys), indices_(indices) {}

  /// Leaves the chosen indices in ascending order, and returns how many there are. Of equal keys
  /// the first are chosen. `k` is not 0.
  template <class KeyAt>
  VESPID_DEVICE std::uint32_t choose(std::uint32_t count, std::uint32_t k, const KeyAt& key_at) {
    // One group reads a hub's whole list, so several of its loads must be under way at once.
    constexpr std::uint32_t rounds = 4;
    const std::uint32_t room = room_for(count, k);
    std::uint64_t limit = excluded_key;
    for (std::uint64_t first = 0; first < count; first += std::uint64_t{rounds} * group::size) {
      const auto index_in = [&](std::uint32_t round) {
        return first + (round * group::size + lanes_.rank());
      };
      std::uint64_t keys[rounds];
      VESPID_UNROLL
      for (std::uint32_t round = 0; round < rounds; ++round) {
        const std::uint64_t index = index_in(round);
        keys[round] = index < count ? key_at(static_cast<std::uint32_t>(index)) : excluded_key;
      }
      VESPID_UNROLL
      for (std::uint32_t round = 0; round < rounds; ++round) {
        if (size_ + count_bits(lanes_.ballot(keys[round] < limit)) > room) limit = cut_to(k);
        append(keys[round] < limit, keys[round], static_cast<std::uint32_t>(index_in(round)));
      }
    }
    if (size_ > k) cut_to(k);
    return size_;
  }

 private:
  /// The buffer's keys, seen from a pivot.
  struct split {
    std::uint64_t below = 0;             ///< The greatest key that is at most the pivot.
    std::uint64_t above = excluded_key;  ///< The least key above the pivot.
    std::uint32_t count = 0;             ///< The number of keys that are at most the pivot.

    VESPID_DEVICE split operator+(const split& other) const {
      return {maximum{}(below, other.below), minimum{}(above, other.above), count + other.count};
    }
  };

  VESPID_DEVICE void append(bool wanted, std::uint64_t key, std::uint32_t index) {
    const std::uint32_t voters = lanes_.ballot(wanted);
    if (wanted) {
      keys_[size_ + rank_among(lanes_, voters)] = key;
      indices_[size_ + rank_among(lanes_, voters)] = index;
    }
    size_ += count_bits(voters);
  }

  [[nodiscard]] VESPID_DEVICE split split_at(std::uint64_t pivot) const {
    split own;
    for (std::uint32_t i = lanes_.rank(); i < size_; i += group::size) {
      own = own + (keys_[i] <= pivot ? split{keys_[i], excluded_key, 1} : split{0, keys_[i], 0});
    }
    return reduce_lanes(lanes_, own);
  }

  /// Keeps the k least keys, and returns the greatest of them.
  VESPID_DEVICE std::uint64_t cut_to(std::uint32_t k) {
    lanes_.sync();
    // Bisection, in which each bound moves on to a key that is there.
    std::uint64_t low = 0;
    std::uint64_t high = excluded_key;
    std::uint32_t below_low = 0;
    while (low < high) {
      const split found = split_at(low + (high - low) / 2);
      if (found.count >= k) {
        high = found.below;
      } else {
        low = found.above;
        below_low = found.count;
      }
    }

    std::uint32_t ties_wanted = k - below_low;
    const std::uint32_t old_size = size_;
    size_ = 0;
    for (std::uint32_t first = 0; first < old_size; first += group::size) {
      const std::uint32_t i = first + lanes_.rank();
      const std::uint64_t key = i < old_size ? keys_[i] : excluded_key;
      const std::uint32_t index = i < old_size ? indices_[i] : 0;
      lanes_.sync();
      const std::uint32_t ties = lanes_.ballot(key == high);
      append(key < high || (key == high && rank_among(lanes_, ties) < ties_wanted), key, index);
      ties_wanted -= minimum{}(ties_wanted, count_bits(ties));
    }
    lanes_.sync();
    return high;
  }

  group lanes_;
  std::uint64_t* keys_;
  std::uint32_t* indices_;
  std::uint32_t size_ = 0;
};

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
