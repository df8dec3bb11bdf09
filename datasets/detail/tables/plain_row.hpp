// The fast path for the usual row: numbers and simple names, with one separator between them.
// Whatever it does not take goes to record_parser, which would read these rows the same.
#pragma once

#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <string_view>

#include <vespid/datasets/detail/labels/label_text.hpp>
#include <vespid/datasets/detail/tables/record_parser.hpp>

namespace vespid::detail {

struct plain_record : record {
  std::uint64_t source_value = 0;
  std::uint64_t target_value = 0;
};

class plain_row {
 public:
  static bool suits(const record_layout& layout) {
    return !layout.bipartite && !layout.decimal_commas && !layout.times.has_dates() &&
           layout.kept.empty() && layout.dict_keys.empty() &&
           (layout.is_stream || !layout.can_erase()) &&
           std::string_view(" \t,;|").find(layout.separator) != std::string_view::npos;
  }

  /// Takes the next line if it is plain, and says whether it was.
  static bool take(lines& in, const record_layout& layout, plain_record& found) {
    plain_row cells(in.rest(), layout.separator);
    if (!(layout.is_stream ? cells.update(layout, found) : cells.columns(layout, found))) {
      return false;
    }
    const std::string_view line(in.rest().data(), cells.at_);
    const bool may_be_special = line[0] == '#' || line[0] == '%' || line[0] == byte_order_mark[0];
    return !may_be_special && line != layout.header && in.skip_line(line.size());
  }

 private:
  plain_row(std::string_view text, char separator)
      : at_(text.data()), end_(text.data() + text.size()), separator_(separator) {}

  bool columns(const record_layout& layout, plain_record& found) {
    for (std::size_t i = 0; i < layout.columns.size(); ++i) {
      if (i > 0 && !separator()) return false;
      const column_role role = layout.columns[i];
      if (role == column_role::source) {
        if (!label(found.source, found.source_value)) return false;
      } else if (role == column_role::target) {
        if (!label(found.target, found.target_value)) return false;
      } else if (role == column_role::weight) {
        if (!number(found.weight.emplace())) return false;
      } else if (role == column_role::time) {
        if (!time(found.time)) return false;
      } else if (!unread(i == layout.direction_column, layout.directed)) {
        return false;
      }
    }
    return true;
  }

  // A cell without a role may be empty.
  bool unread(bool is_direction, bool directed) {
    const bool is_empty =
        separator_ != blanks && at_ != end_ && (*at_ == separator_ || *at_ == '\n');
    std::string_view text;
    if (!is_empty && !name(text)) return false;
    return !is_direction || is_word(text, directed ? "directed" : "undirected");
  }

  bool update(const record_layout& layout, plain_record& found) {
    const char sign = at_ == end_ ? '\0' : *at_++;
    const bool inserts = sign == '+' || (sign == '1' && layout.allows_bits);
    if (!inserts && sign != '-' && (sign != '0' || !layout.allows_bits)) return false;
    found.kind = inserts ? update_kind::insert : update_kind::erase;
    found.weight.reset();
    if (!separator() || !label(found.source, found.source_value) || !separator() ||
        !label(found.target, found.target_value)) {
      return false;
    }
    if (!inserts || !separator()) return true;
    double weight = 0;
    if (!number(weight)) return false;
    if (!layout.unweighted) found.weight = weight;
    return true;
  }

  bool separator() {
    const bool found =
        at_ != end_ && (*at_ == separator_ || (*at_ == '\t' && separator_ == blanks));
    at_ += found ? 1 : 0;
    return found;
  }

  [[nodiscard]] std::string_view rest() const { return {at_, end_}; }

  // The value is as natural_value gives it.
  bool label(std::string_view& text, std::uint64_t& value) {
    const digit_run run = leading_digits(rest());
    const char* const stop = at_ + run.length;
    if (is_natural(run, rest()) && stop != end_ && (*stop == separator_ || is_control(*stop))) {
      text = {std::exchange(at_, stop), stop};
      value = run.value;
      return true;
    }
    if (!name(text)) return false;
    value = natural_value(text);
    return true;
  }

  // A cell whose text is its label: it has no padding, no doubled quote and no mark of a formula.
  bool name(std::string_view& text) {
    if (rest().starts_with('"')) {
      ++at_;
      text = up_to('"');
      return !text.empty() && text[0] != '\'' && *at_++ == '"';
    }
    const std::string_view from = rest();
    text = up_to(separator_);
    const bool may_be_date = separator_ == blanks && has_time_of_day_after(from, text.size());
    return !text.empty() && text.front() != ' ' && text.back() != ' ' && !may_be_date;
  }

  // Takes all before `mark` or a control character. Empty if neither is near.
  std::string_view up_to(char mark) {
    const std::string_view text = rest().substr(0, longest_label);
    const auto bytes_below = [](std::uint64_t word, unsigned bound) {
      return (word - (bound * each_byte)) & ~word & (0x80 * each_byte);  // Exact up to the first.
    };
    for (std::size_t at = 0; at + 8 <= text.size(); at += 8) {
      const std::uint64_t word = word_at(&text[at]);
      const std::uint64_t stops =
          bytes_below(word, ' ') | bytes_below(word ^ (mark * each_byte), 1);
      if (stops == 0) continue;
      at_ += at + (std::countr_zero(stops) / 8);
      return {text.data(), at_};
    }
    return {};
  }

  static bool is_control(char c) { return static_cast<unsigned char>(c) < ' '; }

  bool number(double& value) {
    const char* const start = at_;
    const digit_run run = leading_digits(rest());
    if (is_natural(run, rest()) && !rest().substr(run.length).starts_with('.')) {
      at_ += run.length;
      value = static_cast<double>(static_cast<std::int64_t>(run.value));
      return true;
    }
    const auto [stop, problem] = std::from_chars(start, end_, value);
    at_ = stop;
    return problem == std::errc{} && std::isfinite(value);
  }

  bool time(row_time& value) {
    const digit_run run = leading_digits(rest());
    if (run.length > 0 && run.length <= 19 && !rest().substr(run.length).starts_with('.')) {
      at_ += run.length;
      value = {.ticks = static_cast<exact_time>(run.value),
               .rounded = static_cast<double>(run.value)};
      return true;
    }
    const char* const start = at_;
    if (!number(value.rounded) || at_ - start > longest_plain_real) return false;
    value.ticks = value.rounded;
    return std::abs(value.rounded) < 0x1p53;
  }

  const char* at_;
  const char* end_;
  char separator_;
};

}  // namespace vespid::detail
