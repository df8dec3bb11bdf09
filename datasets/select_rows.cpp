#include <vespid/datasets/select_rows.hpp>

#include <algorithm>
#include <cmath>

#include <vespid/datasets/detail/edge_arrays.hpp>
#include <vespid/graph/detail/columns.hpp>
#include <vespid/graph/detail/value_filter.hpp>
#include <vespid/graph/events/detail/store.hpp>

namespace vespid {
namespace {

detail::filtered_column column_of_rows(const graph_data& data, const std::string& name) {
  const std::vector<column_spec> specs = detail::specs_of(data.columns);
  if (name != "weight" || std::ranges::count(specs, name, &column_spec::name) > 0) {
    const std::size_t index = detail::find_column(specs, name);
    return {static_cast<std::uint32_t>(index), specs[index]};
  }
  if (!detail::has_weights(data.edges)) {
    throw invalid_input("the filter is on the weight, but the rows have no weights");
  }
  const bool is_narrow = std::holds_alternative<std::vector<float>>(data.edges.weights);
  return {detail::accepted_values::weight,
          {.type = is_narrow ? column_type::float32 : column_type::float64}};
}

}  // namespace

void keep_rows_where(graph_data& data, std::span<const column_filter> filters) {
  const detail::value_filter test(
      device::cpu(), filters, [&](const std::string& name) { return column_of_rows(data, name); });
  std::vector<column_span> columns;
  columns.reserve(data.columns.size());
  for (const edge_column& column : data.columns) columns.push_back(column.span());

  detail::edge_choice chosen(data.edges.sources.size());
  for (std::size_t row = 0; row < chosen.size(); ++row) {
    const auto value_for = [&](const detail::accepted_values& range) {
      if (range.column == detail::accepted_values::weight) {
        return detail::moment_of(detail::weight_at(data.edges, row).value());
      }
      const column_span& values = columns[range.column];
      return detail::order_of(detail::read_bits(values.data(), values.width(), row), range.type);
    };
    chosen[row] = test.ref().accepts(value_for) ? 1 : 0;
  }
  detail::keep_edges(data, chosen);
  data.events.reset();
}

void keep_rows_within(graph_data& data, const graph& part) {
  detail::keep_edges(data, part.has_edges(data.edges.sources, data.edges.targets).to_host());
  detail::drop_vertices(data, detail::events::access::absent_vertices(part));
  data.events.reset();
}

}  // namespace vespid
