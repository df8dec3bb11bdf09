#include <vespid/datasets/detail/text/row.hpp>

#include <algorithm>

#include <vespid/datasets/detail/labels/label_text.hpp>
#include <vespid/datasets/detail/limits.hpp>

namespace vespid::detail {
namespace {

std::size_t find_closing_quote(std::string_view text, std::size_t opening) {
  text = text.substr(0, opening + longest_quoted_field + 2);
  std::size_t at = text.find('"', opening + 1);
  while (at != npos && text.substr(at + 1).starts_with('"')) at = text.find('"', at + 2);
  return at;
}

// Elsewhere a quote is a letter like any other, as in 3.5" disk.
bool starts_cell(std::string_view text, std::size_t at, char separator) {
  if (separator == blanks) return at == 0 || is_blank(text[at - 1]);
  while (at > 0 && text[at - 1] != separator && is_blank(text[at - 1])) --at;
  return at == 0 || text[at - 1] == separator;
}

// Apostrophes are passed over, so that a label which has one of its own still comes back whole.
bool looks_like_formula(std::string_view text) {
  const std::size_t first = text.find_first_not_of("' ");
  return first != npos && std::string_view("=+-@\t\r\n").find(text[first]) != npos;
}

// Without quotes, these labels would be misread as a DIMACS line, our own header, the head of an
// adjacency list.
bool is_keyword(std::string_view label) {
  return is_one_of(label, "c p source") || label.ends_with(':');
}

bool is_plain(char c) {
  const bool is_control = static_cast<unsigned char>(c) <= ' ';
  return !is_control && std::string_view("\"',;|#%").find(c) == npos;
}

}  // namespace

cell row::next_quoted() {
  const std::size_t closing = find_closing_quote(rest_, 0);
  const cell found{.text = rest_.substr(1, closing - 1), .quoted = true};
  std::size_t end = closing + 1;
  while (end < rest_.size() && !separates(rest_[end]) && is_blank(rest_[end])) ++end;
  if (closing == npos || (end < rest_.size() && !separates(rest_[end]))) {
    malformed_ = true;
    end = rest_.size();
  }
  pass(end);
  return found;
}

bool row::all_cells_are_empty() const {
  row left = *this;
  while (!left.rest_.empty()) {
    if (!left.next().text.empty() || left.malformed_) return false;
  }
  return true;
}

bool row::fits(std::size_t width) const {
  row left = *this;
  for (std::size_t taken = 0; taken < width; ++taken) {
    if (!left.has_next()) return false;
    left.next();
  }
  return left.empty();
}

// Between blanks, "2024-02-29 12:30" is still one cell.
std::size_t row::with_time_of_day(std::size_t length) const {
  return std::min(rest_.find_first_of(" \t", length + 1), rest_.size());
}

std::size_t find_row_end(std::string_view text, char separator, char line_end) {
  std::size_t end = text.find(line_end);
  // A quote in a comment opens nothing.
  if (const std::string_view line = text.substr(0, end);
      fields(line).is_comment() && (separator == blanks || !row(line, separator).may_be_data())) {
    return end;
  }
  for (std::size_t at = 0; (at = text.substr(0, end).find('"', at)) != npos; ++at) {
    if (!starts_cell(text, at, separator)) continue;
    const std::size_t closing = find_closing_quote(text, at);
    if (closing == npos) return text.size() - at > longest_quoted_field ? end : npos;
    at = closing;
    if (end < at) end = text.find(line_end, at);
  }
  return end;
}

std::string cell_for(std::string label) {
  if (is_integer(label)) return label;
  const bool needs_mark = looks_like_formula(label);
  const bool is_ordinary = std::ranges::all_of(label, is_plain) && !is_keyword(label);
  if (!needs_mark && is_ordinary && !label.starts_with("\xEF\xBB\xBF")) return label;
  std::string quoted(needs_mark ? "\"'" : "\"");
  for (const char c : label) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

void append_unquoted(std::string_view text, std::string& label) {
  if (text.starts_with('\'') && looks_like_formula(text)) text.remove_prefix(1);
  for (std::size_t i = 0; i < text.size(); i += text[i] == '"' ? 2 : 1) label += text[i];
}

}  // namespace vespid::detail
