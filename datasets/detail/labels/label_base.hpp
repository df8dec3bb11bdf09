// The labels that a graph is loaded with. None of their forms needs a hash table.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <vespid/datasets/detail/labels/text_list.hpp>
#include <vespid/graph/types.hpp>

namespace vespid::detail {

// Each form has size(), integers(), label(v), and find(label), which gives no_vertex on a miss.

struct consecutive_labels {
  std::uint32_t first = 0;
  vertex_id count = 0;

  [[nodiscard]] vertex_id size() const { return count; }
  [[nodiscard]] static bool integers() { return true; }
  [[nodiscard]] std::string label(vertex_id v) const;
  [[nodiscard]] vertex_id find(std::string_view label) const;
};

/// L1, L2 and so on, and then R1, R2 and so on.
struct two_sided_labels {
  vertex_id left = 0;
  vertex_id right = 0;

  [[nodiscard]] vertex_id size() const { return left + right; }
  [[nodiscard]] static bool integers() { return false; }
  [[nodiscard]] std::string label(vertex_id v) const;
  [[nodiscard]] vertex_id find(std::string_view label) const;
};

struct ascending_numbers {
  std::vector<std::uint32_t> numbers;

  [[nodiscard]] vertex_id size() const { return static_cast<vertex_id>(numbers.size()); }
  [[nodiscard]] static bool integers() { return true; }
  [[nodiscard]] std::string label(vertex_id v) const;
  [[nodiscard]] vertex_id find(std::string_view label) const;
};

struct ascending_texts {
  text_list texts;
  bool all_integers = false;

  [[nodiscard]] vertex_id size() const { return static_cast<vertex_id>(texts.size()); }
  [[nodiscard]] bool integers() const { return all_integers; }
  [[nodiscard]] std::string label(vertex_id v) const;
  [[nodiscard]] vertex_id find(std::string_view label) const;
};

using label_base =
    std::variant<consecutive_labels, two_sided_labels, ascending_numbers, ascending_texts>;

}  // namespace vespid::detail
