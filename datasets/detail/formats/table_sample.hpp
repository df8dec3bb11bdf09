// The first rows of an edge list, and what can be told from their look alone: the separator, and
// where titles and the header end.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include <vespid/datasets/detail/text/text_file.hpp>
#include <vespid/datasets/read_options.hpp>

namespace vespid::detail {

/// Above a header, or above the first record.
inline constexpr std::size_t most_titles = 20;

struct sampled_row {
  std::string_view text;
  std::vector<std::string_view> cells;  ///< Up to the last that is not empty; none if malformed.
  lines after;

  [[nodiscard]] std::vector<column_role> roles() const;
  [[nodiscard]] bool names_both_ends() const;
  [[nodiscard]] bool starts_with_two_numbers() const;
  [[nodiscard]] bool has_sign_at(std::size_t column) const;
};

struct table_sample {
  char separator = blanks;
  std::optional<char> rival;  ///< Another separator that would fit as well.
  std::vector<sampled_row> titles;
  std::optional<sampled_row> header;
  std::vector<sampled_row> rows;
  lines start;  ///< At the first of `rows`.
};

/// A row with a sign in `sign_column` is a record, whatever its other cells look like.
table_sample sample_table(lines head, std::optional<char> separator,
                          std::optional<std::size_t> sign_column = {});
/// Gives a notice of each thing in the sample that is a guess.
void note_guesses(text_file& file, const table_sample& table);

/// The last of the opening comments that reads as a header, such as `# source target weight`.
std::optional<sampled_row> header_in_comments(lines head, char separator);

}  // namespace vespid::detail
