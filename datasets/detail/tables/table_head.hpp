// The first rows of a table, and what their look alone tells: the separator, and which of them are
// titles and the header.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <vespid/datasets/detail/text/text_file.hpp>
#include <vespid/datasets/read_options.hpp>

namespace vespid::detail {

/// How many title rows may stand above the header, or above the first record.
inline constexpr std::size_t most_titles = 20;
/// So many rows decide how a table is read.
inline constexpr std::size_t deciding_rows = 2000;

/// No header has such a cell: a number, a date, or digits and marks alone, as in $1,200.
bool is_value(std::string_view cell);

struct sampled_row {
  sampled_row(row text, const lines& rest);

  row whole;
  std::vector<std::string_view> cells;  ///< Up to the last that is not empty; none if malformed.
  lines after;

  /// Empty past the last.
  [[nodiscard]] std::string_view operator[](std::size_t column) const {
    return column < cells.size() ? cells[column] : std::string_view();
  }
  [[nodiscard]] bool starts_with_two_values() const;
};

using row_span = std::span<const sampled_row>;

struct table_head {
  char separator = blanks;
  std::optional<char> rival;  ///< Another separator that would fit as well.
  bool has_dicts = false;     ///< Whether each row is two ends and NetworkX's dict.
  std::vector<sampled_row> titles;
  std::optional<sampled_row> header;
  bool header_is_guess = false;  ///< If so, the row could have been an edge.
  /// The header's, or two for the ends and then the dicts' keys. Empty if there are neither.
  std::vector<std::string> names;
  std::size_t width = 0;
  std::vector<sampled_row> rows;  ///< Those below the header that start with no comment mark.
  std::vector<sampled_row> marked_rows;  ///< Start with a comment mark, but may be data.
  lines start;                           ///< The text below the header.

  /// By its name, or else by that in any case, or else by its number from 1. Fails if none is.
  [[nodiscard]] std::size_t column_called(const std::string& name) const;

  template <class Holds>
  [[nodiscard]] bool any_cell(std::size_t column, Holds holds) const {
    return std::ranges::any_of(rows, [&](const sampled_row& next) { return holds(next[column]); });
  }
  /// False if there are no rows.
  template <class Holds>
  [[nodiscard]] bool all_cells(std::size_t column, Holds holds) const {
    return !rows.empty() && !any_cell(column, std::not_fn(holds));
  }
};

/// A row with + or - in `sign_column` is a record, whatever its other cells look like.
table_head read_table_head(lines head, const read_options& options,
                           std::optional<std::size_t> sign_column = {});
/// Names for a message.
std::string listed(std::span<const std::string> names);
/// Gives a notice of each thing in the head that is a guess.
void note_guesses(text_file& file, const table_head& table);

}  // namespace vespid::detail
