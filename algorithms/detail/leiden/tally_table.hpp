// A hash table that sums weights by label, in shared or in main memory.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include <vespid/algorithms/detail/leiden/level.hpp>

namespace vespid::detail::inline VESPID_BACKEND::clustering {

struct tally_entry {
  vertex_id label = no_vertex;  ///< no_vertex marks a hole.
  mass weight = 0;
  std::uint32_t place = 0;  ///< The entries of one list are numbered from 0, in no fixed order.
};

/// The entries that one lane works on together, so that their waits for memory overlap.
template <unsigned Width>
using entry_batch = std::array<tally_entry, Width>;

/// Unrolled, so that arrays indexed by visit's argument stay in registers.
template <unsigned Count, class Visit>
VESPID_DEVICE void for_each_below(Visit visit) {
  VESPID_UNROLL
  for (unsigned k = 0; k < Count; ++k) visit(k);
}

/// A view of a table's words. Every lane of a group makes the same calls.
class tally_table {
 public:
  /// A cell holds the label plus 1, and then the sum in halves, since a GPU's shared memory has no
  /// 64-bit atomic addition. All zeros is empty.
  static constexpr std::uint32_t words_per_cell = 3;

  /// Enough cells for the table to stay at most half full.
  static VESPID_HOST_DEVICE constexpr std::uint32_t cells_for(std::uint32_t labels) {
    return round_up(2 * labels, group::size);
  }

  static VESPID_HOST_DEVICE constexpr std::size_t bytes_of(std::uint32_t cells) {
    return std::size_t{cells} * words_per_cell * sizeof(std::uint32_t);
  }

  enum class users : std::uint8_t { one_group, all_groups };

  VESPID_DEVICE tally_table(std::uint32_t* words, std::uint32_t cells,
                            users used_by = users::one_group)
      : words_(words),
        cells_(cells),
        has_one_user_(group::size == 1 && used_by == users::one_group) {}

  VESPID_DEVICE void clear(group lanes) const {
    lanes.sync();
    for (std::uint32_t i = lanes.rank(); i < cells_ * words_per_cell; i += group::size) {
      words_[i] = 0;
    }
    lanes.sync();
  }

  /// Adds the entries. A label that collides with another draws a new cell at random. Linear
  /// probing would make longer chains, and the whole group waits for the longest.
  template <unsigned Width>
  VESPID_DEVICE void add(entry_batch<Width> entries) const {
    std::uint32_t draws[Width];
    std::uint32_t found[Width] = {};
    for_each_below<Width>([&](unsigned k) { draws[k] = entries[k].label; });
    for (bool any_left = true; any_left;) {
      for_each_below<Width>([&](unsigned k) {
        draws[k] = draws[k] * 0x9E3779B1U + 1;  // This generator takes all 2^32 values in turn.
        if (entries[k].label != no_vertex) found[k] = claim(cell(draws[k]), entries[k].label + 1);
      });
      any_left = false;
      for_each_below<Width>([&](unsigned k) {
        if (entries[k].label == no_vertex) return;
        if (found[k] == 0 || found[k] == entries[k].label + 1) {
          add_weight(cell(draws[k]), entries[k].weight);
          entries[k].label = no_vertex;
        } else {
          any_left = true;
        }
      });
    }
  }

  [[nodiscard]] VESPID_DEVICE std::uint32_t count(group lanes) const {
    std::uint32_t own = 0;
    for (std::size_t i = lanes.rank(); i < cells_; i += group::size) {
      own += words_[i * words_per_cell] != 0 ? 1 : 0;
    }
    return reduce_lanes(lanes, own);
  }

  /// Passes all entries to calls of visit(entry_batch<Width>), with places from `place` on.
  template <unsigned Width, class Visit>
  VESPID_DEVICE void read(group lanes, std::uint32_t place, Visit visit) const {
    lanes.sync();
    for (std::uint32_t first = 0; first < cells_; first += Width * group::size) {
      entry_batch<Width> entries;
      for_each_below<Width>([&](unsigned k) {
        const std::size_t i = first + k * group::size + lanes.rank();
        if (i >= cells_) return;
        const std::uint32_t* const words = words_ + i * words_per_cell;
        entries[k] = {words[0] - 1, mass{words[2]} << 32 | words[1]};
      });
      for_each_below<Width>([&](unsigned k) {
        const std::uint32_t finders = lanes.ballot(entries[k].label != no_vertex);
        entries[k].place = place + rank_among(lanes, finders);
        place += count_bits(finders);
      });
      visit(entries);
    }
  }

 private:
  [[nodiscard]] VESPID_DEVICE std::uint32_t* cell(std::uint32_t draw) const {
    return words_ + (std::uint64_t{draw} * cells_ >> 32) * words_per_cell;
  }

  /// Writes the key if the cell is empty. Returns the other key that is there, else 0 or `key`.
  VESPID_DEVICE std::uint32_t claim(std::uint32_t* words, std::uint32_t key) const {
    if (!has_one_user_) return atomic_compare_exchange(words[0], 0, key);
    return words[0] == 0 ? words[0] = key : words[0];
  }

  VESPID_DEVICE void add_weight(std::uint32_t* words, mass weight) const {
    const auto add_to = [&](std::uint32_t& half, std::uint32_t value) {
      return has_one_user_ ? (half += value) - value : atomic_add(half, value);
    };
    const auto low = static_cast<std::uint32_t>(weight);
    const bool carry = low != 0 && add_to(words[1], low) > ~low;
    add_to(words[2], static_cast<std::uint32_t>(weight >> 32) + (carry ? 1 : 0));
  }

  std::uint32_t* words_;
  std::uint32_t cells_;
  bool has_one_user_;  ///< A table that one thread has to itself needs no atomics.
};

/// Room for a table of as many labels as one slice has arcs.
struct tally_block {
  static constexpr std::uint32_t cells = tally_table::cells_for(tuning::slice_length);
  static constexpr std::size_t size = std::size_t{cells} * tally_table::words_per_cell;

  std::uint32_t words[size];
};

}  // namespace vespid::detail::inline VESPID_BACKEND::clustering
