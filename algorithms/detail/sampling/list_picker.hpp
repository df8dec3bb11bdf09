// A group picks some items of one list.
//
// Plain uniform picks never read the list. All other picks give each item a key and take the least
// keys: random bits, the time's complement, or an exponential variate over the weight (Efraimidis
// and Spirakis, 2006), which is the same as drawing one by one in proportion to the weights.
#pragma once

#include <cstdint>

#include <vespid/algorithms/detail/sampling/least_keys.hpp>
#include <vespid/algorithms/detail/sampling/random_stream.hpp>
#include <vespid/algorithms/sample_neighbors.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// Where one list's picks go. `keys` is null unless the picker may_use_keys().
struct pick_room {
  std::uint64_t* keys;
  std::uint32_t* indices;
};

/// `weight` is positive and finite.
VESPID_DEVICE inline std::uint64_t weighted_key(random_stream random, double weight) {
  return same_bits<std::uint64_t>(random.exponential() / weight);
}

class list_picker {
 public:
  /// `is_plain` says that all items of a list have the same odds.
  list_picker(std::uint32_t fanout, bool with_replacement, bool is_plain)
      : fanout_(fanout),
        with_replacement_(with_replacement && fanout != all_neighbors),
        is_plain_(is_plain) {}

  /// The entries that pick() needs in each array of its room.
  [[nodiscard]] VESPID_DEVICE std::uint32_t room_for(std::uint32_t size) const {
    if (size == 0 || fanout_ == 0) return 0;
    if (with_replacement_) return fanout_;
    return uses_keys(size) ? least_keys::room_for(size, fanout_) : minimum{}(size, fanout_);
  }

  [[nodiscard]] VESPID_HOST_DEVICE bool may_use_keys() const {
    return !with_replacement_ && !(is_plain_ && (fanout_ <= few || fanout_ == all_neighbors));
  }

  /// Writes the picked items' places in the list to the room, and returns how many there are. An
  /// item that may not be picked has the odds 0, and excluded_key.
  template <class OddsAt, class KeyAt>
  VESPID_DEVICE std::uint32_t pick(group lanes, std::uint32_t size, random_stream random,
                                   const OddsAt& odds_at, const KeyAt& key_at,
                                   pick_room room) const {
    if (room_for(size) == 0) return 0;
    if (with_replacement_) return pick_with_replacement(lanes, size, random, odds_at, room.indices);
    if (uses_keys(size))
      return least_keys(lanes, room.keys, room.indices).choose(size, fanout_, key_at);
    if (size > fanout_) return pick_few(lanes, size, random, room.indices);
    for (std::uint32_t i = lanes.rank(); i < size; i += group::size) room.indices[i] = i;
    return size;
  }

 private:
  static constexpr std::uint32_t few = 64;

  /// pick_few costs the square of the fanout, and keys cost the list's size.
  [[nodiscard]] VESPID_DEVICE bool uses_keys(std::uint32_t size) const {
    return may_use_keys() && !(is_plain_ && (size <= fanout_ || fanout_ <= size / fanout_));
  }

  /// Picks without replacement by Floyd's method. Each lane reads back only the picks that it
  /// wrote.
  VESPID_DEVICE std::uint32_t pick_few(group lanes, std::uint32_t size, random_stream random,
                                       std::uint32_t* indices) const {
    for (std::uint32_t made = 0; made < fanout_; ++made) {
      const std::uint32_t last = size - fanout_ + made;
      const std::uint32_t drawn = random.below(last + 1);
      bool is_taken = false;
      for (std::uint32_t i = lanes.rank(); i < made; i += group::size) {
        is_taken = is_taken || indices[i] == drawn;
      }
      is_taken = any(lanes, is_taken);
      if (made % group::size == lanes.rank()) indices[made] = is_taken ? last : drawn;
    }
    return fanout_;
  }

  template <class OddsAt>
  VESPID_DEVICE std::uint32_t pick_with_replacement(group lanes, std::uint32_t size,
                                                    random_stream random, const OddsAt& odds_at,
                                                    std::uint32_t* indices) const {
    double greatest = 1;
    if (!is_plain_) {
      greatest = 0;
      for (std::uint32_t i = lanes.rank(); i < size; i += group::size) {
        greatest = maximum{}(greatest, odds_at(i));
      }
      greatest = reduce_lanes(lanes, greatest, maximum{});
    }
    if (greatest == 0) return 0;
    for (std::uint64_t i = lanes.rank(); i < fanout_; i += group::size) {
      indices[i] = random.branch(i).by_weight(size, greatest, odds_at);
    }
    return fanout_;
  }

  std::uint32_t fanout_;
  bool with_replacement_;
  bool is_plain_;
};

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
