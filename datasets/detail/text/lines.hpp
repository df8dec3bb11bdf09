// Some whole lines of a text file, and errors that say where they arose.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <vespid/datasets/detail/text/fields.hpp>
#include <vespid/datasets/detail/text/row.hpp>
#include <vespid/parallel/compose.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid::detail {

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

/// What all lines of one file share.
struct text_origin {
  std::string name;
  message advice;  ///< Ends every error: what to try if the format was guessed wrongly.
  char line_end = '\n';

  /// Line 0 stands for the whole file.
  [[nodiscard]] message describe(std::uint64_t line, const message& said) const;
};

std::uint64_t count_line_ends(std::string_view text, char line_end);

/// A cursor: a copy reads the same lines again. The last line needs no end.
class lines {
 public:
  lines(std::string_view text, std::uint64_t lines_before, const text_origin& origin)
      : rest_(text), origin_(&origin), line_(lines_before), passed_(lines_before) {}

  [[nodiscard]] std::string_view rest() const { return rest_; }
  /// Where the last line or row began, from 1.
  [[nodiscard]] std::uint64_t line_number() const { return line_; }
  [[nodiscard]] std::uint64_t lines_passed() const { return passed_; }

  std::optional<fields> next() {
    if (rest_.empty()) return std::nullopt;
    return fields(take(rest_.find(origin_->line_end)));
  }

  /// Passes over blank lines.
  std::optional<fields> next_filled() {
    std::optional<fields> line = next();
    while (line && line->empty()) line = next();
    return line;
  }

  /// Passes over blank lines and comments.
  std::optional<fields> next_data() {
    std::optional<fields> line = next();
    while (line && (line->empty() || line->is_comment())) line = next();
    return line;
  }

  /// Passes over empty rows, and those that start as a comment does unless is_data(row). Inside
  /// quotes a row goes on over line ends.
  template <class IsData>
  std::optional<row> next_row(char separator, IsData is_data) {
    if (!has_quotes_) has_quotes_ = rest_.find('"') != std::string_view::npos;
    const bool has_quotes = *has_quotes_;
    while (!rest_.empty()) {
      const char end = origin_->line_end;
      const std::string_view from = rest_;
      const auto text = take(has_quotes ? find_row_end(rest_, separator, end) : rest_.find(end));
      const std::uint64_t breaks = has_quotes ? count_line_ends(text, end) : 0;
      const row found(text, separator);
      if (fields(text).is_comment() && !is_data(found)) {
        if (breaks > 0) rest_ = from.substr(from.find(end) + 1);
        continue;
      }
      passed_ += breaks;
      if (!found.empty()) return found;
    }
    return std::nullopt;
  }
  std::optional<row> next_row(char separator) {
    return next_row(separator, [](const row&) { return false; });
  }

  /// Passes the next line if it is just `length` bytes long, and says whether it was.
  bool skip_line(std::size_t length) {
    if (rest_.substr(length).starts_with("\r\n")) ++length;
    if (length == rest_.size() || rest_[length] != origin_->line_end) return false;
    rest_.remove_prefix(length + 1);
    line_ = ++passed_;
    return true;
  }

  /// Throws invalid_input about the last line.
  template <class... Values>
  [[noreturn]] void fail(message_pattern<Values...> cause, const Values&... values) const {
    throw invalid_input(origin_->describe(line_, compose(cause, values...)) + origin_->advice);
  }

 private:
  std::string_view take(std::size_t length) {
    std::string_view line = rest_.substr(0, length);
    rest_.remove_prefix(std::min(line.size() + 1, rest_.size()));
    line_ = ++passed_;
    while (line.ends_with('\r') || line.ends_with('\n')) line.remove_suffix(1);
    // On any line, since files get joined end to end.
    if (line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
    return line;
  }

  std::string_view rest_;
  const text_origin* origin_;
  std::uint64_t line_;
  std::uint64_t passed_;
  std::optional<bool> has_quotes_;
};

}  // namespace vespid::detail
