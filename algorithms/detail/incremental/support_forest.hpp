// One support for each vertex makes a forest. One vertex in sixteen is a *landmark*, and the
// landmarks make a forest of the same shape that is small enough to cross again and again.
#pragma once

#include <cfloat>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <vespid/algorithms/detail/incremental/labelling.hpp>
#include <vespid/graph/detail/for_each_arc.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

using landmark_id = vertex_id;

/// Each run of ids has one landmark, picked by a hash so that no kind of path misses them all.
struct landmark_set {
  /// Doubling the spacing doubles the steps of a repair on a road map.
  static constexpr vertex_id spacing = 16;

  landmark_id count;

  [[nodiscard]] VESPID_DEVICE static landmark_id id_of(vertex_id v) { return v / spacing; }
  [[nodiscard]] VESPID_DEVICE static vertex_id vertex_of(std::size_t s) {
    return static_cast<vertex_id>(s * spacing + mix(s) % spacing);
  }
  [[nodiscard]] VESPID_DEVICE bool contains(vertex_id v) const {
    return id_of(v) < count && vertex_of(id_of(v)) == v;
  }
};

/// A root is a source, or a vertex without a path. A chain is broken if it ends at another vertex.
struct support_forest {
  landmark_set landmarks;
  /// For each vertex, the first landmark or root on its chain, itself included; no_vertex if the
  /// chain is broken before that.
  device_array<vertex_id> next_landmark;
  /// For each landmark, the next landmark on its chain. It is the landmark itself if a root comes
  /// first, and no_vertex if a break does.
  device_array<landmark_id> above;
  /// Sums and differences of labels and weights are not rounded below this bound. The bound is
  /// above all labels, or else 0.
  double exact_below = 0;
  /// Where sums are rounded: `above`, for chains that end at each arc which a shift would round
  /// otherwise. A path has about two such arcs for each doubling of its length.
  device_array<landmark_id> shiftable_above;
};

/// Makes each entry the end of its chain: a vertex that is its own entry, or no_vertex. Each pass
/// multiplies the distance that an entry spans.
inline void jump_to_ends(device_array<vertex_id>& chains) {
  constexpr int jumps_per_pass = 6;
  auto flag = make_array<std::uint32_t>(1);
  do {
    fill_bytes(flag.data(), 1, 0);
    for_each(chains.size(),
             [next = chains.data(), unfinished = flag.data()] VESPID_DEVICE(std::size_t v) {
               const vertex_id first = load_cached(next[v]);
               vertex_id reached = first;
               bool at_end = first == no_vertex;
               for (int jump = 0; jump < jumps_per_pass && !at_end; ++jump) {
                 const vertex_id further = load_cached(next[reached]);
                 at_end = further == reached || further == no_vertex;
                 reached = further;
               }
               if (reached != first) atomic_store(next[v], reached);
               if (!at_end && load_cached(*unfinished) == 0) atomic_store(*unfinished, 1);
             });
  } while (read_back(flag.data()) != 0);
}

/// Whether `value` is a multiple of the unit in the last place of `limit`, which is a power of two.
VESPID_DEVICE inline bool adds_exactly(double value, double limit) {
  return value >= limit || (value + limit) - limit == value;
}

/// Whether two doubles that are not negative have the same exponent, and so the same last place.
VESPID_DEVICE inline bool in_one_binade(double a, double b) {
  return same_bits<std::uint64_t>(a) >> 52 == same_bits<std::uint64_t>(b) >> 52;
}

/// Given that `from` + `weight` rounds to `to` or less, whether that stays so when `from` and `to`
/// move alike within their binade. Only a tie is rounded by the parity of the last bit.
VESPID_DEVICE inline bool rounds_alike_when_shifted(double from, double weight, double to) {
  const double last_place = same_bits<double>(same_bits<std::uint64_t>(to) + 1) - to;
  return in_one_binade(from, to) && (from - to) + weight < last_place / 2;
}

/// Makes the forest from each vertex's support, which is the vertex itself for a root.
inline support_forest forest_of(device_array<vertex_id> chains, double exact_below) {
  const landmark_set landmarks{static_cast<vertex_id>(chains.size() / landmark_set::spacing)};
  vertex_id* const support = chains.data();
  // The chains are cut at the landmarks, so they are short, and stay among nearby vertices.
  auto above = tabulate<landmark_id>(landmarks.count, [=] VESPID_DEVICE(std::size_t s) {
    const vertex_id v = landmark_set::vertex_of(s);
    return std::exchange(support[v], v);
  });
  jump_to_ends(chains);
  for_each(landmarks.count, [=, next = above.data()] VESPID_DEVICE(std::size_t s) {
    const vertex_id stop = next[s] == no_vertex ? no_vertex : support[next[s]];
    next[s] = stop == no_vertex          ? no_vertex
              : landmarks.contains(stop) ? landmark_set::id_of(stop)
                                         : static_cast<landmark_id>(s);
  });
  return {landmarks, std::move(chains), std::move(above), exact_below};
}

/// `farthest` is the greatest label of a vertex that has a path.
template <class Rule>
support_forest find_supports(const labelling<Rule>& paths, double farthest) {
  const double limit = std::ldexp(4, std::ilogb(std::fmax(farthest, DBL_MIN)));
  auto flag = make_zeros<std::uint32_t>(1);
  auto chains = tabulate<vertex_id>(paths.graph.id_bound(), [=] VESPID_DEVICE(std::size_t i) {
    const auto v = static_cast<vertex_id>(i);
    return paths.label(v) == Rule::no_path || paths.is_source(v, paths.label(v)) ? v : no_vertex;
  });
  for_each_arc(
      paths.graph, [=, support = chains.data(), is_rounded = flag.data()] VESPID_DEVICE(arc a) {
        const auto from = paths.label(a.source);
        if (paths.supports(paths.forward, from, a.slot, paths.label(a.target))) {
          atomic_store(support[a.target], a.source);
        }
        const bool fits = Rule::all_arcs_alike || (adds_exactly(Rule::value_of(from), limit) &&
                                                   adds_exactly(paths.graph.weight(a.slot), limit));
        if (!fits && load_cached(*is_rounded) == 0) atomic_store(*is_rounded, 1);
      });
  const bool is_exact = std::isfinite(limit) && read_back(flag.data()) == 0;
  if (is_exact) return forest_of(std::move(chains), limit);

  auto shiftable =
      tabulate<vertex_id>(chains.size(), [=, support = chains.data()] VESPID_DEVICE(std::size_t i) {
        const auto v = static_cast<vertex_id>(i);
        const vertex_id u = support[v];
        if (u == v || u == no_vertex) return u;
        const double weight = paths.graph.weight(paths.graph.find(u, v));
        return rounds_alike_when_shifted(Rule::value_of(paths.label(u)), weight,
                                         Rule::value_of(paths.label(v)))
                   ? u
                   : v;
      });
  support_forest forest = forest_of(std::move(chains), 0);
  forest.shiftable_above = forest_of(std::move(shiftable), 0).above;
  return forest;
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
