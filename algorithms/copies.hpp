// Copies of a graph that differ in their directions or weights. A copy is on the same device, and
// has the same ids and columns.
#pragma once

#include <optional>
#include <string_view>

#include <vespid/graph/graph.hpp>
#include <vespid/parallel/detail/dispatch.hpp>

namespace vespid {

namespace detail {
graph run_reversed_graph(backend<device_kind::cpu>, const graph& g);
graph run_reversed_graph(backend<device_kind::cuda>, const graph& g);
graph run_undirected_graph(backend<device_kind::cpu>, const graph& g,
                           std::optional<on_duplicate> duplicates);
graph run_undirected_graph(backend<device_kind::cuda>, const graph& g,
                           std::optional<on_duplicate> duplicates);
graph run_weighted_by(backend<device_kind::cpu>, const graph& g, std::string_view column);
graph run_weighted_by(backend<device_kind::cuda>, const graph& g, std::string_view column);
}  // namespace detail

/// Every arc turned round.
inline graph reversed_graph(const graph& g, stream work = {}) {
  return detail::dispatch(g.device(), work,
                          [&](auto on) { return detail::run_reversed_graph(on, g); });
}

/// Two opposite arcs become one edge by `duplicates`, as repeated rows do when a graph is built;
/// the arc from the smaller vertex comes first.
inline graph undirected_graph(const graph& g, std::optional<on_duplicate> duplicates = {},
                              stream work = {}) {
  return detail::dispatch(g.device(), work,
                          [&](auto on) { return detail::run_undirected_graph(on, g, duplicates); });
}

/// The weights are the values of a column of numbers. Throws invalid_input if it holds anything
/// else, or a NaN.
inline graph weighted_by(const graph& g, std::string_view column, stream work = {}) {
  return detail::dispatch(g.device(), work,
                          [&](auto on) { return detail::run_weighted_by(on, g, column); });
}

}  // namespace vespid
