// Where CF-Merge (Berney and Sitchinava, SPAA 2025) keeps a tile in shared memory, and the order
// in which threads read it, so that no two lanes ever need one bank at once.
//
// Run A lies upward from the tile's start and run B downward from its end. A thread that merges
// `Items` keys then owns exactly one position of each residue modulo `Items`. In step j every lane
// reads its position of residue j, and these are spread evenly over the banks whatever the data.
#pragma once

#include <cstddef>
#include <numeric>

#include <vespid/parallel/detail/arithmetic.hpp>

namespace vespid::detail {

/// The index at which an array of `Bytes`-wide elements stores `position`. If `Items` shares a
/// factor with the number of banks, positions of one residue crowd into a few banks, and each
/// piece of the array is rotated by another amount to part them.
template <unsigned Items, std::size_t Bytes>
VESPID_HOST_DEVICE constexpr unsigned stored_at(unsigned position) {
  constexpr unsigned banks = 128 / Bytes;  // Wide elements are served to fewer lanes at a time.
  constexpr unsigned shared_factor = std::gcd(banks, Items);
  if constexpr (shared_factor == 1) {
    return position;
  } else {
    constexpr unsigned length = banks / shared_factor * Items;
    const unsigned piece = position / length;
    return piece * length + (position + piece % shared_factor) % length;
  }
}

/// A block of `Threads` threads that hold `Items` keys each.
template <unsigned Threads, unsigned Items>
struct tile_shape {
  static_assert(Threads >= 64 && (Threads & (Threads - 1)) == 0 && Items >= 2);

  static constexpr unsigned threads = Threads;
  static constexpr unsigned items = Items;
  static constexpr unsigned size = Threads * Items;

  static VESPID_HOST_DEVICE constexpr std::size_t tiles(std::size_t count) {
    return divide_up(count, size);
  }

  /// How many of `count` keys the tile that starts at `begin` holds.
  static VESPID_HOST_DEVICE constexpr unsigned keys_from(std::size_t begin, std::size_t count) {
    return count - begin < size ? static_cast<unsigned>(count - begin) : size;
  }

  /// The position of B[index]. The position of A[index] is `index`.
  static VESPID_HOST_DEVICE constexpr unsigned b_position(unsigned index) {
    return size - 1 - index;
  }

  /// What a thread reads in `step`, if it merges `from_a` keys from A[a] on with the rest from B[b]
  /// on. Over all steps that is a rotation of its A keys rising and then its B keys falling.
  static VESPID_HOST_DEVICE constexpr unsigned gather_position(unsigned step, unsigned a,
                                                               unsigned b, unsigned from_a) {
    const unsigned ahead = step - a % Items;
    // This is `ahead` modulo Items.
    const unsigned offset = ahead < ahead + Items ? ahead : ahead + Items;
    return offset + (offset < from_a ? a : b_position(b + Items - 1));
  }
};

/// A thread's part in a round of sorting a tile, in which each team of `team_size` threads merges
/// two runs. The A runs of all teams lie one after the other, and so do the B runs.
template <class Shape>
struct team_member {
  VESPID_HOST_DEVICE constexpr team_member(unsigned thread, unsigned team_size)
      : run_size(team_size / 2 * Shape::items),
        run_begin((thread & ~(team_size - 1)) / 2 * Shape::items),
        outputs_before((thread & (team_size - 1)) * Shape::items) {}

  /// Where the thread puts its key number `item` before the round.
  [[nodiscard]] VESPID_HOST_DEVICE constexpr unsigned store_position(unsigned item) const {
    const unsigned index = run_begin + outputs_before + item;
    return outputs_before < run_size ? index : Shape::b_position(index - run_size);
  }

  [[nodiscard]] VESPID_HOST_DEVICE constexpr bool is_last() const {
    return outputs_before + Shape::items == 2 * run_size;
  }

  unsigned run_size;
  unsigned run_begin;  ///< Where the team's run starts among all A runs, and also among all B runs.
  unsigned outputs_before;
};

}  // namespace vespid::detail
