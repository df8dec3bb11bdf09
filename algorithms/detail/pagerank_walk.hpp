// The random walk that a graph and PageRank's options describe.
#pragma once

#include <cmath>
#include <cstddef>
#include <limits>
#include <span>
#include <string>
#include <utility>

#include <vespid/algorithms/detail/bad_input.hpp>
#include <vespid/algorithms/pagerank.hpp>
#include <vespid/parallel/detail/backend.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// Chances for each vertex, which sum to 1.
struct distribution {
  graph_ref graph;
  const double* values;  ///< Null if all vertices have the same chance.
  std::size_t size;
  double total;
  double even_chance;

  VESPID_DEVICE double operator()(vertex_id v) const {
    if (!graph.contains(v)) return 0;
    if (values == nullptr) return even_chance;
    return v < size ? values[v] / total : 0;
  }
};

inline std::pair<double, double> least_and_sum(const distribution& chance) {
  const auto value_at = [chance]
      VESPID_DEVICE(std::size_t v) { return chance(static_cast<vertex_id>(v)); };
  const vertex_id count = chance.graph.id_bound();
  return {reduce(count, 0.0, value_at, minimum{}), reduce(count, 0.0, value_at)};
}

inline void check_chances(double least, double total, const std::string& name) {
  require(least >= 0, "an entry of " + name, least, "at least 0");
  require(total > 0 && std::isfinite(total), "the sum of " + name, total, "finite and above zero");
}

inline distribution normalized(const graph& g, std::span<const double> values,
                               const std::string& name) {
  distribution chance{g.ref(), values.empty() ? nullptr : values.data(), values.size(), 1,
                      1.0 / g.num_vertices()};
  if (values.empty()) return chance;
  const auto [least, total] = least_and_sum(chance);
  check_chances(least, total, name);
  chance.total = total;
  return chance;
}

struct walk {
  graph_ref graph;
  const double* out_weight;  ///< Null if weights are not used.
  distribution jump;

  [[nodiscard]] VESPID_DEVICE double leaving(vertex_id v) const {
    return out_weight == nullptr ? graph.degree(v) : out_weight[v];
  }
  /// A vertex's share is its rank over this divisor, so a sink's share is its rank.
  [[nodiscard]] VESPID_DEVICE double divisor(vertex_id v) const {
    return leaving(v) > 0 ? leaving(v) : 1;
  }
};

inline void check_damping_and_tolerance(const pagerank_options& options) {
  require(options.damping >= 0 && options.damping < 1, "the damping", options.damping,
          "at least 0 and below 1");
  require(options.tolerance >= 0, "the tolerance", options.tolerance, "at least 0");
}

inline void check_walk(const graph& g, const pagerank_options& options) {
  check_damping_and_tolerance(options);
  if (!options.personalization.empty()) {
    require_entries("the personalization", options.personalization.size(), g.id_bound(), "id");
  }
  require(options.start.size() <= g.id_bound(), "the length of the start",
          static_cast<double>(options.start.size()), "at most id_bound()");
}

inline bool uses_weights(const graph& g, const pagerank_options& options) {
  return options.use_weights && g.weights() != weight_type::none;
}

/// Shares of type float halve the reads at random places, which are most of the cost. Floats are
/// used only without weights.
inline bool floats_suffice(bool weighted, const pagerank_options& options) {
  // Each iteration's rounding lingers for about 1 / (1 - damping) more iterations.
  const double noise = std::numeric_limits<float>::epsilon() / (1 - options.damping);
  return !weighted && options.tolerance > noise;
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
