// Sorting networks of any size, laid out at compile time so that a thread's keys stay in registers.
#pragma once

#include <cstddef>
#include <utility>

#include <vespid/parallel/detail/portability.hpp>

namespace vespid::detail {

struct network {
  static constexpr std::size_t most_exchanges = 191;  // Enough to sort 32 items.

  /// Sorts `count` items that lie `stride` apart, by Batcher's odd-even mergesort.
  constexpr network& add_sorter(unsigned count, unsigned first = 0, unsigned stride = 1) {
    for (unsigned run = 1; run < count; run *= 2) {
      for (unsigned gap = run; gap > 0; gap /= 2) {
        for (unsigned i = gap % run; i + gap < count; ++i) {
          const bool starts_pair = (i - gap % run) % (2 * gap) < gap;
          if (!starts_pair || i / (2 * run) != (i + gap) / (2 * run)) continue;
          low[size] = first + i * stride;
          high[size++] = first + (i + gap) * stride;
        }
      }
    }
    return *this;
  }

  /// Sorts `count` items that are a rotation of a rising and then falling sequence. Written as a
  /// table with sorted columns, such items have rows of the same kind that do not overlap.
  constexpr network& add_bitonic_merger(unsigned count, unsigned first = 0) {
    if (count == 1) return *this;
    unsigned rows = 2;
    while (count % rows != 0) ++rows;
    const unsigned columns = count / rows;
    for (unsigned column = 0; column < columns; ++column) add_sorter(rows, first + column, columns);
    for (unsigned row = 0; row < rows; ++row) add_bitonic_merger(columns, first + row * columns);
    return *this;
  }

  unsigned low[most_exchanges] = {};
  unsigned high[most_exchanges] = {};
  std::size_t size = 0;
};

template <unsigned Count>
struct sorter {
  static constexpr network exchanges = network{}.add_sorter(Count);
};

template <unsigned Count>
struct bitonic_merger {
  static constexpr network exchanges = network{}.add_bitonic_merger(Count);
};

template <unsigned Low, unsigned High, class Item, class Less>
VESPID_HOST_DEVICE constexpr void put_in_order(Item* items, const Less& less) {
  const Item low = items[Low];
  const Item high = items[High];
  const bool swapped = less(high, low);
  items[Low] = swapped ? high : low;
  items[High] = swapped ? low : high;
}

template <class Network, class Item, class Less, std::size_t... Step>
VESPID_HOST_DEVICE constexpr void run_network(Item* items, const Less& less,
                                              std::index_sequence<Step...> /*steps*/) {
  (put_in_order<Network::exchanges.low[Step], Network::exchanges.high[Step]>(items, less), ...);
}

/// A network is not stable, so `less` must tell apart any two items that differ.
template <class Network, class Item, class Less>
VESPID_HOST_DEVICE constexpr void run_network(Item* items, const Less& less) {
  run_network<Network>(items, less, std::make_index_sequence<Network::exchanges.size>{});
}

}  // namespace vespid::detail
