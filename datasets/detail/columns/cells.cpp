#include <vespid/datasets/detail/columns/cells.hpp>

#include <fmt/core.h>

#include <cmath>
#include <cstring>
#include <limits>
#include <utility>

#include <vespid/datasets/detail/text/values.hpp>

namespace vespid::detail {
namespace {

template <class T>
std::optional<std::uint64_t> as_bits(std::optional<T> value) {
  if (!value) return std::nullopt;
  std::uint64_t bits = 0;
  std::memcpy(&bits, &*value, sizeof(T));
  return bits;
}

std::optional<double> real_in(std::string_view text, const cell_syntax& syntax) {
  if (is_missing(text)) return std::numeric_limits<double>::quiet_NaN();
  if (!syntax.decimal_commas) return parse_number<double>(text);
  return may_group_thousands(text, '.') ? std::nullopt : parse_with_comma(text);
}

std::optional<float> single_in(std::string_view text, const cell_syntax& syntax) {
  const std::optional<double> real = real_in(text, syntax);
  if (!real || (std::isfinite(*real) && std::abs(*real) > std::numeric_limits<float>::max())) {
    return std::nullopt;
  }
  return static_cast<float>(*real);
}

std::optional<std::int64_t> date_in(std::string_view text, const cell_syntax& syntax,
                                    time_unit unit) {
  if (is_missing(text)) return no_date;
  const std::optional<date_time> date = syntax.dates.parse(text);
  return date ? as_whole(in_unit(date->nanoseconds(), time_unit::ns, unit)) : std::nullopt;
}

}  // namespace

bool is_missing(std::string_view text) {
  return text.empty() || (!is_digit(text[0]) && is_one_of(text, "na n/a #n/a nan nat null \\n"));
}

cell_parser::cell_parser(column_spec spec, cell_syntax syntax)
    : spec_(std::move(spec)), syntax_(std::move(syntax)) {
  for (const std::string& text : spec_.categories) {
    categories_.add(text, label_table::hash_of(text));
  }
}

std::optional<std::uint64_t> cell_parser::bits_of(std::string_view text) {
  if (spec_.type == column_type::category) return code_of(text);
  text = trim(text);
  switch (spec_.type) {
    case column_type::int32:
      return as_bits(parse_number<std::int32_t>(text));
    case column_type::int64:
      return as_bits(parse_number<std::int64_t>(text));
    case column_type::uint32:
      return as_bits(parse_number<std::uint32_t>(text));
    case column_type::uint64:
      return as_bits(parse_number<std::uint64_t>(text));
    case column_type::float32:
      return as_bits(single_in(text, syntax_));
    case column_type::float64:
      return as_bits(real_in(text, syntax_));
    case column_type::date:
      return as_bits(date_in(text, syntax_, spec_.unit.value_or(time_unit::ns)));
    default:
      return std::nullopt;
  }
}

std::uint64_t cell_parser::code_of(std::string_view text) {
  if (text.empty()) return 0;
  const std::uint64_t index = categories_.add(text, label_table::hash_of(text));
  if (index == spec_.categories.size()) spec_.categories.emplace_back(text);
  return index + 1;
}

void push_bits(edge_column& column, std::uint64_t bits) {
  std::visit([bits](auto& all) { std::memcpy(&all.emplace_back(), &bits, sizeof(all[0])); },
             column.values);
}

std::optional<edge_column> retyped(const edge_column& column, const column_spec& spec) {
  cell_parser parser(spec, {});
  edge_column other = edge_column::empty_of(spec);
  for (std::size_t row = 0; row < column.size(); ++row) {
    const std::optional<std::uint64_t> bits = parser.bits_of(cell_text(column, row));
    if (!bits) return std::nullopt;
    push_bits(other, *bits);
  }
  other.spec.categories = parser.spec().categories;
  return other;
}

std::string cell_text(const edge_column& column, std::size_t row) {
  const column_spec& spec = column.spec;
  if (spec.type == column_type::category) {
    const std::uint32_t code = std::get<std::vector<std::uint32_t>>(column.values)[row];
    return code == 0 ? "" : spec.categories[code - 1];
  }
  if (std::isnan(column[row])) return "";
  if (spec.type == column_type::date) {
    return date_text(std::get<std::vector<std::int64_t>>(column.values)[row],
                     spec.unit.value_or(time_unit::ns), !spec.zone.empty());
  }
  std::string text =
      std::visit([row](const auto& all) { return fmt::format("{}", all[row]); }, column.values);
  // Without its point, a column of reals might come back as one of whole numbers.
  const bool is_real = spec.type == column_type::float32 || spec.type == column_type::float64;
  return is_real && text.find_first_of(".en") == std::string::npos ? text + ".0" : text;
}

}  // namespace vespid::detail
