// What the opening of an edge list or an update stream says about its rows.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <vespid/datasets/detail/columns/times.hpp>
#include <vespid/datasets/detail/tables/column_names.hpp>
#include <vespid/datasets/detail/text/text_file.hpp>

namespace vespid::detail {

struct kept_column {
  std::string name;
  std::size_t column = 0;
};

struct record_layout {
  char separator = blanks;
  bool directed = false;
  bool unweighted = false;
  bool bipartite = false;
  /// What the format says of rows that repeat a pair, if anything.
  std::optional<on_duplicate> duplicates;
  std::string header;  ///< Rows like it are passed over, since files get joined end to end.
  /// Whether the first rows' ids are all whole numbers, written as 2 or as 2.0.
  bool has_whole_ids = true;

  // For an update stream.
  bool is_stream = false;
  bool allows_bits = false;            ///< Whether 1 and 0 stand for + and -.
  bool erasures_have_weights = false;  ///< They may, under a header that names one.
  vertex_id declared_vertices = 0;     ///< Those from 0 up to this exist from the start.

  // For an edge list.
  column_roles columns;
  std::vector<kept_column> kept;
  std::optional<std::size_t> direction_column;  ///< Gephi's Type, which every row must agree on.
  /// If rows end in NetworkX's dicts: the key that stands for each column.
  std::vector<std::string> dict_keys;
  std::size_t width = 0;          ///< Of the header, or else of the first row.
  std::size_t least_columns = 0;  ///< How many cells a row must have.
  bool allows_more_columns = false;
  bool has_unread_columns = false;
  bool decimal_commas = false;
  bool negative_weight_erases = false;
  time_syntax times;
  bool marked_rows_are_data = false;    ///< Whether a row such as #gpu,#ml is an edge.
  std::uint64_t last_opening_line = 0;  ///< Of the comments above the first row.

  // What the rest of the file may yet contradict.
  std::optional<std::uint64_t> stated_records;  ///< As a comment has it.
  std::optional<std::uint64_t> second_number;   ///< Of a first row that may really be `n m`.
  std::vector<std::string> guessed_end_names;   ///< Of a header that may really be an edge.
  bool takes_marks_for_comments_among_numbers = false;

  [[nodiscard]] bool has(column_role role) const { return column_of(role, columns).has_value(); }
  [[nodiscard]] bool can_erase() const {
    return is_stream || negative_weight_erases || has(column_role::sign);
  }
};

// Both leave the file at its first record. `unnamed` gives the roles of columns without a header.
record_layout find_table_layout(text_file& file, const read_options& options,
                                column_roles unnamed = {});
record_layout find_stream_layout(text_file& file, const read_options& options);

/// As the opening comments say, or else as the options would have a file that says nothing.
bool says_directed(lines head, const read_options& options);

/// A line's first cell, before its separator is known.
inline std::string_view first_cell(const fields& line) {
  const std::string_view text = line.rest().substr(line.rest().starts_with('"') ? 1 : 0);
  return text.substr(0, text.find_first_of(line.rest().starts_with('"') ? "\"" : " \t,;|"));
}
inline bool is_sign(std::string_view cell) { return cell == "+" || cell == "-"; }
/// People also type "+1 2".
inline bool starts_with_sign(std::string_view cell) { return is_sign(cell.substr(0, 1)); }
inline bool is_inserting_word(std::string_view cell) { return is_one_of(cell, "add insert"); }
inline bool is_erasing_word(std::string_view cell) { return is_one_of(cell, "delete remove"); }

}  // namespace vespid::detail
