// A value of the user's own on every edge: its name and its type.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <vespid/graph/time.hpp>

namespace vespid {

/// Files hold these numbers, so new types go at the end.
enum class column_type : std::uint8_t {
  untyped,  ///< Any 4 or 8 bytes, such as a struct.
  int32,
  int64,
  uint32,
  uint64,
  float32,
  float64,
  date,      ///< An int64 count of the column's unit since 1970 in UTC, or no_date.
  category,  ///< A uint32 code: 0 for no text, and k for the column's categories[k - 1].
};

inline constexpr std::int64_t no_date = std::numeric_limits<std::int64_t>::min();

/// The column of this name holds the edges' times.
inline constexpr std::string_view time_column = "time";

/// A graph has at most this many columns.
inline constexpr std::size_t max_columns = 7;

struct column_spec {
  std::string name;
  /// The bytes of a value: 4 or 8. A typed column takes its type's width instead.
  std::size_t width = 4;
  /// An untyped column takes the type of the first values given.
  column_type type = column_type::untyped;
  /// The unit of a date, from seconds to nanoseconds; or of numbers that stand for times.
  std::optional<time_unit> unit;
  std::string zone;  ///< The time zone in which to show dates, such as "Europe/Paris", if any.
  std::vector<std::string> categories;

  friend bool operator==(const column_spec&, const column_spec&) = default;
};

/// The type of a column that holds values of T.
template <class T>
inline constexpr column_type column_type_of = [] {
  using enum column_type;
  if (!std::is_arithmetic_v<T> || (sizeof(T) != 4 && sizeof(T) != 8)) return untyped;
  if (std::is_floating_point_v<T>) return sizeof(T) == 4 ? float32 : float64;
  if (std::is_signed_v<T>) return sizeof(T) == 4 ? int32 : int64;
  return sizeof(T) == 4 ? uint32 : uint64;
}();

/// The bytes of one value of the column.
std::size_t width_of(const column_spec& column);
/// The type's name, spelled as its enumerator is.
std::string_view type_name(column_type type);
/// Throws invalid_input, listing the types, if none has this name.
column_type type_named(std::string_view name);

}  // namespace vespid
