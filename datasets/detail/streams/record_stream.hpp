// The records of an edge list or an update stream, one at a time.
#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <vespid/datasets/detail/formats/records.hpp>

namespace vespid::detail {

class record_stream {
 public:
  /// The caller can do nothing before it has `first_needed` records, so waiting for those is free.
  record_stream(const std::filesystem::path& file, const read_options& options,
                std::size_t first_needed);

  [[nodiscard]] const record_layout& layout() const { return layout_; }
  [[nodiscard]] text_file& file() { return file_; }

  /// Reads the whole file, to give its records by time. Those of one time keep their order.
  void sort_by_time();

  /// The next record, or null at the end. It lasts until the first call after pop().
  const record* peek();
  void pop() { peeked_ = false; }
  /// Whether the record peeked at is a pipe's last and has no line end: its writer may have died.
  [[nodiscard]] bool may_be_cut_off() const { return may_be_cut_off_; }

  /// From 0 to 1. A pipe has none.
  [[nodiscard]] std::optional<double> share_read() const;

 private:
  struct stored_record {
    double time;
    std::size_t place;  // In the file.
    double weight;
    std::uint32_t source;  // A small number stands for itself, and the rest are in stored_texts_.
    std::uint32_t target;
    update_kind kind;
  };

  using digits = std::array<char, 10>;
  static constexpr std::uint32_t first_stored_text = std::uint32_t{1} << 31;

  std::uint32_t store(std::string_view label);
  std::string_view recall(std::uint32_t token, digits& room) const;
  bool parse_next();
  bool recall_next();

  byte_source source_;
  text_file file_;
  record_layout layout_;
  record_parser parser_;
  bool may_be_plain_;
  std::string storage_;
  std::optional<lines> piece_;
  bool piece_is_cut_ = false;
  record next_;
  bool peeked_ = false;
  bool may_be_cut_off_ = false;

  bool sorted_ = false;
  std::vector<stored_record> stored_;
  std::size_t recalled_ = 0;
  label_table stored_texts_;
  digits source_digits_{};
  digits target_digits_{};
};

}  // namespace vespid::detail
