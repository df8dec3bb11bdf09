// What fresh runs, incremental objects and replays share: their results as tuples of fields.
#pragma once

#include <optional>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <vespid/algorithms/incremental/changed_answers.hpp>
#include <vespid/algorithms/pagerank.hpp>
#include <vespid/graph/edge_table.hpp>

#include "bindings.hpp"

namespace vespid::python {

// An incremental object's result is const, so `taken` copies its arrays where it would move them.
template <class Values>
array taken(Values& values) {
  return std::move(values);
}

inline constexpr auto bfs_fields = [](auto&& r) {
  return std::tuple(taken(r.depth), taken(r.parent));
};
inline constexpr auto path_fields = [](auto&& r) {
  return std::tuple(taken(r.distance), taken(r.parent));
};
inline constexpr auto component_fields = [](auto&& r) {
  return std::tuple(taken(r.label), r.count);
};
inline constexpr auto rank_fields = [](auto&& r) {
  return std::tuple(taken(r.rank), r.iterations, r.converged);
};
inline constexpr auto triangle_fields = [](auto&& r) {
  return std::tuple(r.triangles, taken(r.triangles_at), taken(r.coefficient), r.average_coefficient,
                    r.transitivity);
};
inline constexpr auto core_fields = [](auto&& r) { return std::tuple(taken(r.core), r.max_core); };
inline constexpr auto community_fields = [](auto&& r) {
  return std::tuple(taken(r.community), r.count, r.modularity, r.iterations);
};

inline auto edge_fields(edge_table edges) {
  std::vector<array> columns;
  columns.reserve(edges.columns.size());
  for (column_array& column : edges.columns) columns.push_back(bits_of(std::move(column)));
  return std::tuple(taken(edges.sources), taken(edges.targets),
                    array::if_any(std::move(edges.weights)), columns);
}

/// Keeps alive what pagerank_options point at.
struct rank_settings {
  double damping;
  double tolerance;
  std::uint32_t max_iterations;
  std::optional<std::uint32_t> iterations;
  bool use_weights;
  std::optional<array> personalization;
  std::optional<array> start;
  std::optional<time_length> half_life;
  double report_above;

  operator pagerank_options() const {
    return {damping,
            tolerance,
            max_iterations,
            iterations,
            use_weights,
            span_or_none<double>(personalization),
            span_or_none<double>(start),
            half_life,
            report_above};
  }
};

inline auto history_rows(const std::vector<group_event>& events) {
  std::vector<std::tuple<std::string, vertex_id, std::int32_t, vertex_id>> rows;
  rows.reserve(events.size());
  for (const auto& [what, id, other, size] : events) {
    rows.emplace_back(event_name(what), id, static_cast<std::int32_t>(other), size);
  }
  return rows;
}

}  // namespace vespid::python
