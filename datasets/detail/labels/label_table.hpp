// A hash table over a list of texts.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>
#include <utility>
#include <vector>

#include <vespid/datasets/detail/labels/text_list.hpp>
#include <vespid/graph/types.hpp>

namespace vespid::detail {

/// Numbers distinct texts from 0, in the order that they come.
class label_table {
 public:
  static std::uint64_t hash_of(std::string_view text) {
    return std::hash<std::string_view>{}(text);
  }

  [[nodiscard]] const text_list& texts() const { return texts_; }

  /// no_vertex if it is absent.
  [[nodiscard]] vertex_id find(std::string_view text, std::uint64_t hash) const {
    return slots_.empty() ? no_vertex : slots_[place_of(text, hash)].number;
  }

  vertex_id add(std::string_view text, std::uint64_t hash) {
    if (4 * texts_.size() >= 3 * slots_.size()) grow();
    slot& place = slots_[place_of(text, hash)];
    if (place.number == no_vertex) {
      texts_.push_back(text);
      place = {.hash = static_cast<std::uint32_t>(hash),
               .number = static_cast<vertex_id>(texts_.size() - 1)};
    }
    return place.number;
  }

 private:
  struct slot {
    std::uint32_t hash = 0;
    vertex_id number = no_vertex;
  };

  [[nodiscard]] std::size_t home_of(std::uint64_t hash) const {
    return static_cast<std::uint32_t>(hash) & (slots_.size() - 1);
  }

  // The first slot from the hash's home that is empty, or has that hash and is accepted.
  template <class Accept>
  [[nodiscard]] std::size_t probe(std::uint64_t hash, Accept accept) const {
    for (std::size_t at = home_of(hash);; at = (at + 1) & (slots_.size() - 1)) {
      const slot held = slots_[at];
      if (held.number == no_vertex) return at;
      if (held.hash == static_cast<std::uint32_t>(hash) && accept(held.number)) return at;
    }
  }
  [[nodiscard]] std::size_t place_of(std::string_view text, std::uint64_t hash) const {
    return probe(hash, [&](vertex_id number) { return texts_[number] == text; });
  }

  void grow() {
    const std::size_t size = std::max<std::size_t>(16, 2 * slots_.size());
    for (const slot held : std::exchange(slots_, std::vector<slot>(size))) {
      if (held.number == no_vertex) continue;
      slots_[probe(held.hash, [](vertex_id) { return false; })] = held;
    }
  }

  text_list texts_;
  std::vector<slot> slots_;  // Their number is a power of two, and a quarter or more are empty.
};

}  // namespace vespid::detail
