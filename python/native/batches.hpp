// A batch as Python hands it over, for a graph or for events.
#pragma once

#include <vespid/graph/detail/graph_access.hpp>
#include <vespid/graph/graph.hpp>
#include <vespid/parallel/error.hpp>

#include "bindings.hpp"

namespace vespid::python {

using id_span = std::span<const vertex_id>;

// The graph may be an event graph's, which hands it out as const.
inline column_spec& spec_in(const graph& g, std::string_view name) {
  return detail::graph_access::columns(const_cast<graph&>(g))[g.column_index(name)];
}

inline column_span span_of(const std::string& name, const array& values) {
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
inline column_spec bare(const column_spec& spec) {
  return {spec.name, spec.width, spec.type, spec.unit, spec.zone};
}

inline void take_type(column_spec& spec, const column_spec& from) {
  spec.type = from.type;
  spec.unit = from.unit;
  spec.zone = from.zone;
}

/// Returns change(columns), with their codes made the graph's. The graph has the columns' types and
/// new categories while that runs, and keeps them if it succeeds.
template <class Change>
auto with_specs(const graph& g, std::vector<column_values> columns, Change change) {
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

/// What a graph, a window and an event graph have in common.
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

}  // namespace vespid::python
