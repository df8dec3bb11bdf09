// Turns the labels in a file into vertex ids, from many threads at once.
//
// While the file is read, each label gets a 32-bit token. A small number is its own token, so the
// usual file needs no table at all. Other labels go into hash tables, each behind its own lock.
// At the end the labels are put in order, and every token is replaced by its label's rank: ids keep
// the file's locality, and depend neither on the order of its lines nor on the threads.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <initializer_list>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <vespid/datasets/detail/labels/label_text.hpp>
#include <vespid/datasets/detail/labels/name_table.hpp>
#include <vespid/datasets/labels.hpp>

namespace vespid::detail {

class label_interner {
 public:
  static constexpr unsigned table_bits = 6;
  static constexpr std::size_t table_count = std::size_t{1} << table_bits;
  /// Smaller tokens are found again through a bitmap, which this keeps within 64 MiB.
  static constexpr vertex_id first_listed_token = vertex_id{1} << 28;

  /// One thread's labels. They go to the tables together, so that each lock is taken once.
  class batch {
   public:
    void add(std::string_view label) { add(label, natural_value(label)); }
    /// For one whose natural_value is known.
    void add(std::string_view label, std::uint64_t value) {
      if (value >= first_listed_token) defer(label);
      tokens_.push_back(static_cast<vertex_id>(value));
    }

    /// Swaps a token for each label added since the last call into `tokens`.
    void resolve(label_interner& labels, std::vector<vertex_id>& tokens);

   private:
    struct deferred {
      name_key key;
      std::uint32_t hash;
      std::uint32_t position;
    };
    void defer(std::string_view label);
    void resolve_in(name_table& table, std::size_t which);

    std::vector<vertex_id> tokens_;
    std::string long_texts_;
    std::vector<std::uint32_t> repeats_;  // Positions with the same label as the one before.
    name_key last_name_;
    std::uint32_t after_last_name_ = 0;
    std::array<std::vector<deferred>, table_count> by_table_;
  };

  label_interner();

  /// Replaces the tokens in the arrays, which must hold every one handed out, by vertex ids.
  vertex_labels finish(std::initializer_list<std::span<vertex_id>> arrays) &&;

 private:
  struct alignas(64) locked_table {
    explicit locked_table(name_table names) : table(std::move(names)) {}

    std::mutex lock;
    name_table table;
  };

  table_memory<name_table::slot> memory_{table_count};
  std::deque<locked_table> tables_;
};

}  // namespace vespid::detail
