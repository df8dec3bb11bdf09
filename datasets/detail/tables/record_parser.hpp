// Reads the rows of an edge list or an update stream, one at a time, however they are written.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <vespid/datasets/detail/tables/attribute_dict.hpp>
#include <vespid/datasets/detail/tables/record_layout.hpp>

namespace vespid::detail {

struct record {
  update_kind kind = update_kind::insert;
  std::string_view source;
  std::string_view target;
  std::optional<double> weight;
  row_time time;
};

struct line_tally {
  std::uint64_t count = 0;
  std::uint64_t first_line = 0;

  void add(line_tally later) {
    if (count == 0) first_line = later.first_line;
    count += later.count;
  }
};

/// The lines that could have been edges, and were not taken for any.
struct passed_lines {
  line_tally empty_ends;
  line_tally comments;
  line_tally comments_among_numbers;  ///< Those of `comments` that would be edges among names.

  void add(const passed_lines& later);
  void note_in(text_file& file) const;
};

class record_parser {
 public:
  explicit record_parser(const record_layout& layout)
      : layout_(layout), cells_(layout.columns.size()), kept_(layout.kept.size()) {}

  /// False if the lines hold no more. The labels last until the next call.
  bool next(lines& in, record& found);
  /// The texts of the last record's kept cells.
  [[nodiscard]] const std::vector<std::string>& kept() const { return kept_; }
  /// The lines that were passed over since the last call.
  passed_lines take_passed() { return std::exchange(passed_, {}); }

 private:
  bool is_data(const lines& in, const row& marked);
  void split(const lines& in, row cells);
  void split_dict(const lines& in, const row& cells);
  bool parse_cells(const lines& in, record& found);
  void parse_update(const lines& in, row cells, record& found);
  [[noreturn]] void fail_on_width(const lines& in, const row& cells) const;

  const record_layout& layout_;
  std::vector<cell> cells_;
  std::vector<attribute> attributes_;
  std::string source_;
  std::string target_;
  std::vector<std::string> kept_;
  passed_lines passed_;
};

/// What a row with this sign does. Fails if the text is no sign.
update_kind kind_from(const lines& in, std::string_view sign);

}  // namespace vespid::detail
