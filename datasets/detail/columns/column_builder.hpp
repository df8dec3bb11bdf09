// Makes a typed column from cells of text. The type is the first that holds every cell: int64,
// uint64, float64, date or category.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <vespid/datasets/detail/columns/cells.hpp>
#include <vespid/datasets/detail/edge_arrays.hpp>
#include <vespid/datasets/detail/text/text_file.hpp>

namespace vespid::detail {

/// It holds the texts until the end, since the last cell may show that all are categories.
class column_builder {
 public:
  /// An empty text is a missing value.
  void add(std::string_view text) { cells_.push_back(text); }
  /// Moves the chosen cells of a piece to the end; all of them, if `chosen` is empty.
  void take(column_builder& piece, const edge_choice& chosen);

  /// `type` is the caller's choice, if any. Errors and notices go to `file`.
  [[nodiscard]] edge_column finish(const std::string& name, std::optional<column_type> type,
                                   text_file& file) const;
  /// How the cells are written, as far as they show it.
  [[nodiscard]] cell_syntax syntax() const;

 private:
  text_list cells_;
};

/// The type that the options name for a column, if any.
std::optional<column_type> named_type(const read_options& options, std::string_view column);

}  // namespace vespid::detail
