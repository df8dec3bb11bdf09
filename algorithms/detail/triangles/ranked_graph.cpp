#include <vespid/algorithms/detail/triangles/ranked_graph.hpp>

#include <algorithm>
#include <cmath>

#include <vespid/parallel/detail/sort.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {
namespace {

device_array<vertex_id> by_falling_degree(const graph_ref& graph) {
  auto keys = tabulate<std::uint64_t>(graph.id_bound(), [graph] VESPID_DEVICE(std::size_t v) {
    return std::uint64_t{graph.degree(static_cast<vertex_id>(v))} << 32 | v;
  });
  sort_array(keys, 64);
  return tabulate<vertex_id>(
      keys.size(), [key = keys.data(), last = keys.size() - 1]
      VESPID_DEVICE(std::size_t i) { return static_cast<vertex_id>(key[last - i]); });
}

device_array<vertex_id> inverse_of(const device_array<vertex_id>& order) {
  auto places = make_array<vertex_id>(order.size());
  for_each(order.size(), [at = order.data(), place = places.data()]
           VESPID_DEVICE(std::size_t i) { place[at[i]] = static_cast<vertex_id>(i); });
  return places;
}

derived_graph upward_lists(const graph_ref& graph, const vertex_id* rank) {
  const pair_list arcs =
      collect_pairs(graph, graph.num_arcs() / 2, [rank] VESPID_DEVICE(arc a, const pair_sink& add) {
        if (rank[a.target] < rank[a.source]) add(rank[a.source], rank[a.target]);
      });
  return graph_of(arcs, graph.id_bound());
}

/// The matrix takes as much memory as the sorted edges did, which is 8 bytes for each.
vertex_id hubs_for(const graph_ref& upward) {
  const double rows = std::sqrt(128 * static_cast<double>(upward.num_arcs()));
  return std::min(static_cast<vertex_id>(rows), upward.id_bound());
}

void fill_matrix(const graph_ref& upward, hub_matrix matrix) {
  for_each_arc(
      upward, [matrix] VESPID_DEVICE(vertex_id v) { return v < matrix.hubs; },
      [matrix] VESPID_DEVICE(arc a) {
        atomic_or(matrix.row(a.source)[a.target / 32], 1U << a.target % 32);
      });
}

}  // namespace

ranked_graph::ranked_graph(const graph_ref& graph)
    : vertex_at(by_falling_degree(graph)),
      rank_of(inverse_of(vertex_at)),
      upward(upward_lists(graph, rank_of.data())),
      matrix_words(make_zeros<std::uint32_t>(hub_matrix::row_start(hubs_for(upward.ref)))),
      matrix{matrix_words.data(), hubs_for(upward.ref)} {
  fill_matrix(upward.ref, matrix);
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
