// Graphs, batches and sliding windows.

#include <vespid/graph/detail/graph_access.hpp>
#include <vespid/graph/graph.hpp>
#include <vespid/graph/sliding_window.hpp>
#include <vespid/parallel/error.hpp>

#include "bindings.hpp"

namespace vespid::python {
namespace {

using id_span = std::span<const vertex_id>;

/// The ends of a batch's edges: positions, or a caller's integers of any type, not yet checked.
struct ends {
  array sources;
  array targets;
  bool are_positions;

  /// Returns use(sources, targets).
  template <class Use>
  auto checked(Use use) const {
    if (are_positions) return use(sources.ids(), targets.ids());
    const auto [first, second] = convert_ids(sources, "sources", targets, "targets");
    return use(first.ids(), second.value().ids());  // NOLINT(bugprone-unchecked-optional-access)
  }

  /// Applies describe(sources, targets). If it can, it leaves the check to the batch's own first
  /// kernel, which saves a pass and a wait.
  template <class Describe>
  changes apply_to(graph& g, update_kind only_kind, Describe describe) const {
    const auto apply = [&](id_span first, id_span second) {
      return detail::graph_access::apply(g, describe(first, second), only_kind,
                                         are_positions ? no_vertex : absent_vertex);
    };
    if (are_positions || sources.where() != g.device() || targets.where() != g.device()) {
      return checked(apply);
    }
    const auto [first, second] = narrow_ids(sources, targets);
    try {
      return apply(first.ids(), second.ids());
    } catch (const invalid_input&) {
      checked([](id_span, id_span) {});  // Names the bad id, if that was the cause.
      throw;
    }
  }
};

/// Keeps alive what an edge_batch points at.
struct batch {
  ends pairs;
  std::optional<array> weights;
  std::vector<std::pair<std::string, array>> columns;
  std::optional<array> kinds;
  on_duplicate duplicates;
  bool drop_loops;

  [[nodiscard]] edge_batch view(id_span sources, id_span targets) const {
    edge_batch result{.sources = sources,
                      .targets = targets,
                      .kinds = span_or_none<update_kind>(kinds),
                      .duplicates = duplicates,
                      .drop_loops = drop_loops};
    if (weights) {
      result.weights = weights->type() == element::float32 ? weight_span(weights->as<float>())
                                                           : weight_span(weights->as<double>());
    }
    for (const auto& [name, values] : columns) {
      result.columns.push_back(width_of(values.type()) == 4
                                   ? column_span(name, values.as<std::uint32_t>())
                                   : column_span(name, values.as<std::uint64_t>()));
    }
    return result;
  }
};

using column_widths = std::vector<std::pair<std::string, std::size_t>>;

void make_options(graph_options* self, std::optional<bool> directed, bool in_edges,
                  std::optional<weight_type> weights, const column_widths& columns,
                  vertex_id num_vertices, std::optional<std::size_t> max_memory, device where) {
  new (self) graph_options{directed, in_edges, weights, {}, num_vertices, max_memory, where};
  for (const auto& [name, width] : columns) self->columns.push_back({name, width});
}

column_widths columns_of(const graph& g) {
  column_widths columns;
  for (const column_spec& column : g.columns()) columns.emplace_back(column.name, column.width);
  return columns;
}

array presence(const graph& g) {
  return detail::dispatch(g.device(), nullptr, [&](auto on) { return run_presence(on, g.ref()); });
}

array column_of(const graph& g, const std::string& name, element type) {
  const array bits = width_of(type) == 4 ? array(g.column<std::uint32_t>(name))
                                         : array(g.column<std::uint64_t>(name));
  return bits.seen_as(type);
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
                    on_duplicate, bool>(),
           "ends"_a, "weights"_a.none(), "columns"_a, "kinds"_a.none(), "duplicates"_a,
           "drop_loops"_a);
  nb::class_<changes>(module, "Changes")
      .def_prop_ro("inserted", &changes::inserted)
      .def_prop_ro("erased", &changes::erased)
      .def_prop_ro("changed", &changes::changed)
      .def("inserted_edges", &listed<&changes::inserted_edges>, without_gil)
      .def("erased_edges", &listed<&changes::erased_edges>, without_gil)
      .def("changed_edges", &listed<&changes::changed_edges>, without_gil);
}

// What a graph and a window have in common.
template <class Owner>
nb::class_<Owner> bind_owner(nb::module_& module, const char* name) {
  return nb::class_<Owner>(module, name)
      .def("add_vertices", &Owner::add_vertices, without_gil)
      .def(
          "erase_vertices",
          [](Owner& owner, const array& vertices) { return owner.erase_vertices(vertices.ids()); },
          without_gil)
      .def("compact", &Owner::compact, without_gil)
      .def("memory", [](const Owner& owner) {
        const memory_usage usage = owner.memory();
        return std::tuple(usage.used, usage.held, usage.scratch);
      });
}

void bind_queries(nb::class_<graph>& graphs) {
  graphs.def_prop_ro("device", &graph::device)
      .def_prop_ro("directed", &graph::directed)
      .def_prop_ro("weights", &graph::weights)
      .def_prop_ro("columns", &columns_of)
      .def_prop_ro("id_bound", &graph::id_bound)
      .def_prop_ro("num_vertices", &graph::num_vertices)
      .def_prop_ro("num_edges", &graph::num_edges)
      .def_prop_ro("num_arcs", &graph::num_arcs)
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
      .def(
          "degrees", [](const graph& g) { return array(g.degrees()); }, without_gil)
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
                [&](auto... ids) { return graph(edges.view(ids...), options); });
          },
          without_gil)
      .def(
          "apply",
          [](graph& g, const batch& updates) {
            return updates.pairs.apply_to(g, update_kind::insert,
                                          [&](auto... ids) { return updates.view(ids...); });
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

  bind_owner<sliding_window>(module, "Window")
      .def(nb::init<double, graph_options>(), without_gil)
      .def_prop_ro("graph", &sliding_window::graph)
      .def_prop_ro("length", &sliding_window::length)
      .def_prop_ro("now", &sliding_window::now)
      .def("advance_to", &sliding_window::advance_to, without_gil)
      .def(
          "apply",
          [](sliding_window& window, const batch& updates, const array& times) {
            return updates.pairs.checked([&](auto... ids) {
              return window.apply(updates.view(ids...), times.as<double>());
            });
          },
          without_gil);
}

}  // namespace vespid::python
