// A group picks some arcs of one list.
//
// Plain uniform picks never read the list. All other picks give each arc a key and take the least
// keys: random bits, the time's complement, or an exponential variate over the weight (Efraimidis
// and Spirakis, 2006), which is the same as drawing one by one in proportion to the weights.
#pragma once

#include <cstdint>
#include <limits>

#include <vespid/algorithms/detail/checks.hpp>
#include <vespid/algorithms/detail/sampling/least_keys.hpp>
#include <vespid/algorithms/detail/sampling/random_stream.hpp>
#include <vespid/algorithms/sample_neighbors.hpp>
#include <vespid/graph/detail/change_log.hpp>
#include <vespid/graph/detail/moment.hpp>
#include <vespid/parallel/detail/atomic.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// Times of any of time_span's types, on the device.
struct time_array {
  const void* values = nullptr;
  std::uint32_t width = 0;
  time_span::number_kind kind{};
  bool are_dates = false;

  VESPID_DEVICE moment operator[](std::uint64_t i) const {
    const std::uint64_t bits = read_bits(values, width, i);
    if (are_dates && bits == sign_bit) return never;  // Like NaN, no_date is not before any time.
    if (kind == time_span::number_kind::unsigned_integer) return bits;
    if (kind == time_span::number_kind::signed_integer) {
      return bits ^ std::uint64_t{1} << (8 * width - 1);
    }
    return moment_of(width == 4 ? same_bits<float>(static_cast<std::uint32_t>(bits))
                                : same_bits<double>(bits));
  }
};

/// A vertex that is sampled from.
struct center {
  vertex_id vertex;
  moment before;
  random_stream random;
};

struct arc_picker {
  static constexpr arc_key no_bad_arc = ~arc_key{0};

  graph_ref lists;
  neighbor_choice choice;
  time_array times;  ///< The arcs' times, indexed by slot; without values if no time is asked for.
  arc_key* first_bad_arc;
  std::uint32_t fanout = 0;
  bool with_replacement = false;

  /// The entries that pick() needs in `indices`, and in `keys` if it may_use_keys().
  [[nodiscard]] VESPID_DEVICE std::uint32_t room(std::uint32_t degree) const {
    if (degree == 0 || fanout == 0) return 0;
    if (with_replacement) return fanout;
    return uses_keys(degree) ? least_keys::room_for(degree, fanout) : minimum{}(degree, fanout);
  }

  [[nodiscard]] VESPID_HOST_DEVICE bool may_use_keys() const {
    return !with_replacement && !(is_plain() && (fanout <= few || fanout == all_neighbors));
  }

  /// Writes the picked arcs' places in the list to `indices`, and returns how many there are.
  VESPID_DEVICE std::uint32_t pick(group lanes, const center& from, std::uint64_t* keys,
                                   std::uint32_t* indices) const {
    const std::uint32_t degree = lists.degree(from.vertex);
    const slot_id first = lists.first_slot(from.vertex);
    if (room(degree) == 0) return 0;
    if (with_replacement) return pick_with_replacement(lanes, from, indices);
    if (uses_keys(degree)) {
      return least_keys(lanes, keys, indices).choose(degree, fanout, [&](std::uint32_t i) {
        return key_of_arc(from, first + i, from.random.branch(i));
      });
    }
    if (degree > fanout) return pick_few(lanes, from.random, degree, indices);
    for (std::uint32_t i = lanes.rank(); i < degree; i += group::size) indices[i] = i;
    return degree;
  }

 private:
  static constexpr std::uint32_t few = 64;

  [[nodiscard]] VESPID_HOST_DEVICE bool is_plain() const {
    return choice == neighbor_choice::uniform && times.values == nullptr;
  }

  /// pick_few costs the square of the fanout, and keys cost the degree.
  [[nodiscard]] VESPID_DEVICE bool uses_keys(std::uint32_t degree) const {
    return may_use_keys() && !(is_plain() && (degree <= fanout || fanout <= degree / fanout));
  }

  /// Picks without replacement by Floyd's method. Each lane reads back only the picks that it
  /// wrote.
  VESPID_DEVICE std::uint32_t pick_few(group lanes, random_stream random, std::uint32_t degree,
                                       std::uint32_t* indices) const {
    for (std::uint32_t made = 0; made < fanout; ++made) {
      const std::uint32_t last = degree - fanout + made;
      const std::uint32_t drawn = random.below(last + 1);
      bool is_taken = false;
      for (std::uint32_t i = lanes.rank(); i < made; i += group::size) {
        is_taken = is_taken || indices[i] == drawn;
      }
      is_taken = any(lanes, is_taken);
      if (made % group::size == lanes.rank()) indices[made] = is_taken ? last : drawn;
    }
    return fanout;
  }

  VESPID_DEVICE std::uint32_t pick_with_replacement(group lanes, const center& from,
                                                    std::uint32_t* indices) const {
    const std::uint32_t degree = lists.degree(from.vertex);
    const auto odds_at = [&, first = lists.first_slot(from.vertex)](std::uint32_t i) {
      return odds(from, first + i);
    };
    double greatest = 1;
    if (!is_plain()) {
      greatest = 0;
      for (std::uint32_t i = lanes.rank(); i < degree; i += group::size) {
        greatest = maximum{}(greatest, odds_at(i));
      }
      greatest = reduce_lanes(lanes, greatest, maximum{});
    }
    if (greatest == 0) return 0;
    for (std::uint64_t i = lanes.rank(); i < fanout; i += group::size) {
      indices[i] = from.random.branch(i).by_weight(degree, greatest, odds_at);
    }
    return fanout;
  }

  /// An arc's odds of being picked: 0 if it may not be.
  [[nodiscard]] VESPID_DEVICE double odds(const center& from, slot_id slot) const {
    if (times.values != nullptr && times[slot] >= from.before) return 0;
    const double weight = choice == neighbor_choice::weighted ? lists.weight(slot) : 1;
    if (weight >= 0 && weight <= std::numeric_limits<double>::max()) return weight;
    atomic_min(*first_bad_arc, key_of(from.vertex, lists.target(slot)));
    return 0;
  }

  [[nodiscard]] VESPID_DEVICE std::uint64_t key_of_arc(const center& from, slot_id slot,
                                                       random_stream random) const {
    const double weight = odds(from, slot);
    if (weight == 0) return excluded_key;
    if (choice == neighbor_choice::uniform) return random.bits() >> 1;
    if (choice == neighbor_choice::latest) return from.before - 1 - times[slot];
    return same_bits<std::uint64_t>(random.exponential() / weight);
  }
};

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
