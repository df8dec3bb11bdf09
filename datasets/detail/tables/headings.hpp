// Tells a table's titles and its header from its first edges. docs/tables.md has the rules.
#pragma once

#include <cstddef>
#include <optional>

#include <vespid/datasets/detail/tables/table_head.hpp>

namespace vespid::detail {

/// Whether a row or an opening comment can be nothing but a header of two columns or more.
bool has_sure_header(table_head table, const read_options& options);

/// Moves the titles and the header out of `table.rows`.
void take_headings(table_head& table, const read_options& options,
                   std::optional<std::size_t> sign_column);

}  // namespace vespid::detail
