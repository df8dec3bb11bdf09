// The rules of a graph's columns: which specs are valid, and which values a column takes.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <vespid/graph/column.hpp>

namespace vespid::detail {

/// The specs with their widths and default units filled in. Throws invalid_input for a bad spec.
std::vector<column_spec> checked_columns(std::vector<column_spec> columns);

/// The place of a column. Throws invalid_input if there is none of that name, or if values of this
/// width and type cannot go in or out of it.
std::size_t find_column(std::span<const column_spec> columns, std::string_view name,
                        std::optional<std::size_t> width = {},
                        column_type type = column_type::untyped);

/// Gives each untyped column the type at its place in `types`.
void adopt_types(std::span<column_spec> columns, std::span<const column_type> types) noexcept;

/// Appends all of `texts` to a category column, or throws and appends none.
void append_categories(column_spec& column, std::span<const std::string> texts);

}  // namespace vespid::detail
