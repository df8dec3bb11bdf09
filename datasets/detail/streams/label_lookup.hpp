// Finds the vertex ids of a stream's labels, a few dozen at a time. A look-up costs what its cache
// misses cost, and this way they overlap.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <vespid/datasets/detail/labels/label_text.hpp>
#include <vespid/datasets/detail/labels/name_table.hpp>
#include <vespid/datasets/detail/text/fields.hpp>
#include <vespid/datasets/labels.hpp>
#include <vespid/parallel/detail/prefetch.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid::detail {

/// It remembers its answers, so it serves one set of labels.
class label_lookup {
 public:
  /// `has_whole_ids` says that so far all ids are whole numbers, after `prefix` letters.
  label_lookup(bool has_whole_ids, std::size_t prefix)
      : has_whole_ids_(has_whole_ids), prefix_(prefix) {}

  void ask(std::string_view label) {
    if (const std::uint64_t number = natural_value(label); number < small_numbers_) {
      if (number >= id_of_number_.size()) id_of_number_.resize(number + 1, no_vertex);
      prefetch(&id_of_number_[number]);
      questions_.push_back(
          {.is_number = true, .number_or_hash = static_cast<std::uint32_t>(number)});
      return;
    }
    const name_key name(label, long_texts_);
    const auto hash = static_cast<std::uint32_t>(name.hash(long_texts_));
    names_.prefetch_slot(hash);
    questions_.push_back({.is_number = false, .number_or_hash = hash, .name = name});
  }

  /// The ids of all that were asked for since the last call. New labels are added in that order.
  std::span<const vertex_id> answer(vertex_labels& labels) {
    for (question& next : questions_) {
      if (next.is_number) continue;
      next.number_or_hash = names_.add(next.name, next.number_or_hash, long_texts_);
      id_of_name_.resize(names_.size(), no_vertex);
      prefetch(&id_of_name_[next.number_or_hash]);
    }
    answers_.clear();
    for (const auto& [is_number, number, name] : questions_) {
      vertex_id& id = (is_number ? id_of_number_ : id_of_name_)[number];
      if (id == no_vertex) {
        id = is_number ? labels.add(std::to_string(number))
                       : add_name(name.text(long_texts_), labels);
      }
      answers_.push_back(id);
    }
    questions_.clear();
    long_texts_.clear();
    small_numbers_ =
        std::min<std::uint64_t>(always_small + (std::uint64_t{8} * labels.size()), no_vertex);
    return answers_;
  }

 private:
  struct question {
    bool is_number;
    std::uint32_t number_or_hash;
    name_key name;
  };

  // Among whole numbers, 2.0 is 2. A stream cannot take that back once a name turns up.
  vertex_id add_name(std::string_view name, vertex_labels& labels) {
    if (!has_whole_ids_ || labels.find(name)) return labels.add(name);
    has_whole_ids_ = as_whole_id(name.substr(prefix_)) && (prefix_ > 0 || labels.numeric());
    if (has_whole_ids_ && name.ends_with(".0")) {
      has_dropped_point_ = true;
      name.remove_suffix(2);
    }
    if (has_whole_ids_ || !has_dropped_point_) return labels.add(name);
    throw invalid_input(fmt::format(
        "ids such as 2.0 have been taken for whole numbers, but the id {} is none; write them "
        "without .0",
        quote(name)));
  }

  static constexpr std::uint64_t always_small = std::uint64_t{1} << 22;

  bool has_whole_ids_;
  std::size_t prefix_;
  bool has_dropped_point_ = false;

  std::vector<question> questions_;
  std::string long_texts_;
  std::vector<vertex_id> answers_;

  // Larger ones count as names, so that memory follows the vertices, however sparse their ids.
  std::uint64_t small_numbers_ = always_small;
  std::vector<vertex_id> id_of_number_;
  std::unique_ptr<table_memory<name_table::slot>> name_memory_ =
      std::make_unique<table_memory<name_table::slot>>(1);
  name_table names_{*name_memory_, 0};
  std::vector<vertex_id> id_of_name_;
};

}  // namespace vespid::detail
