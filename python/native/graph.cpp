// Graphs, batches and sliding windows.

#include <nanobind/stl/variant.h>

#include <algorithm>

#include <vespid/datasets/detail/text/values.hpp>
#include <vespid/graph/detail/graph_access.hpp>
#include <vespid/graph/detail/graph_engine.hpp>
#include <vespid/graph/graph.hpp>
#include <vespid/graph/sliding_window.hpp>
#include <vespid/parallel/error.hpp>

#include "bindings.hpp"

namespace vespid::python {
namespace {

using id_span = std::span<const vertex_id>;

// The graph may be a window's, which hands it out as const.
column_spec& spec_in(const graph& g, std::string_view name) {
  return detail::graph_access::columns(const_cast<graph&>(g))[g.column_index(name)];
}

column_span span_of(const std::string& name, const array& values) {
  switch (values.type()) {
    case element::int32:
      return {name, values.as<std::int32_t>()};
    case element::int64:
      return {name, values.as<std::int64_t>()};
    case element::uint32:
      return {name, values.as<std::uint32_t>()};
    case element::uint64:
      return {name, values.as<std::uint64_t>()};
    case element::float32:
      return {name, values.as<float>()};
    default:
      return {name, values.as<double>()};
  }
}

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

/// A batch's values for a column. The spec has the type, unit and zone that the batch leaves the
/// column with, and only the batch's own categories, which its codes refer to.
using column_values = std::pair<column_spec, array>;

/// The spec without its categories, of which there may be millions.
column_spec bare(const column_spec& spec) {
  return {spec.name, spec.width, spec.type, spec.unit, spec.zone};
}

void take_type(column_spec& spec, const column_spec& from) {
  spec.type = from.type;
  spec.unit = from.unit;
  spec.zone = from.zone;
}

/// Returns change(columns), with their codes made the graph's. The graph has the columns' types and
/// new categories while that runs, and keeps them if it succeeds.
template <class Change>
changes with_specs(const graph& g, std::vector<column_values> columns, Change change) {
  std::vector<std::pair<column_spec, std::size_t>> before;  // With the number of categories.
  try {
    for (auto& [spec, values] : columns) {
      column_spec& own = spec_in(g, spec.name);
      before.emplace_back(bare(own), own.categories.size());
      take_type(own, spec);
      if (spec.categories.empty()) continue;
      const std::vector<std::uint32_t> codes = admit_categories(own, spec.categories);
      std::vector<std::uint32_t> recoded = values.template to_vector<std::uint32_t>();
      for (std::uint32_t& code : recoded) code = code == 0 ? 0 : codes.at(code - 1);
      values = std::move(recoded);
    }
    return change(std::span<const column_values>(columns));
  } catch (...) {
    for (; !before.empty(); before.pop_back()) {
      column_spec& own = spec_in(g, before.back().first.name);
      take_type(own, before.back().first);
      own.categories.resize(before.back().second);
    }
    throw;
  }
}

/// Keeps alive what an edge_batch points at.
struct batch {
  ends pairs;
  std::optional<array> weights;
  std::vector<column_values> columns;
  std::optional<array> kinds;
  std::optional<on_duplicate> duplicates;
  bool drop_loops;

  [[nodiscard]] edge_batch view(id_span sources, id_span targets,
                                std::span<const column_values> coded) const {
    edge_batch result{.sources = sources,
                      .targets = targets,
                      .kinds = span_or_none<update_kind>(kinds),
                      .duplicates = duplicates,
                      .drop_loops = drop_loops};
    if (weights) {
      result.weights = weights->type() == element::float32 ? weight_span(weights->as<float>())
                                                           : weight_span(weights->as<double>());
    }
    for (const auto& [spec, values] : coded) result.columns.push_back(span_of(spec.name, values));
    return result;
  }
};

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

using number = std::variant<std::int64_t, double>;

std::optional<number> now_of(const sliding_window& window) {
  const std::optional<exact_time> now = window.exact_now();
  if (!now) return std::nullopt;
  const graph& g = window.graph();
  const bool is_real = g.columns()[g.column_index(time_column)].type == column_type::float64;
  if (const auto whole = detail::as_whole(*now); whole && !is_real) return *whole;
  return static_cast<double>(*now);
}

// `times` has the spec of the window's column, which its first dates decide.
changes slide(sliding_window& window, const batch& updates, const column_values& times) {
  std::vector<column_values> columns = updates.columns;
  columns.push_back(times);
  const array& when = times.second;
  return with_specs(window.graph(), std::move(columns), [&](auto coded) {
    return updates.pairs.checked([&](auto... ids) {
      const edge_batch rows = updates.view(ids..., coded.first(updates.columns.size()));
      return when.type() == element::float64 ? window.apply(rows, when.as<double>())
                                             : window.apply(rows, when.as<std::int64_t>());
    });
  });
}

changes advance(sliding_window& window, const column_values& time) {
  const array& when = time.second;
  const exact_time end = when.type() == element::float64
                             ? static_cast<exact_time>(when.to_vector<double>().at(0))
                             : static_cast<exact_time>(when.to_vector<std::int64_t>().at(0));
  return with_specs(window.graph(), {time}, [&](auto /*coded*/) { return window.advance_to(end); });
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
      .def_prop_ro("columns", [](const graph& g) { return g.columns(); })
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

  bind_owner<sliding_window>(module, "Window")
      .def(nb::init<time_length, graph_options>(), without_gil)
      .def_prop_ro("graph", &sliding_window::graph)
      .def_prop_ro("length", &sliding_window::length)
      .def_prop_ro("now", &now_of)
      .def("advance_to", &advance, without_gil)
      .def("apply", &slide, without_gil);
}

}  // namespace vespid::python
