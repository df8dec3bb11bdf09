#include <vespid/datasets/labels.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include <vespid/datasets/detail/labels/label_text.hpp>
#include <vespid/datasets/detail/limits.hpp>
#include <vespid/parallel/detail/arithmetic.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid {
namespace detail {

std::string consecutive_labels::label(vertex_id v) const {
  return std::to_string(std::uint64_t{first} + v);
}

vertex_id consecutive_labels::find(std::string_view label) const {
  const std::uint64_t v = natural_value(label) - first;
  return v < count ? static_cast<vertex_id>(v) : no_vertex;
}

std::string two_sided_labels::label(vertex_id v) const {
  return v < left ? fmt::format("L{}", v + 1) : fmt::format("R{}", v - left + 1);
}

vertex_id two_sided_labels::find(std::string_view label) const {
  if (label.empty()) return no_vertex;
  const std::uint64_t v = natural_value(label.substr(1)) - 1;
  if (label[0] == 'L' && v < left) return static_cast<vertex_id>(v);
  return label[0] == 'R' && v < right ? left + static_cast<vertex_id>(v) : no_vertex;
}

std::string ascending_numbers::label(vertex_id v) const { return std::to_string(numbers[v]); }

vertex_id ascending_numbers::find(std::string_view label) const {
  const std::uint64_t wanted = natural_value(label);
  const vertex_id v =
      partition_point(vertex_id{0}, size(), [&](vertex_id i) { return numbers[i] < wanted; });
  return v < size() && numbers[v] == wanted ? v : no_vertex;
}

std::string ascending_texts::label(vertex_id v) const { return std::string(texts[v]); }

vertex_id ascending_texts::find(std::string_view label) const {
  const vertex_id v = partition_point(vertex_id{0}, size(), [&](vertex_id i) {
    return label_precedes(texts[i], label, all_integers);
  });
  return v < size() && texts[v] == label ? v : no_vertex;
}

void label_access::append(vertex_labels& labels, const text_list& fresh) {
  for (std::size_t i = 0; !labels.renamed_.empty() && i < fresh.size(); ++i)
    append(labels, fresh[i]);
  if (!labels.renamed_.empty()) return;
  labels.require_room(fresh.size());
  labels.added_.append(fresh);
  for (std::size_t i = 0; labels.numeric_ && i < fresh.size(); ++i) {
    labels.numeric_ = is_integer(fresh[i]);
  }
}

void label_access::append(vertex_labels& labels, std::string_view fresh) {
  labels.require_room(1);
  if (labels.renamed_.empty()) {
    labels.added_.append(fresh);
    labels.numeric_ = labels.numeric_ && is_integer(fresh);
    return;
  }
  // The table may still hold this label for a renamed vertex, so it gets a text that no label has.
  labels.added_.append('\0' + std::to_string(labels.size()));
  rename(labels, labels.size() - 1, fresh);
}

void label_access::rename(vertex_labels& labels, vertex_id v, std::string_view fresh) {
  labels.renamed_.set(v, fresh);
  labels.numeric_ = labels.numeric_ && is_integer(fresh);
  if (labels.numbers_) std::erase(*labels.numbers_, v);
}

}  // namespace detail

vertex_labels::vertex_labels(detail::label_base base)
    : base_(std::move(base)),
      base_size_(std::visit([](const auto& form) { return form.size(); }, base_)),
      numeric_(std::visit([](const auto& form) { return form.integers(); }, base_)) {}

void vertex_labels::set_numbers(std::vector<vertex_id> vertices) {
  const auto is_number = [this](vertex_id v) {
    return v < size() && detail::is_integer((*this)[v]);
  };
  if (std::ranges::adjacent_find(vertices, std::greater_equal<>()) != vertices.end() ||
      !std::ranges::all_of(vertices, is_number)) {
    throw invalid_input("the vertices must ascend, and each must have a whole number for a label");
  }
  numeric_ = !vertices.empty() && vertices.size() == size();
  numbers_ = numeric_ ? std::nullopt : std::optional(std::move(vertices));
}

std::string vertex_labels::operator[](vertex_id v) const {
  if (renamed_.has(v)) return renamed_[v];
  if (v < base_size_) return std::visit([v](const auto& form) { return form.label(v); }, base_);
  if (v >= size()) throw invalid_input(fmt::format("vertex {} has no label", v));
  return std::string(added_.texts()[v - base_size_]);
}

std::optional<vertex_id> vertex_labels::find(std::string_view label) const {
  if (const vertex_id v = renamed_.find(label); v != no_vertex) return v;
  vertex_id v = std::visit([label](const auto& form) { return form.find(label); }, base_);
  if (v == no_vertex) {
    const vertex_id added = added_.find(label, detail::label_table::hash_of(label));
    if (added == no_vertex) return std::nullopt;
    v = base_size_ + added;
  }
  return renamed_.has(v) ? std::nullopt : std::optional(v);
}

vertex_id vertex_labels::add(std::string_view label) {
  if (const auto found = find(label)) return *found;
  if (label.empty() || label.size() > detail::longest_label ||
      label.find('\0') != std::string_view::npos) {
    throw invalid_input(
        fmt::format("a label has 1 to {} bytes, and none of them is zero", detail::longest_label));
  }
  detail::label_access::append(*this, label);
  return size() - 1;
}

void vertex_labels::require_room(std::size_t more) const {
  if (more > no_vertex - size()) {
    throw invalid_input(fmt::format("a graph has at most {} vertices", no_vertex));
  }
}

bool vertex_labels::precedes(vertex_id a, vertex_id b) const {
  const bool in_order = numeric_ && std::max(a, b) < base_size_ && renamed_.empty();
  return in_order ? a < b : detail::label_precedes((*this)[a], (*this)[b], numeric_);
}

}  // namespace vespid
