// A row of a table, quoted as in RFC 4180, with any separator; and how a label is written in one.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <vespid/datasets/detail/text/fields.hpp>

namespace vespid::detail {

inline constexpr std::size_t npos = std::string_view::npos;

/// As a separator: any run of spaces and tabs.
inline constexpr char blanks = ' ';

struct cell {
  std::string_view text;  ///< Without the blanks or quotes around it; quotes inside are doubled.
  bool quoted = false;
};

/// Whether the first `length` bytes may be a date, as in "2024-02-29 12:30" or "2/29/2024 9:15".
inline bool has_time_of_day_after(std::string_view text, std::size_t length) {
  const bool has_colon = length >= 8 && length <= 10 && text.size() > length + 3 &&
                         text[length] == ' ' &&
                         (text[length + 2] == ':' || text[length + 3] == ':');
  const auto is_mark = [](char c) { return c == '-' || c == '/' || c == '.'; };
  return has_colon && is_digit(text[0]) && is_digit(text[length + 1]) &&
         std::ranges::count_if(text.substr(0, length), is_mark) == 2;
}

class row {
 public:
  row(std::string_view text, char separator) : text_(text), rest_(text), separator_(separator) {
    skip_padding();
  }

  [[nodiscard]] std::string_view text() const { return text_; }
  /// Whether only empty cells remain, as spreadsheets leave them.
  [[nodiscard]] bool empty() const {
    if (rest_.empty()) return true;
    return (rest_.front() == separator_ || rest_.front() == '"') && all_cells_are_empty();
  }
  /// Whether a quote was left open, or had text after it. The row ends there.
  [[nodiscard]] bool malformed() const { return malformed_; }

  /// Whether it is a row of a table of this width, give or take empty cells at its end.
  [[nodiscard]] bool fits(std::size_t width) const;
  /// For a row that starts with a comment's mark: whether no blank follows that, as in #gpu.
  [[nodiscard]] bool may_be_data() const {
    const std::string_view line = trim(text_);
    return line.size() > 1 && !is_blank(line[1]);
  }
  /// Whether another cell follows, even an empty one.
  [[nodiscard]] bool has_next() const { return !rest_.empty() || after_separator_; }

  /// Empty after the last.
  cell next() {
    if (rest_.starts_with('"')) return next_quoted();
    const std::size_t length =
        separator_ == blanks ? word_length() : std::min(rest_.find(separator_), rest_.size());
    const cell found{.text = trim(rest_.substr(0, length))};
    pass(length);
    return found;
  }

  /// Takes the next only if it is just a label with a natural_value, and then sets both.
  bool next_natural(std::string_view& text, std::uint64_t& value) {
    const digit_run run = leading_digits(rest_);
    const bool is_whole = run.length == rest_.size() || separates(rest_[run.length]);
    if (!is_whole || !is_natural(run, rest_) || is_digit(separator_)) return false;
    text = rest_.substr(0, run.length);
    value = run.value;
    pass(run.length);
    return true;
  }

 private:
  [[nodiscard]] bool separates(char c) const {
    return c == separator_ || (c == '\t' && separator_ == blanks);
  }
  void skip_padding() {
    const char kept = separator_ == '\t' ? '\t' : '\0';
    while (!rest_.empty() && is_blank(rest_.front()) && rest_.front() != kept) {
      rest_.remove_prefix(1);
    }
  }
  // Passes a cell of this length, and the separator after it.
  void pass(std::size_t length) {
    after_separator_ = length < rest_.size() && separator_ != blanks;
    rest_.remove_prefix(length < rest_.size() ? length + 1 : length);
    skip_padding();
  }

  [[nodiscard]] std::size_t word_length() const {
    std::size_t length = 0;
    while (length < rest_.size() && !is_blank(rest_[length])) ++length;
    return has_time_of_day_after(rest_, length) ? with_time_of_day(length) : length;
  }

  cell next_quoted();
  [[nodiscard]] bool all_cells_are_empty() const;
  [[nodiscard]] std::size_t with_time_of_day(std::size_t length) const;

  std::string_view text_;
  std::string_view rest_;
  char separator_;
  bool malformed_ = false;
  bool after_separator_ = false;
};

/// Where the first row of `text` ends: at the first line end outside quotes, else npos.
std::size_t find_row_end(std::string_view text, char separator, char line_end);

/// The cell that stands for `label` under any separator. Where a spreadsheet would take the label
/// for a formula, it is marked as text with a leading apostrophe.
std::string cell_for(std::string label);
/// The inverse, from the text of a quoted cell.
void append_unquoted(std::string_view text, std::string& label);

}  // namespace vespid::detail
