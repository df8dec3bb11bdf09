#include <vespid/graph/column.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include <vespid/parallel/error.hpp>

namespace vespid {
namespace {

// The names are in the order of column_type.
constexpr auto type_names = std::to_array<std::string_view>(
    {"untyped", "int32", "int64", "uint32", "uint64", "float32", "float64", "date", "category"});

}  // namespace

std::size_t width_of(const column_spec& column) {
  using enum column_type;
  const column_type type = column.type;
  if (type == untyped) return column.width;
  return type == int32 || type == uint32 || type == float32 || type == category ? 4 : 8;
}

std::string_view type_name(column_type type) {
  return type_names.at(static_cast<std::size_t>(type));
}

column_type type_named(std::string_view name) {
  const auto* found = std::ranges::find(type_names, name);
  if (found != type_names.end()) return static_cast<column_type>(found - type_names.begin());
  throw invalid_input(fmt::format("'{}' is not a column's type; the types are {}", name,
                                  fmt::join(type_names.begin() + 1, type_names.end(), ", ")));
}

}  // namespace vespid
