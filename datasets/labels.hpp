// A file's own names for its vertices, and the way between them and vertex ids.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <vespid/datasets/detail/labels/label_base.hpp>
#include <vespid/datasets/detail/labels/label_table.hpp>
#include <vespid/datasets/detail/labels/renamed_labels.hpp>
#include <vespid/graph/types.hpp>

namespace vespid {
namespace detail {
struct label_access;
}

/// A label is any text of 1 to 65,536 bytes, none of them zero. It counts as a number if it is an
/// integer in its shortest form, so "7" and "007" differ, and each comes back as it went in.
class vertex_labels {
 public:
  vertex_labels() = default;
  /// `count` consecutive numbers. They take no memory.
  vertex_labels(std::uint32_t first, vertex_id count)
      : vertex_labels(detail::consecutive_labels{.first = first, .count = count}) {}

  [[nodiscard]] vertex_id size() const noexcept {
    return base_size_ + static_cast<vertex_id>(added_.texts().size());
  }
  /// Whether every label is a number.
  [[nodiscard]] bool numeric() const noexcept { return numeric_; }

  /// Says that just these vertices, ascending, have numbers for ids, and that the others' are texts
  /// however they look. A native file keeps that. With none listed, later labels are texts too.
  void set_numbers(std::vector<vertex_id> vertices);
  /// What set_numbers was given. Without it, ids are numbers if all can be.
  [[nodiscard]] const std::optional<std::vector<vertex_id>>& numbers() const noexcept {
    return numbers_;
  }

  /// Throws invalid_input unless v < size().
  [[nodiscard]] std::string operator[](vertex_id v) const;
  [[nodiscard]] std::optional<vertex_id> find(std::string_view label) const;
  /// The vertex with this label: a new one, the last, if there was none.
  vertex_id add(std::string_view label);

  /// The order of the labels: by value if all are numbers, else by bytes.
  [[nodiscard]] bool precedes(vertex_id a, vertex_id b) const;

 private:
  friend detail::label_access;
  explicit vertex_labels(detail::label_base base);
  void require_room(std::size_t more) const;

  detail::label_base base_;
  vertex_id base_size_ = 0;
  detail::label_table added_;       // The vertices after those of base_.
  detail::renamed_labels renamed_;  // These take the place of what the two above have.
  bool numeric_ = true;
  std::optional<std::vector<vertex_id>> numbers_;
};

namespace detail {

struct label_access {
  static vertex_labels make(label_base base) { return vertex_labels(std::move(base)); }

  /// Gives the next vertices these labels, which must be valid, distinct and new. It only copies
  /// them: they are hashed by the next `find` or `add`, if one ever comes.
  static void append(vertex_labels& labels, const text_list& fresh);
  static void append(vertex_labels& labels, std::string_view fresh);
  /// Gives a vertex another label, which must be valid and new.
  static void rename(vertex_labels& labels, vertex_id v, std::string_view fresh);

  /// Null unless all labels have this form.
  template <class Form>
  static const Form* as(const vertex_labels& labels) {
    const bool is_all_base = labels.size() == labels.base_size_ && labels.renamed_.empty();
    return is_all_base ? std::get_if<Form>(&labels.base_) : nullptr;
  }
};

}  // namespace detail
}  // namespace vespid
