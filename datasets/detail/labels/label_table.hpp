// A list of distinct texts that is searched one text at a time, on the host. Whole columns of ids
// go to the id map instead.
#pragma once

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <mutex>
#include <string_view>
#include <utility>
#include <vector>

#include <vespid/datasets/detail/labels/text_list.hpp>
#include <vespid/graph/types.hpp>
#include <vespid/parallel/detail/forks.hpp>

namespace vespid::detail {

/// Numbers texts from 0, in the order that they come. Texts that are appended or copied are hashed
/// only by the next search. Several threads may use the const members at once.
class label_table {
 public:
  label_table() = default;
  label_table(const label_table& other) : texts_(other.texts_) {}
  label_table(label_table&& other) noexcept { swap(other); }
  label_table& operator=(label_table other) noexcept {
    swap(other);
    return *this;
  }
  ~label_table() = default;

  static std::uint64_t hash_of(std::string_view text) {
    return std::hash<std::string_view>{}(text);
  }

  [[nodiscard]] const text_list& texts() const { return texts_; }

  /// no_vertex if it is absent.
  [[nodiscard]] vertex_id find(std::string_view text, std::uint64_t hash) const {
    if (texts_.size() == 0) return no_vertex;
    index_appended();
    return slot_of(text, hash).number;
  }

  vertex_id add(std::string_view text, std::uint64_t hash) {
    index_appended();
    make_room(texts_.size() + 1);
    slot& place = slot_of(text, hash);
    if (place.number == no_vertex) {
      texts_.push_back(text);
      place = {static_cast<std::uint32_t>(hash), static_cast<vertex_id>(texts_.size() - 1)};
      indexed_.store(texts_.size(), std::memory_order_release);
    }
    return place.number;
  }

  /// The texts must be distinct and new.
  void append(const text_list& fresh) { texts_.append(fresh); }
  void append(std::string_view fresh) { texts_.push_back(fresh); }

 private:
  struct slot {
    std::uint32_t hash = 0;
    vertex_id number = no_vertex;
  };

  void swap(label_table& other) noexcept {
    std::swap(texts_, other.texts_);
    slots_.swap(other.slots_);
    indexed_ = other.indexed_.exchange(indexed_);
  }

  // The first slot from the hash's own that is empty, or has that hash and is accepted.
  template <class Accept>
  [[nodiscard]] slot& probe(std::uint32_t hash, Accept accept) const {
    const std::size_t mask = slots_.size() - 1;
    for (std::size_t at = hash & mask;; at = (at + 1) & mask) {
      slot& held = slots_[at];
      if (held.number == no_vertex || (held.hash == hash && accept(held.number))) return held;
    }
  }
  [[nodiscard]] slot& slot_of(std::string_view text, std::uint64_t hash) const {
    return probe(static_cast<std::uint32_t>(hash),
                 [&](vertex_id number) { return texts_[number] == text; });
  }
  void put(slot entry) const {
    probe(entry.hash, [](vertex_id) { return false; }) = entry;
  }

  void make_room(std::size_t count) const {
    if (4 * count <= 3 * slots_.size()) return;
    const std::size_t size = std::bit_ceil(std::max<std::size_t>(16, count + (count / 3) + 1));
    for (const slot held : std::exchange(slots_, std::vector<slot>(size))) {
      if (held.number != no_vertex) put(held);
    }
  }

  void index_appended() const {
    if (indexed_.load(std::memory_order_acquire) == texts_.size()) return;
    const std::scoped_lock held(indexing_);
    make_room(texts_.size());
    for (std::size_t i = indexed_; i < texts_.size(); ++i) {
      put({static_cast<std::uint32_t>(hash_of(texts_[i])), static_cast<vertex_id>(i)});
    }
    indexed_.store(texts_.size(), std::memory_order_release);
  }

  text_list texts_;
  mutable fork_aware_mutex indexing_;
  mutable std::atomic<std::size_t> indexed_ = 0;  // So many texts, from the first, have slots.
  mutable std::vector<slot> slots_;  // Their number is a power of two, and a quarter are empty.
};

}  // namespace vespid::detail
