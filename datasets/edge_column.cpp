#include <vespid/datasets/edge_column.hpp>

#include <algorithm>
#include <array>
#include <limits>
#include <span>

namespace vespid {
namespace {

column_values no_values(const column_spec& spec) {
  using enum column_type;
  if (spec.type == float32) return std::vector<float>();
  if (spec.type == float64) return std::vector<double>();
  if (spec.type == int32) return std::vector<std::int32_t>();
  if (spec.type == int64 || spec.type == date) return std::vector<std::int64_t>();
  if (spec.width == sizeof(std::uint32_t)) return std::vector<std::uint32_t>();
  return std::vector<std::uint64_t>();
}

}  // namespace

edge_column edge_column::empty_of(column_spec spec) {
  spec.width = width_of(spec);
  column_values values = no_values(spec);
  return {.spec = std::move(spec), .values = std::move(values)};
}

std::size_t edge_column::size() const {
  return std::visit([](const auto& all) { return all.size(); }, values);
}

std::optional<std::pair<exact_time, exact_time>> edge_column::range() const {
  if (empty()) return std::nullopt;
  const auto range_of = [this](const auto& all) {
    const auto [first, last] = std::ranges::minmax_element(all);
    return std::pair((*this)[first - all.begin()], (*this)[last - all.begin()]);
  };
  return std::visit(range_of, values);
}

column_span edge_column::span(std::string name) const {
  if (name.empty()) name = spec.name;
  const auto as_span = [&]<class T>(const std::vector<T>& all) {
    if (spec.type != column_type::untyped) return column_span(name, all);
    // Untyped values go as raw bytes, since as numbers they would give the graph's column a type.
    using bytes = std::array<std::byte, sizeof(T)>;
    return column_span(name, std::span(reinterpret_cast<const bytes*>(all.data()), all.size()));
  };
  return std::visit(as_span, values);
}

exact_time edge_column::operator[](std::size_t row) const {
  const auto number =
      std::visit([row](const auto& all) { return static_cast<exact_time>(all[row]); }, values);
  if (spec.type != column_type::date) return number;
  if (number == no_date) return std::numeric_limits<exact_time>::quiet_NaN();
  return in_unit(number, spec.unit.value_or(time_unit::ns), time_unit::s);
}

}  // namespace vespid
