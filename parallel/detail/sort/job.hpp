// What a mergesort is asked to do, on either back end.
#pragma once

#include <cstddef>
#include <functional>
#include <type_traits>

#include <vespid/parallel/detail/portability.hpp>

namespace vespid::detail {

/// The value type of a sort that has only keys.
struct no_value {};

template <class Less, class Key>
inline constexpr bool is_standard_order =
    std::is_same_v<Less, std::less<>> || std::is_same_v<Less, std::less<Key>> ||
    std::is_same_v<Less, std::greater<>> || std::is_same_v<Less, std::greater<Key>>;

/// One of the two buffers between which a sort moves its keys and their values.
template <class Key, class Value>
struct sort_buffer {
  static constexpr bool has_values = !std::is_same_v<Value, no_value>;

  Key* keys;
  Value* values;

  VESPID_HOST_DEVICE void copy(std::size_t place, const sort_buffer& from,
                               std::size_t source) const {
    keys[place] = from.keys[source];
    if constexpr (has_values) values[place] = from.values[source];
  }
};

/// The input is in `main`, and so is the result. `spare` is as long, and is overwritten.
template <class Key, class Value, class Less>
struct sort_job {
  using key_type = Key;
  using value_type = Value;
  using less_type = Less;
  using buffer = sort_buffer<Key, Value>;

  /// Sorting networks are not stable, so on the GPU a key carries its origin, its place in the
  /// tile's input. The origin breaks ties, and finds the key's value at the end. Only bare integers
  /// in a standard order can do without.
  static constexpr bool ranked =
      buffer::has_values || !std::is_integral_v<Key> || !is_standard_order<Less, Key>;

  buffer main;
  buffer spare;
  std::size_t count;
  Less less;

  /// Each pass changes buffers, so the number of passes still to come decides where the keys must
  /// be.
  [[nodiscard]] VESPID_HOST_DEVICE buffer holder(unsigned passes_left) const {
    return passes_left % 2 == 0 ? main : spare;
  }
};

}  // namespace vespid::detail
