// The records of an edge list or an update stream, one at a time.
#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <vespid/datasets/detail/columns/cells.hpp>
#include <vespid/datasets/detail/streams/stream_place.hpp>
#include <vespid/datasets/detail/streams/unit_check.hpp>
#include <vespid/datasets/detail/tables/record_parser.hpp>

namespace vespid::detail {

class record_stream {
 public:
  /// The caller can do nothing before it has `first_needed` records, so waiting for those is free.
  record_stream(const std::filesystem::path& file, const read_options& options,
                std::size_t first_needed);

  [[nodiscard]] const record_layout& layout() const { return layout_; }
  [[nodiscard]] text_file& file() { return file_; }

  /// Reads the whole file, to give its records by time. Those of one time keep their order.
  void sort_by_time(record_order order);
  /// From here on, times that are unlikely to be seconds are refused.
  void expect_seconds() { seconds_.emplace(source_.name()); }
  /// One for each kept column, before any record is taken. A file's whole column decides its type,
  /// and a pipe's first rows.
  [[nodiscard]] std::vector<cell_parser> find_column_types(const read_options& options);

  /// The next record, or null at the end. It lasts until the first call after pop().
  const record* peek();
  void pop() { peeked_ = false; }
  /// The texts of the kept cells of the record peeked at.
  [[nodiscard]] const std::vector<std::string>& kept() const {
    return sorted_ ? recalled_cells_ : parser_.kept();
  }
  /// Whether that record is on a last line without an end, which its writer may not have finished.
  [[nodiscard]] bool may_be_cut_off() const { return may_be_cut_off_; }

  /// Those that are new since the last call.
  std::vector<message> take_notices();
  /// From 0 to 1. A pipe has none.
  [[nodiscard]] std::optional<double> share_read() const;

 private:
  struct stored_record {
    exact_time ticks;
    double rounded_time;
    std::uint64_t place : 63;  // In the file.
    std::uint64_t inserts : 1;
    double weight;
    std::uint32_t source;  // A small number stands for itself, and the rest are in stored_texts_.
    std::uint32_t target;
  };

  using digits = std::array<char, 10>;
  static constexpr std::uint32_t first_stored_text = std::uint32_t{1} << 31;

  std::uint32_t store(std::string_view label);
  std::string_view recall(std::uint32_t token, digits& room) const;
  bool parse_next();
  bool recall_next();

  std::filesystem::path path_;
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
  bool ended_ = false;
  std::optional<unit_check> seconds_;
  passed_lines passed_;
  std::uint64_t passed_when_told_ = 0;

  bool sorted_ = false;
  std::vector<stored_record> stored_;
  std::size_t recalled_ = 0;
  bool ends_cut_off_ = false;
  label_table stored_texts_;
  text_list stored_cells_;
  std::vector<std::string> recalled_cells_;
  digits source_digits_{};
  digits target_digits_{};
};

}  // namespace vespid::detail
