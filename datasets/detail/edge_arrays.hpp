// Builds and reshapes edge lists in host memory.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include <vespid/datasets/graph_data.hpp>
#include <vespid/graph/edge_list.hpp>
#include <vespid/parallel/detail/cpu/memory_hints.hpp>

namespace vespid::detail {

/// One number for an edge, which sorts by source and then target.
inline std::uint64_t edge_key(vertex_id u, vertex_id v, bool directed) {
  if (!directed && v < u) std::swap(u, v);
  return std::uint64_t{u} << 32 | v;
}

inline std::pair<vertex_id, vertex_id> ends_of(std::uint64_t key) {
  return {static_cast<vertex_id>(key >> 32), static_cast<vertex_id>(key)};
}

void sort_distinct(std::vector<std::uint64_t>& keys);

/// Data that is left without rows still has its column of times.
inline bool has_times(const graph_data& data) {
  return !data.times.empty() || (data.edges.sources.empty() && data.times.spec.name == time_column);
}

inline bool has_weights(const edge_list& edges) {
  return !std::holds_alternative<std::monostate>(edges.weights);
}

/// Nothing if there are no weights.
inline std::optional<double> weight_at(const edge_list& edges, std::size_t index) {
  if (const auto* floats = std::get_if<std::vector<float>>(&edges.weights)) return (*floats)[index];
  const auto* doubles = std::get_if<std::vector<double>>(&edges.weights);
  return doubles != nullptr ? std::optional((*doubles)[index]) : std::nullopt;
}

/// Calls visit(vector) on whichever vector the variant holds, if any.
template <class Variant, class Visit>
void visit_array(Variant& array, Visit visit) {
  std::visit(
      [&]<class Held>(Held& held) {
        if constexpr (!std::is_same_v<std::remove_const_t<Held>, std::monostate>) visit(held);
      },
      array);
}

/// Calls visit(vector) on each array that has an entry for each edge, and on the empty times and
/// kinds.
template <class Data, class Visit>
void for_each_edge_array(Data& data, Visit visit) {
  visit(data.edges.sources);
  visit(data.edges.targets);
  visit(data.kinds);
  visit_array(data.edges.weights, visit);
  visit_array(data.times.values, visit);
  for (auto& column : data.columns) visit_array(column.values, visit);
}

inline bool fits_float(double weight) {
  if (std::abs(weight) > std::numeric_limits<float>::max()) return std::isinf(weight);
  return static_cast<float>(weight) == weight;
}

/// Gives the list at least this type of weights. An edge that had none gets 1.
void widen_weights(edge_list& edges, weight_type type);

/// The list has no weights until the first is given. They are float until one needs a double.
inline void add_weight(edge_list& edges, std::optional<double> given) {
  if (!given && !has_weights(edges)) return;
  const double weight = given.value_or(1);
  auto* floats = std::get_if<std::vector<float>>(&edges.weights);
  if (floats != nullptr && fits_float(weight)) return floats->push_back(static_cast<float>(weight));
  widen_weights(edges, fits_float(weight) ? weight_type::float32 : weight_type::float64);
  visit_array(edges.weights,
              [weight]<class T>(std::vector<T>& all) { all.push_back(static_cast<T>(weight)); });
}

inline void add_edge(edge_list& edges, vertex_id u, vertex_id v, std::optional<double> weight) {
  add_weight(edges, weight);
  edges.sources.push_back(u);
  edges.targets.push_back(v);
}

/// Moves a piece's values to the end of the file's. The first piece reserves for all `pieces`, so
/// room follows the bytes that a file has, and never a count that it claims.
template <class T>
void move_to_end(std::vector<T>& piece, std::vector<T>& all, double pieces) {
  if (all.empty() && pieces > 2) {
    reserve_large(all, static_cast<std::size_t>(1.1 * pieces * static_cast<double>(piece.size())));
  } else if (all.size() + piece.size() > all.capacity()) {
    reserve_large(all, all.size() + std::max(all.size(), piece.size()));
  }
  all.insert(all.end(), piece.begin(), piece.end());
  piece.clear();
}

void move_to_end(edge_list& piece, edge_list& all, double pieces);

/// 1 for each edge that is chosen, else 0. Threads may write bytes side by side, but not bits.
using edge_choice = std::vector<std::uint8_t>;

template <class T>
void keep_chosen(std::vector<T>& values, const edge_choice& chosen) {
  std::size_t kept = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[kept] = values[i];
    kept += chosen[i];
  }
  values.resize(kept);
}

/// Keeps the chosen edges, with their weights, times and columns.
void keep_edges(edge_list& edges, const edge_choice& chosen);
void keep_edges(graph_data& data, const edge_choice& chosen);

/// The same for those where keep(source, target) holds.
template <class Keep>
void keep_edges_if(graph_data& data, Keep keep) {
  edge_choice chosen(data.edges.sources.size());
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    chosen[i] = keep(data.edges.sources[i], data.edges.targets[i]) ? 1 : 0;
  }
  keep_edges(data, chosen);
}

/// The edges at vertex v are edges[starts[v]] up to edges[starts[v + 1]], as places in the list.
/// An undirected edge is at both its ends.
struct incidence {
  explicit incidence(const edge_list& list);

  std::vector<std::size_t> starts;
  std::vector<std::size_t> edges;
};

inline vertex_id other_end(const edge_list& edges, std::size_t edge, vertex_id v) {
  return edges.sources[edge] == v ? edges.targets[edge] : edges.sources[edge];
}

std::vector<column_spec> specs_of(std::span<const edge_column> columns);

/// Whether each of its values is a number or a date.
bool holds_times(const edge_column& column);
/// Whether the values are of the column's type, and its codes among its categories.
bool is_as_its_spec_says(const edge_column& column);
/// The first rule of graph_data that is broken, in words; empty if there is none.
std::string flaw_in(const graph_data& data);
/// The same for its rows alone, in a graph of so many vertices.
std::string flaw_in_rows(const graph_data& data, vertex_id vertices);

/// The vertices that no edge names.
std::vector<vertex_id> isolated_vertices(const edge_list& edges);

/// Numbers the other vertices again. No row may name a `dropped` one, and all erased ones must be
/// among those.
void drop_vertices(graph_data& data, std::span<const vertex_id> dropped);

}  // namespace vespid::detail
