#include <vespid/graph/detail/columns.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <unordered_set>

#include <vespid/parallel/error.hpp>

namespace vespid::detail {
namespace {

bool is_real(column_type type) {
  return type == column_type::float32 || type == column_type::float64;
}

void require_new_texts(const std::string& column, std::span<const std::string> old_texts,
                       std::span<const std::string> new_texts) {
  const auto refuse = [&](const std::string& text) {
    throw invalid_input(fmt::format("column '{}' would have category '{}' twice", column, text));
  };
  std::unordered_set<std::string_view> added;
  for (const std::string& text : new_texts) {
    if (!added.insert(text).second) refuse(text);
  }
  for (const std::string& text : old_texts) {
    if (added.contains(text)) refuse(text);
  }
}

void check_column(const column_spec& column) {
  const auto require = [&](bool holds, std::string_view fault) {
    if (!holds) throw invalid_input(fmt::format("column '{}' {}", column.name, fault));
  };
  const bool is_date = column.type == column_type::date;
  const bool is_category = column.type == column_type::category;
  require(column.type <= column_type::category, "has an unknown type");
  require(column.unit <= time_unit::ns, "has an unknown unit");
  require(column.width == 4 || column.width == 8,
          fmt::format("must be 4 or 8 bytes wide, not {}", column.width));
  require(!is_date || column.unit >= time_unit::s, "holds dates, whose unit is s, ms, us or ns");
  require(is_date || column.zone.empty(), "has a time zone, which only dates have");
  require(!is_category || !column.unit, "holds categories, which have no unit");
  require(is_category || column.categories.empty(), "has categories, but its type is not category");
  require_new_texts(column.name, {}, column.categories);
}

}  // namespace

std::vector<column_spec> checked_columns(std::vector<column_spec> columns) {
  if (columns.size() > max_columns) {
    throw invalid_input(
        fmt::format("a graph has at most {} columns, not {}", max_columns, columns.size()));
  }
  for (column_spec& column : columns) {
    column.width = width_of(column);
    if (column.type == column_type::date && !column.unit) column.unit = time_unit::ns;
    check_column(column);
    if (std::ranges::count(columns, column.name, &column_spec::name) > 1) {
      throw invalid_input(fmt::format("two columns are named '{}'", column.name));
    }
  }
  return columns;
}

std::size_t find_column(std::span<const column_spec> columns, std::string_view name,
                        std::optional<std::size_t> width, column_type type) {
  const auto found = std::ranges::find(columns, name, &column_spec::name);
  if (found == columns.end()) {
    throw invalid_input(fmt::format("the graph has no column named '{}'", name));
  }
  const bool are_typed = found->type != column_type::untyped && type != column_type::untyped;
  if (are_typed && is_real(found->type) != is_real(type)) {
    throw invalid_input(fmt::format("column '{}' holds values of type {}, not {}", name,
                                    type_name(found->type), type_name(type)));
  }
  if (width && found->width != *width) {
    throw invalid_input(
        fmt::format("column '{}' holds values of {} bytes, not {}", name, found->width, *width));
  }
  return found - columns.begin();
}

void adopt_types(std::span<column_spec> columns, std::span<const column_type> types) noexcept {
  for (std::size_t c = 0; c < columns.size(); ++c) {
    if (columns[c].type == column_type::untyped) columns[c].type = types[c];
  }
}

void append_categories(column_spec& column, std::span<const std::string> texts) {
  if (column.type != column_type::category) {
    throw invalid_input(fmt::format("column '{}' holds values of type {}, not category",
                                    column.name, type_name(column.type)));
  }
  require_new_texts(column.name, column.categories, texts);
  std::vector<std::string> copies(texts.begin(), texts.end());
  column.categories.insert(column.categories.end(), std::make_move_iterator(copies.begin()),
                           std::make_move_iterator(copies.end()));
}

}  // namespace vespid::detail
