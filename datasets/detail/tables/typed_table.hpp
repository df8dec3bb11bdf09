// Gives roles to the columns of a table that is not text, such as a Parquet file or a data frame,
// by the same rules as a header does.
#pragma once

#include <string>
#include <vector>

#include <vespid/datasets/detail/tables/record_layout.hpp>

namespace vespid::detail {

struct typed_table {
  std::string name;  ///< What messages call it.
  std::vector<std::string> column_names;
  /// The texts in its first rows, which may show a column of signs or directions. A cell of any
  /// other type is empty.
  std::vector<std::vector<std::string>> first_rows;
};

struct typed_layout {
  record_layout layout;  ///< Has `columns`, `kept`, `directed` and `direction_column`.
  std::vector<message> notices;
};

/// Throws invalid_input where a header of these names would be refused.
typed_layout find_typed_layout(const typed_table& table, const read_options& options);

}  // namespace vespid::detail
