// Ids as a stream gives them, in the layout that the id map reads.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <vespid/datasets/detail/labels/text_list.hpp>
#include <vespid/graph/ids/id_column.hpp>

namespace vespid::detail {

/// It holds numbers, which are quicker to look up, until the first text makes texts of them all.
class id_list {
 public:
  [[nodiscard]] bool has_texts() const { return has_texts_; }
  [[nodiscard]] std::size_t size() const { return values_.size() - (has_texts_ ? 1 : 0); }
  [[nodiscard]] std::size_t text_bytes() const { return bytes_.size(); }
  [[nodiscard]] id_column column() const {
    return has_texts_ ? id_column::texts(values_, bytes_) : id_column::numbers(values_);
  }

  /// Only without texts.
  [[nodiscard]] std::int64_t number(std::size_t i) const { return values_[i]; }
  /// Only with texts.
  [[nodiscard]] std::string_view text(std::size_t i) const {
    return {bytes_.data() + values_[i], bytes_.data() + values_[i + 1]};
  }
  void copy_as_text(std::size_t i, text_list& to) const {
    has_texts_ ? to.push_back(text(i)) : to.push_back(std::to_string(number(i)));
  }

  void push_back(std::int64_t id) {
    has_texts_ ? push_text(std::to_string(id)) : values_.push_back(id);
  }
  void push_back(std::string_view id) {
    make_texts();
    push_text(id);
  }

  /// Adds the ids of `other` from `first` up to `last`.
  void append(const id_list& other, std::size_t first, std::size_t last) {
    if (other.has_texts_) {
      make_texts();
      const std::int64_t shift = values_.back() - other.values_[first];
      bytes_.append(other.bytes_, other.values_[first], other.values_[last] - other.values_[first]);
      for (std::size_t i = first; i < last; ++i) values_.push_back(other.values_[i + 1] + shift);
    } else if (has_texts_) {
      for (std::size_t i = first; i < last; ++i) push_back(other.number(i));
    } else {
      values_.insert(values_.end(), other.values_.data() + first, other.values_.data() + last);
    }
  }

  void make_texts() {
    if (std::exchange(has_texts_, true)) return;
    const std::vector<std::int64_t> numbers = values_;
    values_.assign(1, 0);
    for (const std::int64_t id : numbers) push_back(id);
  }

  void clear() {
    has_texts_ = false;
    values_.clear();
    bytes_.clear();
  }

 private:
  void push_text(std::string_view id) {
    bytes_ += id;
    values_.push_back(std::ssize(bytes_));
  }

  bool has_texts_ = false;
  std::vector<std::int64_t> values_;  // The numbers, or the texts' offsets and then their end.
  std::string bytes_;
};

}  // namespace vespid::detail
