// Which labels are numbers, and the order of labels.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>

namespace vespid::detail {

/// Whether `label` is a whole number, of any size, in its shortest form.
inline bool is_integer(std::string_view label) {
  if (label == "0") return true;
  if (label.starts_with('-')) label.remove_prefix(1);
  return !label.empty() && label.front() != '0' &&
         std::ranges::all_of(label, [](char c) { return c >= '0' && c <= '9'; });
}

inline constexpr std::uint64_t not_natural = ~std::uint64_t{0};

/// The value of an integer label that is not negative and has at most 18 digits, else not_natural.
inline std::uint64_t natural_value(std::string_view label) {
  if (label.empty() || label.size() > 18 || (label[0] == '0' && label.size() > 1)) {
    return not_natural;
  }
  std::uint64_t value = 0;
  for (const char c : label) {
    const auto digit = static_cast<unsigned char>(c - '0');
    if (digit > 9) return not_natural;
    value = (value * 10) + digit;
  }
  return value;
}

/// The whole number that `label` stands for, as 2 or as 2.0, if a double holds that exactly.
inline std::optional<std::string_view> as_whole_id(std::string_view label) {
  constexpr std::uint64_t exact_doubles = std::uint64_t{1} << 53;
  if (label.ends_with(".0")) label.remove_suffix(2);
  const bool is_whole = is_integer(label) &&
                        natural_value(label.substr(label.starts_with('-') ? 1 : 0)) < exact_doubles;
  return is_whole ? std::optional(label) : std::nullopt;
}

/// By value among labels that are all integers, else by bytes.
inline bool label_precedes(std::string_view a, std::string_view b, bool all_integers) {
  if (!all_integers) return a < b;
  const bool negative = a.starts_with('-');
  if (negative != b.starts_with('-')) return negative;
  if (negative) std::swap(a, b);
  return a.size() != b.size() ? a.size() < b.size() : a < b;
}

}  // namespace vespid::detail
