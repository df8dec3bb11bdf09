#include <vespid/algorithms/degrees.hpp>

#include <vespid/algorithms/arc_lists.hpp>
#include <vespid/algorithms/detail/reduce_lists.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {
namespace {

void add_weights_of_lists(const graph_ref& lists, bool doubles_loops, double* total) {
  sum_lists<double>(
      list_set(lists),
      [=] VESPID_DEVICE(std::size_t, arc a) {
        return lists.weight(a.slot) * (doubles_loops && a.source == a.target ? 2 : 1);
      },
      [=] VESPID_DEVICE(std::size_t v, double sum) { total[v] += sum; });
}

}  // namespace
}  // namespace VESPID_BACKEND

device_array<std::uint32_t> run_degrees(this_backend /*on*/, const graph& g,
                                        arc_direction direction) {
  const graph_ref graph = g.ref();
  auto degrees = tabulate<std::uint32_t>(g.id_bound(), [=] VESPID_DEVICE(std::size_t i) {
    const auto v = static_cast<vertex_id>(i);
    if (direction == arc_direction::out) return graph.degree(v);
    const bool both = direction == arc_direction::both;
    if (!graph.directed()) return graph.degree(v) + (both && graph.find(v, v) != no_slot ? 1 : 0);
    return (both ? graph.degree(v) : 0) + (graph.has_in_edges() ? graph.reversed().degree(v) : 0);
  });
  if (direction != arc_direction::out && !graph.has_in_edges()) {
    for_each_arc(
        graph, [degree = degrees.data()] VESPID_DEVICE(arc a) { atomic_add(degree[a.target], 1); });
  }
  return degrees;
}

device_array<double> run_weighted_degrees(this_backend /*on*/, const graph& g,
                                          arc_direction direction) {
  auto totals = make_zeros<double>(g.id_bound());
  if (!g.directed() || direction != arc_direction::in) {
    add_weights_of_lists(g.ref(), !g.directed() && direction == arc_direction::both, totals.data());
  }
  if (g.directed() && direction != arc_direction::out) {
    add_weights_of_lists(arc_lists(g, arc_direction::in).ref(), false, totals.data());
  }
  return totals;
}

}  // namespace vespid::detail
