#include <vespid/datasets/detail/columns/column_builder.hpp>

#include <algorithm>
#include <ranges>
#include <vector>

#include <vespid/datasets/detail/labels/label_text.hpp>
#include <vespid/datasets/detail/text/values.hpp>

namespace vespid::detail {
namespace {

template <class Holds>
bool any_cell(const text_list& cells, Holds holds) {
  for (std::size_t row = 0; row < cells.size(); ++row) {
    if (holds(trim(cells[row]))) return true;
  }
  return false;
}

// A postcode such as 01234, or a telephone number with its +, would not come back from a number.
bool is_code(std::string_view text) {
  if (text.starts_with('+')) return text.size() > 7 && is_integer(text.substr(1));
  return text.size() > 1 && text[0] == '0' && std::ranges::all_of(text, is_digit);
}

// 2024-117 is a date to ISO 8601, but far more often an invoice's number.
bool is_numbered_by_year(std::string_view text) {
  return text.size() <= 8 && text.find('-') == 4 && text.rfind('-') == 4;
}

// The types to try, best first. Dates past the years 1678 to 2262 need a longer unit.
std::vector<column_spec> candidates(const text_list& cells, std::optional<column_type> named) {
  using enum column_type;
  std::vector<column_spec> specs{{.type = date, .unit = time_unit::ns},
                                 {.type = date, .unit = time_unit::us}};
  if (named) return named == date ? specs : std::vector<column_spec>{{.type = *named}};
  if (any_cell(cells, is_numbered_by_year)) specs.clear();
  if (!any_cell(cells, is_code)) {
    specs.insert(specs.begin(), {{.type = int64}, {.type = uint64}, {.type = float64}});
  }
  specs.push_back({.type = category});
  return specs;
}

// It stops at the first cell that is not of the type.
edge_column parse_cells(const text_list& cells, cell_parser parser) {
  edge_column column = edge_column::empty_of(parser.spec());
  for (std::size_t row = 0; row < cells.size(); ++row) {
    const std::optional<std::uint64_t> bits = parser.bits_of(cells[row]);
    if (!bits) break;
    push_bits(column, *bits);
  }
  column.spec.categories = parser.spec().categories;
  return column;
}

bool is_rounded_as_real(std::string_view text) {
  return text.size() > 15 && is_integer(text) &&
         fmt::format("{:.0f}", parse_number<double>(text).value_or(0)) != text;
}

}  // namespace

void column_builder::take(column_builder& piece, const edge_choice& chosen) {
  for (std::size_t row = 0; row < piece.cells_.size(); ++row) {
    if (chosen.empty() || chosen[row] != 0) add(piece.cells_[row]);
  }
  piece.cells_.bytes.clear();
  piece.cells_.ends.clear();
}

cell_syntax column_builder::syntax() const {
  cell_syntax found{.decimal_commas = any_cell(cells_, is_surely_decimal_comma)};
  for (std::size_t row = 0; row < cells_.size(); ++row) {
    const std::string_view text = trim(cells_[row]);
    if (!is_missing(text) && !is_date(text)) break;
    found.dates.learn_order(text);
  }
  return found;
}

edge_column column_builder::finish(const std::string& name, std::optional<column_type> type,
                                   text_file& file) const {
  const cell_syntax written = syntax();
  edge_column column;
  for (const column_spec& spec : candidates(cells_, type)) {
    column = parse_cells(cells_, cell_parser(spec, written));
    if (column.size() == cells_.size()) break;
  }
  column.spec.name = name;
  if (column.size() < cells_.size()) {
    file.fail(0, "in record {}, column {} has {}, which is no {}", column.size() + 1, quote(name),
              quote(cells_[column.size()]), type_name(column.spec.type));
  }

  const auto has_zone = [&](std::string_view text) {
    return written.dates.parse(text).value_or(date_time{}).zone.has_value();
  };
  if (column.spec.type == column_type::date && any_cell(cells_, has_zone)) column.spec.zone = "UTC";
  const auto is_beyond_64_bits = [](std::string_view text) {
    return is_rounded_as_real(text) ||
           (text.size() >= 20 && is_integer(text) && !parse_number<std::uint64_t>(text));
  };
  if (!type && column.spec.type == column_type::float64 && any_cell(cells_, is_beyond_64_bits)) {
    file.note(0,
              "column {} has large whole numbers, and gaps, fractions or one past 64 bits, so it "
              "is read as "
              "reals, which keep about 16 digits; the type category keeps them all",
              quote(name));
  }
  return column;
}

std::optional<column_type> named_type(const read_options& options, std::string_view column) {
  const auto found = options.column_types.find(column);
  return found == options.column_types.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace vespid::detail
