// Converts between a column's values and the texts of its cells.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <vespid/datasets/detail/labels/label_table.hpp>
#include <vespid/datasets/detail/text/dates.hpp>
#include <vespid/datasets/edge_column.hpp>

namespace vespid::detail {

/// How the cells of one column are written.
struct cell_syntax {
  bool decimal_commas = false;
  date_syntax dates;
};

/// Whether a cell among numbers or dates stands for none, as an empty one or R's NA does.
bool is_missing(std::string_view text);

/// Reads cells as values of one type. A value's bits are in the low bytes of a word.
class cell_parser {
 public:
  cell_parser(column_spec spec, cell_syntax syntax);

  /// Nothing if the text is no value of the type. A new text joins the categories.
  std::optional<std::uint64_t> bits_of(std::string_view text);
  [[nodiscard]] const column_spec& spec() const { return spec_; }
  [[nodiscard]] const cell_syntax& syntax() const { return syntax_; }

 private:
  std::uint64_t code_of(std::string_view text);

  column_spec spec_;
  cell_syntax syntax_;
  label_table categories_;
};

void push_bits(edge_column& column, std::uint64_t bits);

/// The same values in a column of another type. Nothing if that cannot hold them all.
std::optional<edge_column> retyped(const edge_column& column, const column_spec& spec);

/// What a cell_parser reads back as this value; empty for one that is missing. It is not quoted.
std::string cell_text(const edge_column& column, std::size_t row);

}  // namespace vespid::detail
