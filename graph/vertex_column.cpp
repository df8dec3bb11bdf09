// The members of a graph that keep its columns of vertices.
#include <vespid/graph/vertex_column.hpp>

#include <algorithm>
#include <cstring>

#include <vespid/graph/detail/columns.hpp>
#include <vespid/graph/detail/graph_access.hpp>
#include <vespid/graph/detail/graph_engine.hpp>
#include <vespid/graph/events/detail/store.hpp>
#include <vespid/parallel/compose.hpp>

namespace vespid {
namespace {

template <class Columns>
auto place_among(Columns& columns, std::string_view name) {
  const auto found =
      std::ranges::find_if(columns, [&](const auto& column) { return column->spec.name == name; });
  if (found == columns.end()) {
    throw invalid_input(compose("the graph's vertices have no column named '{}'", name));
  }
  return found;
}

void check_listed_vertices(const vertex_column& column, vertex_id id_bound) {
  std::vector<bool> has_value(id_bound);
  for (const vertex_id v : column.vertices.to_host()) {
    if (v >= id_bound) detail::refuse_vertex("the id", v);
    if (has_value[v]) {
      throw invalid_input(compose("column '{}' has two values for the vertex {}", column.spec.name,
                                  message::vertex{.id = v}));
    }
    has_value[v] = true;
  }
}

void check_category_codes(const vertex_column& column) {
  if (column.spec.type != column_type::category || column.vertices.empty()) return;
  const std::size_t categories = column.spec.categories.size();
  if (std::ranges::max(column.values.to_host<std::uint32_t>()) <= categories) return;
  throw invalid_input(compose("column '{}' has a code that is past its {} categories",
                              column.spec.name, categories));
}

vertex_column copied_column(device where, column_spec spec, std::span<const vertex_id> vertices,
                            const column_span& values) {
  if (spec.type == column_type::untyped) {
    spec.type = values.type();
    spec.width = values.width();
  }
  spec.name = values.name();
  vertex_column column{detail::checked_columns({std::move(spec)}).front(), {where, vertices}};
  detail::find_column({&column.spec, 1}, values.name(), values.width(), values.type());
  if (values.size() != vertices.size()) {
    throw invalid_input(compose("there are {} vertices but {} values for column '{}'",
                                vertices.size(), values.size(), values.name()));
  }
  column.values.width = values.width();
  column.values.bytes = {where, std::span(static_cast<const std::byte*>(values.data()),
                                          values.size() * values.width())};
  return column;
}

/// The column without the vertices that are `gone`, which are ascending.
std::shared_ptr<const vertex_column> without(std::shared_ptr<const vertex_column> column,
                                             std::span<const vertex_id> gone) {
  if (gone.empty()) return column;
  std::vector<vertex_id> vertices = column->vertices.to_host();
  std::vector<std::byte> bytes = column->values.bytes.to_host();
  const std::size_t width = column->values.width;
  std::size_t kept = 0;
  for (std::size_t i = 0; i < vertices.size(); ++i) {
    if (std::ranges::binary_search(gone, vertices[i])) continue;
    std::memmove(&bytes[kept * width], &bytes[i * width], width);
    vertices[kept++] = vertices[i];
  }
  if (kept == vertices.size()) return column;
  const column_spec& spec = column->spec;
  return std::make_shared<const vertex_column>(copied_column(column->vertices.device(), spec,
                                                             std::span(vertices).first(kept),
                                                             {spec, bytes.data(), kept}));
}

}  // namespace

std::vector<std::shared_ptr<const vertex_column>> detail::graph_attachments::columns_without(
    std::span<const vertex_id> vertices) const {
  if (vertex_columns.empty()) return {};
  std::vector<vertex_id> gone = detail::copy_to_host(vertices);
  std::ranges::sort(gone);
  auto all = vertex_columns;
  for (auto& column : all) column = without(std::move(column), gone);
  return all;
}

void graph::set_vertex_column(std::span<const vertex_id> vertices, const column_span& values,
                              column_spec spec) {
  engine_->require_live();
  auto column = std::make_shared<const vespid::vertex_column>(
      copied_column(device(), std::move(spec), vertices, values));
  check_listed_vertices(*column, id_bound());
  check_category_codes(*column);
  column = without(std::move(column), detail::events::access::absent_vertices(*this));

  auto& all = attachments_->vertex_columns;
  const auto old =
      std::ranges::find_if(all, [&](const auto& own) { return own->spec.name == values.name(); });
  const std::size_t held = memory().held - (old == all.end() ? 0 : (*old)->bytes());
  if (held + column->bytes() > engine_->shape().max_memory) {
    throw out_of_memory(compose("column '{}' would take the graph past its limit of {} bytes",
                                values.name(), engine_->shape().max_memory));
  }
  (old == all.end() ? all.emplace_back() : *old) = std::move(column);
}

void graph::erase_vertex_column(std::string_view name) {
  engine_->require_live();
  attachments_->vertex_columns.erase(place_among(attachments_->vertex_columns, name));
}

std::span<const std::shared_ptr<const vertex_column>> graph::vertex_columns() const noexcept {
  return attachments_->vertex_columns;
}

const vertex_column& graph::vertex_column(std::string_view name) const {
  return **place_among(attachments_->vertex_columns, name);
}

}  // namespace vespid
