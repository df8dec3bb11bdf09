// A hash table from edges to times, in one array, so that look-ups can be fetched ahead.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include <vespid/graph/time.hpp>
#include <vespid/parallel/detail/arithmetic.hpp>
#include <vespid/parallel/detail/prefetch.hpp>

namespace vespid::detail {

struct edge_at_time {
  static constexpr std::uint64_t no_edge = ~std::uint64_t{0};

  exact_time time = 0;
  std::uint64_t edge = no_edge;  ///< As edge_key gives it.
};

/// Linear probing, with at least half of the slots empty.
class edge_times {
 public:
  void fetch(std::uint64_t edge) const { prefetch(&slots_[home_of(edge)]); }

  /// Null if it is absent.
  [[nodiscard]] exact_time* find(std::uint64_t edge) {
    edge_at_time& slot = slots_[place_of(edge)];
    return slot.edge == edge ? &slot.time : nullptr;
  }

  /// It must be absent.
  void add(edge_at_time entry) {
    if (2 * ++size_ > slots_.size()) {
      for (const edge_at_time held :
           std::exchange(slots_, std::vector<edge_at_time>(2 * slots_.size()))) {
        if (held.edge != edge_at_time::no_edge) slots_[place_of(held.edge)] = held;
      }
    }
    slots_[place_of(entry.edge)] = entry;
  }

  /// It must be present. Later entries move back into the hole if their probes pass through it.
  void erase(std::uint64_t edge) {
    std::size_t hole = place_of(edge);
    for (std::size_t at = wrap(hole + 1); slots_[at].edge != edge_at_time::no_edge;
         at = wrap(at + 1)) {
      if (wrap(at - home_of(slots_[at].edge)) < wrap(at - hole)) continue;
      slots_[std::exchange(hole, at)] = slots_[at];
    }
    slots_[hole] = {};
    --size_;
  }

 private:
  [[nodiscard]] std::size_t wrap(std::size_t at) const { return at & (slots_.size() - 1); }
  [[nodiscard]] std::size_t home_of(std::uint64_t edge) const { return wrap(mix(edge)); }
  [[nodiscard]] std::size_t place_of(std::uint64_t edge) const {
    std::size_t at = home_of(edge);
    while (slots_[at].edge != edge && slots_[at].edge != edge_at_time::no_edge) at = wrap(at + 1);
    return at;
  }

  std::vector<edge_at_time> slots_ = std::vector<edge_at_time>(16);
  std::size_t size_ = 0;
};

}  // namespace vespid::detail
