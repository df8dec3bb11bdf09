// The words and numbers in a line of text.
#pragma once

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

namespace vespid::detail {

inline bool is_blank(char c) { return c == ' ' || c == '\t'; }
inline bool is_digit(char c) { return c >= '0' && c <= '9'; }

inline bool is_ascii(char c) { return static_cast<unsigned char>(c) < 128; }
inline bool is_capital(char c) { return c >= 'A' && c <= 'Z'; }
inline char lower_case(char c) { return is_capital(c) ? static_cast<char>(c - 'A' + 'a') : c; }
inline bool is_letter(char c) { return lower_case(c) >= 'a' && lower_case(c) <= 'z'; }

inline std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = lower_case(c);
  return lower;
}

inline std::string_view trim(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

/// Eight letters at once, the first in the lowest byte.
inline std::uint64_t word_at(const char* text) {
  static_assert(std::endian::native == std::endian::little);
  std::uint64_t word = 0;
  std::memcpy(&word, text, sizeof(word));
  return word;
}
inline constexpr std::uint64_t each_byte = 0x0101'0101'0101'0101;

struct digit_run {
  std::uint64_t value = 0;  ///< Wraps around past 19 digits.
  std::size_t length = 0;
};

/// The digits that `text` starts with. The first eight take no branch that depends on their number.
inline digit_run leading_digits(std::string_view text) {
  digit_run run;
  if (text.size() >= 8 && is_digit(text[0])) {
    std::uint64_t digits = word_at(text.data()) ^ ('0' * each_byte);
    const std::uint64_t past_nine = (digits | (digits + (0x76 * each_byte))) & (0x80 * each_byte);
    run.length = std::countr_zero(past_nine) / 8;
    digits <<= 64 - (8 * run.length);
    digits = ((digits * 10) + (digits >> 8)) & 0x00FF'00FF'00FF'00FF;
    digits = ((digits * 100) + (digits >> 16)) & 0x0000'FFFF'0000'FFFF;
    run.value = ((digits * 10'000) + (digits >> 32)) & 0xFFFF'FFFF;
    if (run.length < 8) return run;
  }
  for (; run.length < text.size() && is_digit(text[run.length]); ++run.length) {
    run.value = (run.value * 10) + (text[run.length] - '0');
  }
  return run;
}

/// Whether the run that `text` starts with is a label with a natural_value.
inline bool is_natural(digit_run run, std::string_view text) {
  return run.length == 1 || (run.length > 1 && run.length <= 18 && text[0] != '0');
}

/// Hands out a line's fields, which spaces and tabs separate.
class fields {
 public:
  explicit fields(std::string_view line) : rest_(line) { skip_blanks(); }

  [[nodiscard]] bool empty() const { return rest_.empty(); }
  [[nodiscard]] bool is_comment() const { return rest_.starts_with('#') || rest_.starts_with('%'); }
  [[nodiscard]] std::string_view rest() const { return rest_; }

  /// Empty after the last.
  std::string_view next() {
    std::size_t length = 0;
    while (length < rest_.size() && !is_blank(rest_[length])) ++length;
    const std::string_view field = rest_.substr(0, length);
    rest_.remove_prefix(length);
    skip_blanks();
    return field;
  }

  /// Takes the next only if it is all digits, and its value from 1 to `most`. Else 0.
  std::uint64_t next_ordinal(std::uint64_t most) {
    const digit_run run = leading_digits(rest_);
    const bool is_whole = run.length == rest_.size() || is_blank(rest_[run.length]);
    if (!is_whole || !is_natural(run, rest_) || run.value == 0 || run.value > most) return 0;
    rest_.remove_prefix(run.length);
    skip_blanks();
    return run.value;
  }

  /// How many remain.
  [[nodiscard]] std::size_t count() const {
    std::size_t found = 0;
    for (fields left = *this; !left.empty(); left.next()) ++found;
    return found;
  }

 private:
  void skip_blanks() {
    while (!rest_.empty() && is_blank(rest_.front())) rest_.remove_prefix(1);
  }

  std::string_view rest_;
};

/// Nothing unless all of `text` is a number that T can hold.
template <class T>
std::optional<T> parse_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  T value{};
  const char* const begin = text.data();
  const char* const end = begin + text.size();
  const auto [stop, problem] = std::from_chars(begin, end, value);
  if (problem != std::errc{} || stop != end) return std::nullopt;
  return value;
}

inline bool is_number(std::string_view text) { return parse_number<double>(text).has_value(); }

/// Whether `text`, in any letter case, is the lower-case `word`.
inline bool is_word(std::string_view text, std::string_view word) {
  return std::ranges::equal(text, word, {}, [](char given) { return lower_case(given); });
}

/// The same for a list of words with blanks between.
inline bool is_one_of(std::string_view text, std::string_view words) {
  for (fields choices(words); !choices.empty();) {
    if (is_word(text, choices.next())) return true;
  }
  return false;
}

/// For a message: short, and with every byte visible.
inline std::string quote(std::string_view text) {
  constexpr std::size_t longest = 40;
  constexpr std::string_view hex = "0123456789abcdef";
  std::string shown = "'";
  for (const char c : text.substr(0, longest)) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte >= ' ' && byte <= '~') {
      shown += c;
    } else if (c == '\t' || c == '\n') {
      shown += c == '\t' ? "\\t" : "\\n";
    } else {
      shown += {'\\', 'x', hex[byte / 16], hex[byte % 16]};
    }
  }
  return shown + (text.size() > longest ? "...'" : "'");
}

}  // namespace vespid::detail
