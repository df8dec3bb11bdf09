// Gives each column of a table its role: from the options, else the header, else the opening
// comments, else the first two are the ends. Where a header leaves a doubt, the file is refused.
#pragma once

#include <vespid/datasets/detail/tables/column_names.hpp>
#include <vespid/datasets/detail/tables/table_head.hpp>

namespace vespid::detail {

/// `unnamed` gives the first columns their roles if the table has no header.
column_roles find_roles(text_file& file, const table_head& table, const read_options& options,
                        column_roles unnamed);

}  // namespace vespid::detail
