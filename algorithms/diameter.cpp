// The diameter from bounds on the eccentricities (Takes and Kosters, 2011). If a vertex and a pivot
// reach each other, they reach the same vertices, so the vertex's eccentricity is at most its
// distance to the pivot plus the pivot's eccentricity. A vertex is open while that bound is above
// the greatest distance found. Pivots alternate: open vertices raise that distance, and central
// vertices close many others.
#include <vespid/algorithms/diameter.hpp>

#include <algorithm>
#include <optional>

#include <vespid/algorithms/detail/many_searches.hpp>
#include <vespid/algorithms/strong_components.hpp>
#include <vespid/parallel/detail/lane_subset.hpp>
#include <vespid/parallel/detail/sort.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {
namespace {

struct eccentricity_bounds {
  graph_ref lists;
  const vertex_id* component;
  double* lower;  ///< It only guides the choice of pivots. A pivot's own becomes no_distance.
  double* upper;
};

/// In an undirected graph, no shortest path is longer than its component's vertices allow. This
/// closes most small components without a search.
void start_bounds(const eccentricity_bounds& bounds) {
  const graph_ref lists = bounds.lists;
  auto sizes = make_zeros<vertex_id>(lists.id_bound());
  vertex_id* const size = sizes.data();
  for_each(lists.id_bound(), [=] VESPID_DEVICE(std::size_t v) {
    if (bounds.component[v] != no_vertex) add_together(size[bounds.component[v]], 1);
  });
  const double longest_arc = greatest_weight(lists, "shortest paths");
  for_each(lists.id_bound(), [=] VESPID_DEVICE(std::size_t i) {
    const auto v = static_cast<vertex_id>(i);
    bounds.lower[v] = 0;
    if (lists.degree(v) == 0) {
      bounds.upper[v] = 0;
    } else {
      bounds.upper[v] =
          lists.directed() ? no_distance : longest_arc * (size[bounds.component[v]] - 1);
    }
  });
}

/// Up to `count` of the ids that `is_candidate` accepts: those of the least rank_of(id).
template <class IsCandidate, class RankOf>
device_array<vertex_id> first_in_rank(vertex_id id_bound, std::size_t count,
                                      const IsCandidate& is_candidate, const RankOf& rank_of) {
  auto keys = select<std::uint64_t>(id_bound, is_candidate, [=] VESPID_DEVICE(std::size_t v) {
    return std::uint64_t{rank_of(static_cast<vertex_id>(v))} << 32 | v;
  });
  const std::uint64_t* key = keys.data();
  if (count == 1 && !keys.empty()) {
    const std::uint64_t least =
        reduce(keys.size(), ~std::uint64_t{0}, read_from<std::uint64_t>{key}, minimum{});
    return make_filled(1, static_cast<vertex_id>(least));
  }
  sort_array(keys, 64);
  key = keys.data();
  return tabulate<vertex_id>(std::min(count, keys.size()), [=] VESPID_DEVICE(std::size_t i) {
    return static_cast<vertex_id>(key[i]);
  });
}

/// A distance's leading 22 bits, and then 10 for ties. A greater degree gives a lesser rank.
VESPID_DEVICE std::uint32_t pivot_rank(double distance, std::uint32_t degree) {
  constexpr std::uint32_t tie_bits = 0x3FF;
  const auto leading = static_cast<std::uint32_t>(same_bits<std::uint64_t>(distance) >> 31);
  return (leading & ~tie_bits) | (~(same_bits<std::uint32_t>(float(degree)) >> 21) & tie_bits);
}

device_array<vertex_id> outer_pivots(const eccentricity_bounds& bounds, double found,
                                     std::size_t count) {
  return first_in_rank(
      bounds.lists.id_bound(), count,
      [=] VESPID_DEVICE(std::size_t v) { return bounds.upper[v] > found; },
      [=]
      VESPID_DEVICE(vertex_id v) { return ~pivot_rank(bounds.upper[v], bounds.lists.degree(v)); });
}

/// Only a component that has open vertices is worth a central pivot.
device_array<vertex_id> central_pivots(const eccentricity_bounds& bounds, double found,
                                       std::size_t count) {
  auto marks = make_zeros<std::uint8_t>(bounds.lists.id_bound());
  std::uint8_t* const has_open = marks.data();
  for_each(marks.size(), [=] VESPID_DEVICE(std::size_t v) {
    if (bounds.upper[v] > found) atomic_store(has_open[bounds.component[v]], 1);
  });
  return first_in_rank(
      bounds.lists.id_bound(), count,
      [=] VESPID_DEVICE(std::size_t v) {
        const vertex_id own = bounds.component[v];
        return own != no_vertex && has_open[own] != 0 && bounds.lower[v] < no_distance;
      },
      [=]
      VESPID_DEVICE(vertex_id v) { return pivot_rank(bounds.lower[v], bounds.lists.degree(v)); });
}

/// `toward` has each vertex's distance to each pivot.
void tighten_bounds(const eccentricity_bounds& bounds, const search_batch& toward,
                    const search_totals* total) {
  for_each(bounds.lists.id_bound(),
           [=, table = toward.table, pivot = toward.sources.data()] VESPID_DEVICE(std::size_t v) {
             for (std::uint32_t i = 0; i < table.graph.copies; ++i) {
               if (bounds.component[pivot[i]] != bounds.component[v]) continue;
               const double away = table[static_cast<vertex_id>(i * table.graph.stride + v)];
               const double least =
                   pivot[i] == v ? no_distance : maximum{}(away, total[i].eccentricity - away);
               bounds.lower[v] = maximum{}(bounds.lower[v], least);
               bounds.upper[v] = minimum{}(bounds.upper[v], away + total[i].eccentricity);
             }
           });
}

void note_farthest(const search_batch& batch, const device_array<search_totals>& totals,
                   diameter_result& result) {
  const std::vector<vertex_id> pivots = copy_to_host(batch.sources);
  for (std::size_t i = 0; const search_totals& own : totals.to_host()) {
    if (own.eccentricity > result.diameter) {
      result.diameter = own.eccentricity;
      result.source = pivots[i];
      result.target = own.farthest;
    }
    ++i;
  }
  result.searches += static_cast<vertex_id>(pivots.size());
}

}  // namespace
}  // namespace VESPID_BACKEND

diameter_result run_diameter(this_backend on, const graph& g, const diameter_options& options) {
  if (g.num_vertices() == 0) return {};
  const bool is_directed = g.directed() && options.direction != arc_direction::both;
  const components_result parts =
      is_directed ? run_strong_components(on, g) : run_components(on, g);
  many_searches away(g, options.direction, options.use_weights);
  std::optional<many_searches> back;
  if (is_directed) {
    back.emplace(g, options.direction == arc_direction::in ? arc_direction::out : arc_direction::in,
                 options.use_weights);
  }

  auto lower = make_array<double>(g.id_bound());
  auto upper = make_array<double>(g.id_bound());
  const eccentricity_bounds bounds{away.lists().ref(), parts.label.data(), lower.data(),
                                   upper.data()};
  start_bounds(bounds);
  const vertex_id first =
      reduce(g.id_bound(), no_vertex, read_from<vertex_id>{parts.label.data()}, minimum{});
  diameter_result result{.source = first, .target = first, .reaches_all = parts.count == 1};

  // Most graphs need a few pivots. Where many are needed, rounds grow so as to fill the device.
  for (bool is_central = true;; is_central = !is_central) {
    const std::size_t count = 1 + result.searches / (is_central ? 32 : 8);
    const auto pivots = is_central ? central_pivots(bounds, result.diameter, count)
                                   : outer_pivots(bounds, result.diameter, count);
    if (pivots.empty()) return result;
    away.for_each_batch(pivots, [&](const search_batch& batch) {
      const auto totals = batch.totals();
      if (back) {
        tighten_bounds(bounds, back->search(batch.sources), totals.data());
      } else {
        tighten_bounds(bounds, batch, totals.data());
      }
      note_farthest(batch, totals, result);
    });
  }
}

}  // namespace vespid::detail
