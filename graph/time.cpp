#include <vespid/graph/time.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include <vespid/parallel/error.hpp>

namespace vespid {
namespace {

// Both tables are in the order of time_unit.
constexpr auto unit_names = std::to_array<std::string_view>({"d", "h", "m", "s", "ms", "us", "ns"});
constexpr auto unit_lengths = std::to_array<std::int64_t>(
    {86'400'000'000'000, 3'600'000'000'000, 60'000'000'000, 1'000'000'000, 1'000'000, 1'000, 1});

std::optional<time_unit> find_unit(std::string_view name) {
  const auto* found = std::ranges::find(unit_names, name);
  if (found == unit_names.end()) return std::nullopt;
  return static_cast<time_unit>(found - unit_names.begin());
}

}  // namespace

std::int64_t nanoseconds_in(time_unit unit) {
  return unit_lengths.at(static_cast<std::size_t>(unit));
}

std::string_view unit_name(time_unit unit) { return unit_names.at(static_cast<std::size_t>(unit)); }

time_unit unit_named(std::string_view name) {
  if (const auto unit = find_unit(name)) return *unit;
  throw invalid_input(fmt::format("'{}' is not a unit of time; the units are {}", name,
                                  fmt::join(unit_names, ", ")));
}

// Each unit is a whole number of every shorter one, so one multiplication or division converts it.
exact_time in_unit(exact_time count, time_unit from, time_unit to) {
  const std::int64_t old_length = nanoseconds_in(from);
  const std::int64_t new_length = nanoseconds_in(to);
  const std::int64_t ratio = std::max(old_length, new_length) / std::min(old_length, new_length);
  if (old_length <= new_length) return count / ratio;
  // A decimal such as 0.1 has been rounded to binary, and yet 0.1 s is a whole number of ms.
  const exact_time product = count * ratio;
  const exact_time whole = std::round(product);
  const bool was_whole = static_cast<double>(whole / ratio) == static_cast<double>(count);
  return was_whole ? whole : product;
}

std::optional<time_length> time_length::parse(std::string_view text) {
  const std::string_view digits = text.substr(0, text.find_last_of("0123456789.") + 1);
  const std::string_view suffix = text.substr(digits.size());
  const auto read = [digits](auto& number) {
    const char* const end = std::to_address(digits.end());
    const auto [stop, problem] = std::from_chars(std::to_address(digits.begin()), end, number);
    return problem == std::errc{} && stop == end;
  };
  std::uint64_t whole = 0;
  double real = 0;
  const bool is_whole = read(whole);
  if (!is_whole && !read(real)) return std::nullopt;
  const exact_time count = is_whole ? static_cast<exact_time>(whole) : real;
  if (suffix.empty()) return time_length(count);
  if (suffix == "w") return time_length(7 * count, time_unit::d);
  const std::optional<time_unit> unit = find_unit(suffix);
  return unit ? std::optional(time_length(count, *unit)) : std::nullopt;
}

std::string time_text(exact_time time) {
  if (time != std::floor(time) || std::abs(time) >= 0x1p63) {
    return fmt::format("{}", static_cast<double>(time));
  }
  return std::to_string(static_cast<std::int64_t>(time));
}

}  // namespace vespid
