// Graphs, their batches and their changes.

#include <algorithm>

#include <vespid/graph/detail/graph_engine.hpp>

#include "batches.hpp"

namespace vespid::python {
namespace {

void make_options(graph_options* self, std::optional<bool> directed, bool in_edges,
                  std::optional<weight_type> weights, std::vector<column_spec> columns,
                  vertex_id num_vertices, std::optional<std::size_t> max_memory, device where) {
  new (self) graph_options{directed,     in_edges,   weights, std::move(columns),
                           num_vertices, max_memory, where};
}

array presence(const graph& g) {
  return detail::dispatch(g.device(), nullptr, [&](auto on) { return run_presence(on, g.ref()); });
}

template <class T>
array column_as(const graph& g, const std::string& name, element type) {
  return array(g.column<T>(name)).seen_as(type);
}

array column_of(const graph& g, const std::string& name, element type) {
  if (type == element::float32) return column_as<float>(g, name, type);
  if (type == element::float64) return column_as<double>(g, name, type);
  return width_of(type) == 4 ? column_as<std::uint32_t>(g, name, type)
                             : column_as<std::uint64_t>(g, name, type);
}

// Copies, each of a spec, the values' bits and their vertices.
std::vector<std::tuple<column_spec, array, array>> vertex_column_fields(const graph& g) {
  std::vector<std::tuple<column_spec, array, array>> all;
  for (const auto& column : g.vertex_columns()) {
    const element bits = column->values.width == 4 ? element::int32 : element::int64;
    all.emplace_back(column->spec, array(column->values.bytes).seen_as(bits), column->vertices);
  }
  return all;
}

auto change_fields(const changes& made) {
  change_table table = made.table();
  const auto side = [](edge_values& values) {
    std::vector<array> columns;
    columns.reserve(values.columns.size());
    for (column_array& column : values.columns) columns.push_back(bits_of(std::move(column)));
    return std::pair(array(std::move(values.weights)), columns);
  };
  std::vector<std::int32_t> kinds;
  for (const change_kind kind : table.kinds.to_host())
    kinds.push_back(static_cast<std::int32_t>(kind));
  return std::tuple(array(std::move(table.sources)), array(std::move(table.targets)),
                    array(std::move(kinds)), side(table.before), side(table.after));
}

template <edge_pairs (changes::*List)() const>
std::pair<array, array> listed(const changes& made) {
  edge_pairs pairs = (made.*List)();
  return {std::move(pairs.sources), std::move(pairs.targets)};
}

void bind_batches(nb::module_& module) {
  nb::enum_<on_duplicate>(module, "OnDuplicate")
      .value("replace", on_duplicate::replace)
      .value("keep", on_duplicate::keep)
      .value("sum", on_duplicate::sum)
      .value("least", on_duplicate::least);
  nb::class_<ends>(module, "Ends")
      .def(nb::init<array, array, bool>(), "sources"_a, "targets"_a, "are_positions"_a)
      .def("__len__", [](const ends& pairs) { return pairs.sources.size(); });
  nb::class_<batch>(module, "Batch")
      .def(nb::init<ends, std::optional<array>, decltype(batch::columns), std::optional<array>,
                    std::optional<on_duplicate>, bool>(),
           "ends"_a, "weights"_a.none(), "columns"_a, "kinds"_a.none(), "duplicates"_a.none(),
           "drop_loops"_a);
  nb::class_<changes>(module, "Changes")
      .def(nb::init<>())
      .def_prop_ro("inserted", &changes::inserted)
      .def_prop_ro("erased", &changes::erased)
      .def_prop_ro("changed", &changes::changed)
      .def("inserted_edges", &listed<&changes::inserted_edges>, without_gil)
      .def("erased_edges", &listed<&changes::erased_edges>, without_gil)
      .def("changed_edges", &listed<&changes::changed_edges>, without_gil)
      .def("table", &change_fields, without_gil);
}

void bind_queries(nb::class_<graph>& graphs) {
  graphs.def_prop_ro("device", &graph::device)
      .def_prop_ro("directed", &graph::directed)
      .def_prop_ro("weights", &graph::weights)
      .def_prop_ro("columns", [](const graph& g) { return g.columns(); })
      .def_prop_ro("bare_columns",
                   [](const graph& g) {
                     std::vector<column_spec> specs;
                     for (const column_spec& spec : g.columns()) specs.push_back(bare(spec));
                     return specs;
                   })
      .def("column_spec",
           [](const graph& g, const std::string& name,
              bool with_categories) -> std::optional<column_spec> {
             const auto found = std::ranges::find(g.columns(), name, &column_spec::name);
             if (found == g.columns().end()) return std::nullopt;
             return with_categories ? *found : bare(*found);
           })
      .def_prop_ro("batches", [](const graph& g) { return detail::graph_access::version(g).batch; })
      .def_prop_ro("id_bound", &graph::id_bound)
      .def_prop_ro("num_vertices", &graph::num_vertices)
      .def_prop_ro("num_edges", &graph::num_edges)
      .def_prop_ro("num_arcs", &graph::num_arcs)
      .def_prop_ro("in_edges",
                   [](const graph& g) { return detail::graph_access::shape(g).in_edges; })
      .def_prop_ro("max_memory",
                   [](const graph& g) { return detail::graph_access::shape(g).max_memory; })
      .def_prop_ro("num_loops", &graph::num_loops)
      .def("snapshot", &graph::snapshot, without_gil)
      .def("validate", &graph::validate, without_gil)
      .def("has_vertex", &graph::has_vertex, without_gil)
      .def("presence", &presence, without_gil)
      .def("column", &column_of, without_gil)
      .def(
          "has_edges",
          [](const graph& g, const array& sources, const array& targets) {
            return array(g.has_edges(sources.ids(), targets.ids()));
          },
          without_gil)
      .def("vertex_columns", &vertex_column_fields)
      .def("erase_vertex_column",
           [](graph& g, const std::string& name) { g.erase_vertex_column(name); })
      .def(
          "set_vertex_column",
          [](graph& g, const column_spec& spec, const array& values, const array& vertices) {
            g.set_vertex_column(vertices.ids(), {spec, values.view().data, values.size()}, spec);
          },
          without_gil)
      .def(
          "to_csr",
          [](const graph& g) {
            auto [offsets, targets, weights] = g.to_csr();
            return std::tuple(array(std::move(offsets)), array(std::move(targets)),
                              array::if_any(std::move(weights)));
          },
          without_gil)
      .def(
          "to_coo",
          [](const graph& g) {
            auto [sources, targets, weights] = g.to_coo();
            return std::tuple(array(std::move(sources)), array(std::move(targets)),
                              array::if_any(std::move(weights)));
          },
          without_gil);
}

}  // namespace

void bind_graph(nb::module_& module) {
  nb::enum_<weight_type>(module, "WeightType")
      .value("none", weight_type::none)
      .value("float32", weight_type::float32)
      .value("float64", weight_type::float64);
  nb::enum_<arc_direction>(module, "Direction")
      .value("out", arc_direction::out)
      .value("into", arc_direction::in)
      .value("both", arc_direction::both);
  nb::class_<graph_options>(module, "GraphOptions")
      .def("__init__", &make_options, "directed"_a.none(), "in_edges"_a, "weights"_a.none(),
           "columns"_a, "num_vertices"_a, "max_memory"_a.none(), "device"_a);
  bind_batches(module);

  auto graphs = bind_owner<graph>(module, "Graph");
  bind_queries(graphs);
  graphs.def(nb::init<const graph_options&>(), without_gil)
      .def_static(
          "build",
          [](const batch& edges, const graph_options& options) {
            return edges.pairs.checked(
                [&](auto... ids) { return graph(edges.view(ids..., edges.columns), options); });
          },
          without_gil)
      .def(
          "apply",
          [](graph& g, const batch& updates) {
            return with_specs(g, updates.columns, [&](auto coded) {
              return updates.pairs.apply_to(
                  g, update_kind::insert, [&](auto... ids) { return updates.view(ids..., coded); });
            });
          },
          without_gil)
      .def(
          "erase_edges",
          [](graph& g, const ends& pairs) {
            return pairs.apply_to(g, update_kind::erase, [](id_span sources, id_span targets) {
              return edge_batch{.sources = sources, .targets = targets};
            });
          },
          without_gil);
}

}  // namespace vespid::python
