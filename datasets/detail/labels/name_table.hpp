// A hash table for all the names in a file. A look-up costs what its cache misses cost, so a name
// of usual length lies in its slot: one miss finds it, and three comparisons confirm it.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <vespid/datasets/detail/labels/label_table.hpp>
#include <vespid/datasets/detail/labels/table_memory.hpp>
#include <vespid/datasets/detail/text/fields.hpp>
#include <vespid/parallel/detail/arithmetic.hpp>
#include <vespid/parallel/detail/prefetch.hpp>

namespace vespid::detail {

/// A short name's bytes, and then zeros; no name has a zero of its own. For a long one: 0, its
/// length, and where it starts in its owner's `long_texts`.
class name_key {
 public:
  name_key() = default;
  name_key(std::string_view name, std::string& long_texts) {
    if (name.size() > sizeof(words_)) {
      words_ = {0, name.size(), long_texts.size()};
      long_texts += name;
    } else if (name.size() > 16) {
      words_ = {word_at(name.data()), word_at(&name[8]), last_word(name)};
    } else if (name.size() > 8) {
      words_ = {word_at(name.data()), last_word(name), 0};
    } else {
      std::uint64_t word = 0;
      for (std::size_t i = name.size(); i-- > 0;)
        word = word << 8 | static_cast<std::uint8_t>(name[i]);
      words_ = {word, 0, 0};
    }
  }

  [[nodiscard]] bool is_long() const { return words_[0] == 0; }

  [[nodiscard]] std::string_view text(std::string_view long_texts) const {
    if (is_long()) return long_texts.substr(words_[2], words_[1]);
    const char* const letters = reinterpret_cast<const char*>(words_.data());
    return {letters, ::strnlen(letters, sizeof(words_))};
  }

  [[nodiscard]] std::uint64_t hash(std::string_view long_texts) const {
    if (is_long()) return label_table::hash_of(text(long_texts));
    return mix(mix(words_[0]) + mix(words_[1]) * 3 + words_[2]);
  }

  [[nodiscard]] bool equals(std::string_view long_texts, const name_key& other,
                            std::string_view other_texts) const {
    if (is_long()) return other.is_long() && text(long_texts) == other.text(other_texts);
    return words_[0] == other.words_[0] && words_[1] == other.words_[1] &&
           words_[2] == other.words_[2];
  }

 private:
  // Loads the last eight bytes, so as not to read past the name, and drops those already taken.
  static std::uint64_t last_word(std::string_view name) {
    return word_at(&name[name.size() - 8]) >> (8 * (-name.size() % 8));
  }

  std::array<std::uint64_t, 3> words_{};
};

/// Numbers distinct names from 0, in the order that they come.
class name_table {
 public:
  struct slot {
    name_key key;
    std::uint32_t hash = 0;
    vertex_id ordinal = 0;  // Its number plus 1, so that zeros are an empty slot.
  };

  name_table(table_memory<slot>& source, std::size_t place) : source_(&source), place_(place) {}

  [[nodiscard]] vertex_id size() const { return size_; }

  /// Waits overlap if this is called for many names before any of them is added.
  void prefetch_slot(std::uint32_t hash) const {
    if (slots_.empty()) return;
    prefetch(&slots_[hash & (slots_.size() - 1)]);
    prefetch(&slots_[(hash + 1) & (slots_.size() - 1)]);
  }
  /// For a long name, the second step.
  void prefetch_text(std::uint32_t hash) const {
    if (slots_.empty()) return;
    const slot& likely = slots_[probe(hash, [](const name_key&) { return true; })];
    if (likely.ordinal == 0) return;
    const std::string_view text = likely.key.text(long_texts_);
    prefetch(&text.front());
    prefetch(&text.back());
  }

  vertex_id add(const name_key& key, std::uint32_t hash, std::string_view long_texts) {
    if (4 * std::size_t{size_} >= 3 * slots_.size()) grow();
    slot& place = slots_[probe(
        hash, [&](const name_key& held) { return key.equals(long_texts, held, long_texts_); })];
    if (place.ordinal == 0) {
      place = {.key = key.is_long() ? name_key(key.text(long_texts), long_texts_) : key,
               .hash = hash,
               .ordinal = ++size_};
    }
    return place.ordinal - 1;
  }

  /// The names in the order of their numbers. Frees the table.
  text_list take_texts() && {
    const name_table taken = std::exchange(*this, {*source_, place_});
    std::vector<std::string_view> names(taken.size_);
    std::size_t bytes = 0;
    for (const slot& held : taken.slots_) {
      if (held.ordinal == 0) continue;
      names[held.ordinal - 1] = held.key.text(taken.long_texts_);
      bytes += names[held.ordinal - 1].size();
    }
    text_list texts;
    texts.bytes.reserve(bytes);
    texts.ends.reserve(names.size());
    for (const std::string_view name : names) texts.push_back(name);
    return texts;
  }

 private:
  // The first slot from the hash's home that is empty, or has that hash and is accepted.
  template <class Accept>
  [[nodiscard]] std::size_t probe(std::uint32_t hash, Accept accept) const {
    const std::size_t mask = slots_.size() - 1;
    for (std::size_t at = hash & mask;; at = (at + 1) & mask) {
      const slot& held = slots_[at];
      if (held.ordinal == 0 || (held.hash == hash && accept(held.key))) return at;
    }
  }

  void grow() {
    const std::size_t size = std::max<std::size_t>(16, 2 * slots_.size());
    const auto old_memory = std::exchange(memory_, source_->take(place_, size));
    // A page that is first read, and then written, takes two faults.
    *memory_ = {};
    for (const slot& held : std::exchange(slots_, {memory_.get(), size})) {
      if (held.ordinal == 0) continue;
      slots_[probe(held.hash, [](const name_key&) { return false; })] = held;
    }
  }

  table_memory<slot>* source_;
  std::size_t place_;
  std::shared_ptr<slot> memory_;
  std::span<slot> slots_;  // Their number is a power of two, and a quarter or more are empty.
  std::string long_texts_;
  vertex_id size_ = 0;
};

}  // namespace vespid::detail
