// Each triangle is found once, from its lowest corner in some order of the vertices. Where there
// are hubs the order is by degree (detail/triangles/ranked_graph.hpp). Without hubs the order is by
// id, and the graph's lists are read in place.
#include <vespid/algorithms/triangles.hpp>

#include <vespid/algorithms/detail/derived_graph.hpp>
#include <vespid/algorithms/detail/intersect.hpp>
#include <vespid/algorithms/detail/triangles/ranked_graph.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {
namespace {

/// Adds to each vertex's count of triangles, unless `counts` is null.
struct corner_counts {
  std::uint64_t* counts;

  VESPID_DEVICE void add(vertex_id v, std::uint64_t triangles) const {
    if (counts != nullptr && triangles > 0) atomic_add(counts[v], triangles);
  }
};

/// A vertex's two bits in a Bloom filter of 64. A filter that lacks either bit lacks the vertex.
VESPID_DEVICE std::uint64_t signature(vertex_id v) {
  const std::uint32_t hash = v * 0x9E3779B1U;
  return std::uint64_t{1} << (hash >> 26) | std::uint64_t{1} << (hash >> 20 & 63);
}

/// Counts the triangles u < v < w, where `above` has the signatures of u's neighbours above v. It
/// reads v's list from the end, a unit at a time.
VESPID_DEVICE std::uint32_t count_above(const graph_ref& graph, vertex_id u, vertex_id v,
                                        std::uint64_t above, corner_counts corners) {
  struct alignas(sizeof(vertex_id) * slots_per_unit) unit {
    vertex_id targets[slots_per_unit];
  };
  const neighbor_range list = graph.neighbors(v);
  std::uint32_t found = 0;
  for (std::uint32_t i = round_up(list.size(), slots_per_unit); i > 0;) {
    i -= slots_per_unit;
    const auto some = *reinterpret_cast<const unit*>(list.begin() + i);
    VESPID_UNROLL
    for (std::uint32_t k = 0; k < slots_per_unit; ++k) {
      const vertex_id w = some.targets[k];
      if (i + k < list.size() && w > v && (signature(w) & ~above) == 0 &&
          graph.find(u, w) != no_slot) {
        corners.add(w, 1);
        ++found;
      }
    }
    if (some.targets[0] <= v) break;
  }
  corners.add(v, found);
  return found;
}

/// Counts triangles with one lane for each lowest corner.
std::uint64_t count_by_id(const graph_ref& graph, corner_counts corners) {
  return reduce(graph.id_bound(), std::uint64_t{0}, [=] VESPID_DEVICE(std::size_t lowest) {
    const auto u = static_cast<vertex_id>(lowest);
    const neighbor_range own = graph.neighbors(u);
    std::uint64_t above = 0;
    std::uint64_t total = 0;
    for (std::uint32_t end = own.size(); end >= 2 && own[end - 2] > u; --end) {
      above |= signature(own[end - 1]);
      total += count_above(graph, u, own[end - 2], above, corners);
    }
    corners.add(u, total);
    return total;
  });
}

/// A triangle's two sides at its lowest corner lead to its other two corners.
struct corner_tally {
  static constexpr bool is_wanted = true;

  graph_ref upward;
  const vertex_id* vertex_at;
  corner_counts corners;

  VESPID_DEVICE void add_to_corner(vertex_id rank, std::uint64_t triangles) const {
    corners.add(vertex_at[rank], triangles);
  }
  VESPID_DEVICE void add_to_side(slot_id slot, std::uint32_t triangles) const {
    add_to_corner(upward.target(slot), triangles);
  }
  VESPID_DEVICE void add_to_far_side(vertex_id /*v*/, vertex_id /*w*/) const {}
};

std::uint64_t count_by_degree(const graph_ref& graph, corner_counts corners) {
  const ranked_graph ranked(graph);
  if (corners.counts == nullptr) return tally_triangles(ranked, no_tally{});
  return tally_triangles(ranked, corner_tally{ranked.upward.ref, ranked.vertex_at.data(), corners});
}

std::uint64_t count_all(const graph_ref& graph, corner_counts corners) {
  constexpr std::uint32_t most_for_one_lane = 64;
  const std::uint32_t greatest = reduce(
      graph.id_bound(), 0U,
      [graph] VESPID_DEVICE(std::size_t v) { return graph.degree(static_cast<vertex_id>(v)); },
      maximum{});
  return greatest <= most_for_one_lane ? count_by_id(graph, corners)
                                       : count_by_degree(graph, corners);
}

/// For each vertex, the pairs of its neighbours in `lists` that have arcs both ways in `graph`.
device_array<std::uint64_t> count_mutual_pairs(const graph_ref& graph, const graph_ref& lists) {
  auto counts = make_zeros<std::uint64_t>(graph.id_bound());
  if (!graph.directed()) return counts;
  const pair_list mutual = collect_pairs(
      graph, graph.num_arcs() / 2, [graph] VESPID_DEVICE(arc a, const pair_sink& add) {
        if (a.source < a.target && graph.find(a.target, a.source) != no_slot)
          add(a.source, a.target);
      });
  sum_common_neighbors<nothing>(
      lists, mutual.size(), mutual.ref(),
      [count = counts.data(), pair_at = mutual.ref()]
      VESPID_DEVICE(std::size_t i, common_neighbor c) {
        if (c.vertex != pair_at(i).first && c.vertex != pair_at(i).second)
          atomic_add(count[c.vertex], 1);
        return nothing{};
      },
      [] VESPID_DEVICE(std::size_t, nothing) {});
  return counts;
}

}  // namespace
}  // namespace VESPID_BACKEND

std::uint64_t run_count_triangles(this_backend /*on*/, const graph& g) {
  return count_all(arc_lists(g, arc_direction::both, false).ref(), {nullptr});
}

coefficients_result run_clustering_coefficients(this_backend /*on*/, const graph& g) {
  const arc_lists lists(g, arc_direction::both, false);
  coefficients_result result{.triangles_at = make_zeros<std::uint64_t>(g.id_bound()),
                             .coefficient = make_array<double>(g.id_bound())};
  result.triangles = count_all(lists.ref(), {result.triangles_at.data()});
  const auto mutual_pairs = count_mutual_pairs(g.ref(), lists.ref());

  const auto possible_arcs = [graph = lists.ref()] VESPID_DEVICE(std::size_t v) {
    const double neighbors = other_neighbors(graph, static_cast<vertex_id>(v));
    return neighbors * (neighbors - 1);
  };
  const double sum = reduce(
      g.id_bound(), 0.0,
      [=, directed = g.directed(), triangles = result.triangles_at.data(),
       mutual = mutual_pairs.data(), out = result.coefficient.data()] VESPID_DEVICE(std::size_t v) {
        const std::uint64_t arcs = triangles[v] + (directed ? mutual[v] : triangles[v]);
        out[v] = arcs == 0 ? 0 : static_cast<double>(arcs) / possible_arcs(v);
        return out[v];
      });
  if (result.triangles == 0) return result;
  result.average_coefficient = sum / g.num_vertices();
  result.transitivity =
      6 * static_cast<double>(result.triangles) / reduce(g.id_bound(), 0.0, possible_arcs);
  return result;
}

}  // namespace vespid::detail
