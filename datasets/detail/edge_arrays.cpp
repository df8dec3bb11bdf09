#include <vespid/datasets/detail/edge_arrays.hpp>

#include <algorithm>
#include <functional>
#include <numeric>
#include <span>

#include <vespid/datasets/detail/for_each_part.hpp>
#include <vespid/datasets/detail/parallel_sort.hpp>
#include <vespid/datasets/event_data.hpp>

namespace vespid::detail {
namespace {

weight_type weight_type_of(const edge_list& edges) {
  if (!has_weights(edges)) return weight_type::none;
  return std::holds_alternative<std::vector<float>>(edges.weights) ? weight_type::float32
                                                                   : weight_type::float64;
}

void keep_values_if(vertex_values& column, const std::function<bool(vertex_id)>& keeps) {
  visit_array(column.values.values, [&](auto& values) {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (keeps(column.vertices[i])) values[kept++] = values[i];
    }
    values.resize(kept);
  });
  std::erase_if(column.vertices, std::not_fn(keeps));
}

vertex_labels labels_at(const vertex_labels& labels, std::span<const vertex_id> vertices) {
  vertex_labels some;
  std::vector<vertex_id> numbers;
  const std::optional<std::vector<vertex_id>>& listed = labels.numbers();
  for (const vertex_id v : vertices) {
    if (listed && std::ranges::binary_search(*listed, v)) numbers.push_back(some.size());
    label_access::append(some, labels[v]);
  }
  // Names stay names, even if those that are left look like numbers.
  if (listed || (some.size() > 0 && some.numeric() && !labels.numeric())) {
    some.set_numbers(std::move(numbers));
  }
  return some;
}

}  // namespace

bool is_as_its_spec_says(const edge_column& column) {
  const column_spec& spec = column.spec;
  const column_spec bare{.width = spec.width, .type = spec.type};
  if (column.values.index() != edge_column::empty_of(bare).values.index()) return false;
  if (spec.type == column_type::date) return spec.unit.value_or(time_unit::ns) >= time_unit::s;
  return spec.type != column_type::category ||
         std::ranges::all_of(std::get<std::vector<std::uint32_t>>(column.values),
                             [&](std::uint32_t code) { return code <= spec.categories.size(); });
}

std::vector<column_spec> specs_of(std::span<const edge_column> columns) {
  std::vector<column_spec> specs;
  specs.reserve(columns.size());
  for (const edge_column& column : columns) specs.push_back(column.spec);
  return specs;
}

bool holds_times(const edge_column& column) {
  const column_type type = column.spec.type;
  if (type == column_type::untyped || type == column_type::category) return false;
  const auto is_missing = [type](auto time) {
    return std::isnan(time) ||
           (type == column_type::date && static_cast<exact_time>(time) == no_date);
  };
  return is_as_its_spec_says(column) &&
         std::visit([&](const auto& all) { return std::ranges::none_of(all, is_missing); },
                    column.values);
}

void sort_distinct(std::vector<std::uint64_t>& keys) {
  parallel_sort(keys);
  keys.resize(keys.size() - std::ranges::unique(keys).size());
}

void widen_weights(edge_list& edges, weight_type type) {
  if (type <= weight_type_of(edges)) return;
  if (!has_weights(edges)) edges.weights = std::vector<float>(edges.sources.size(), 1);
  if (type == weight_type::float64) {
    const auto& floats = std::get<std::vector<float>>(edges.weights);
    edges.weights = std::vector<double>(floats.begin(), floats.end());
  }
}

void move_to_end(edge_list& piece, edge_list& all, double pieces) {
  widen_weights(all, weight_type_of(piece));
  widen_weights(piece, weight_type_of(all));
  visit_array(all.weights, [&]<class Vector>(Vector& weights) {
    move_to_end(std::get<Vector>(piece.weights), weights, pieces);
  });
  move_to_end(piece.sources, all.sources, pieces);
  move_to_end(piece.targets, all.targets, pieces);
}

void keep_edges(edge_list& edges, const edge_choice& chosen) {
  keep_chosen(edges.sources, chosen);
  keep_chosen(edges.targets, chosen);
  visit_array(edges.weights, [&](auto& weights) { keep_chosen(weights, chosen); });
}

void keep_edges(graph_data& data, const edge_choice& chosen) {
  std::uint8_t all_chosen = 1;
  for (const std::uint8_t next : chosen) all_chosen &= next;
  if (all_chosen != 0) return;
  std::vector<std::function<void()>> tasks;
  const auto keep = [&](auto& values) {
    tasks.emplace_back([&values, &chosen] { keep_chosen(values, chosen); });
  };
  for_each_edge_array(data, keep);
  for_each_part(tasks.size(), chosen.size() > 1 << 16, [&](std::size_t task) { tasks[task](); });
}

// A counting sort. Filling from the back moves starts[v] down to v's start.
incidence::incidence(const edge_list& list) : starts(std::size_t{list.num_vertices} + 1) {
  const auto for_each_end = [&](auto visit) {
    for (std::size_t edge = list.sources.size(); edge-- > 0;) {
      visit(list.sources[edge], edge);
      if (!list.directed && list.sources[edge] != list.targets[edge]) {
        visit(list.targets[edge], edge);
      }
    }
  };
  for_each_end([&](vertex_id v, std::size_t) { ++starts[v]; });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  edges.resize(starts.back());
  for_each_end([&](vertex_id v, std::size_t edge) { edges[--starts[v]] = edge; });
}

std::string flaw_in_rows(const graph_data& data, vertex_id vertices) {
  const edge_list& edges = data.edges;
  bool lengths_agree = true;
  bool has_nan = false;
  const auto check_length = [&](const auto& values) {
    lengths_agree = lengths_agree && values.size() == edges.sources.size();
  };
  const auto check_numbers = [&](const auto& values) {
    check_length(values);
    has_nan = has_nan || std::ranges::any_of(values, [](auto value) { return std::isnan(value); });
  };
  check_length(edges.targets);
  if (!data.kinds.empty()) check_length(data.kinds);
  visit_array(edges.weights, check_numbers);
  if (!data.times.empty()) visit_array(data.times.values, check_numbers);
  for (const edge_column& column : data.columns) {
    visit_array(column.values, check_length);
    if (!is_as_its_spec_says(column)) return "a column's values are not of its type";
  }
  if (has_times(data) && !holds_times(data.times)) return "the times are no numbers or dates";
  if (!lengths_agree) return "the edges' arrays differ in length";
  if (has_nan) return "a weight or a time is NaN";
  if (std::ranges::any_of(data.kinds,
                          [](update_kind kind) { return kind > update_kind::insert; })) {
    return "a row neither inserts nor erases";
  }

  for (const auto* ids : {&edges.sources, &edges.targets, &data.erased}) {
    vertex_id greatest = 0;
    for (const vertex_id v : *ids) greatest = std::max(greatest, v);
    if (!ids->empty() && greatest >= vertices) return "a vertex id is out of range";
  }
  const bool ascending =
      std::ranges::adjacent_find(data.erased, std::greater_equal<>()) == data.erased.end();
  return ascending ? "" : "the erased vertices are not in ascending order";
}

std::string flaw_in(const graph_data& data) {
  const vertex_id vertices = data.edges.num_vertices;
  if (std::string flaw = flaw_in_rows(data, vertices); !flaw.empty()) return flaw;
  if (data.labels.size() != vertices) return "there is not one label for each vertex";
  if (std::ranges::count(data.kinds, update_kind::erase) > 0) return "some rows erase their edges";
  for (const auto& [listed, values] : data.vertex_columns) {
    if (!is_as_its_spec_says(values) || values.size() != listed.size()) {
      return "a column of vertices has not one value of its type for each vertex that it lists";
    }
    if (!listed.empty() && std::ranges::max(listed) >= vertices)
      return "a vertex id is out of range";
  }
  return data.events ? flaw_in_events(data) : "";
}

void drop_vertices(graph_data& data, std::span<const vertex_id> dropped) {
  std::vector<vertex_id> kept_as(data.edges.num_vertices);
  for (const vertex_id v : dropped) kept_as[v] = no_vertex;
  std::vector<vertex_id> kept;
  for (vertex_id v = 0; v < kept_as.size(); ++v) {
    if (kept_as[v] == no_vertex) continue;
    kept_as[v] = static_cast<vertex_id>(kept.size());
    kept.push_back(v);
  }
  for (vertex_values& column : data.vertex_columns) {
    keep_values_if(column, [&](vertex_id v) { return kept_as[v] != no_vertex; });
    for (vertex_id& v : column.vertices) v = kept_as[v];
  }
  for (std::vector<vertex_id>* ends : {&data.edges.sources, &data.edges.targets}) {
    for (vertex_id& v : *ends) v = kept_as[v];
  }
  data.labels = labels_at(data.labels, kept);
  data.edges.num_vertices = data.labels.size();
  data.erased.clear();
}

std::vector<vertex_id> isolated_vertices(const edge_list& edges) {
  std::vector<bool> named(edges.num_vertices);
  for (const vertex_id v : edges.sources) named[v] = true;
  for (const vertex_id v : edges.targets) named[v] = true;
  std::vector<vertex_id> isolated;
  for (vertex_id v = 0; v < edges.num_vertices; ++v) {
    if (!named[v]) isolated.push_back(v);
  }
  return isolated;
}

}  // namespace vespid::detail
