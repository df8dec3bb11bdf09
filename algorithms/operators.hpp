// Operators for algorithms of your own. Each operator divides its work evenly whatever the degrees
// are, and has finished when it returns.
//
// The steps that you give them are `[=] VESPID_DEVICE(...)` lambdas, which run many at once. Under
// nvcc they run on the GPU, and under a C++ compiler on the CPU: the graph, and all memory that
// they touch, must be on operator_device(). Spans may be in host or device memory.
#pragma once

#include <cstddef>
#include <span>

#include <vespid/algorithms/detail/advance.hpp>
#include <vespid/algorithms/detail/checks.hpp>
#include <vespid/algorithms/detail/intersect.hpp>
#include <vespid/algorithms/detail/operator_scope.hpp>
#include <vespid/graph/arc.hpp>
#include <vespid/graph/detail/staged_batch.hpp>
#include <vespid/graph/graph.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid {
inline namespace VESPID_BACKEND {

/// Calls visit(vertex_id) for each vertex that is not erased.
template <class Visit>
void for_each_vertex(const graph& g, const Visit& visit, stream work = {}) {
  const detail::operator_scope scope(g.device(), work);
  detail::for_each(g.id_bound(), [visit, ref = g.ref()] VESPID_DEVICE(std::size_t i) {
    if (const auto v = static_cast<vertex_id>(i); ref.contains(v)) visit(v);
  });
  scope.finish();
}

/// Calls visit(arc) for each edge. An undirected edge comes once, with source <= target.
template <class Visit>
void for_each_edge(const graph& g, const Visit& visit, stream work = {}) {
  const detail::operator_scope scope(g.device(), work);
  detail::for_each_arc(g.ref(), [visit, directed = g.directed()] VESPID_DEVICE(arc a) {
    if (directed || a.source <= a.target) visit(a);
  });
  scope.finish();
}

/// Calls follow(arc) for each arc that leaves `frontier`, and returns the targets of the arcs for
/// which it gave true: each once, in no fixed order. Throws invalid_input if a vertex is not in
/// `g`.
template <class Follow>
device_array<vertex_id> advance(const graph& g, std::span<const vertex_id> frontier,
                                const Follow& follow, stream work = {}) {
  const detail::operator_scope scope(g.device(), work);
  detail::staging copies(g.device());
  frontier = copies.bring(frontier);
  detail::check_vertices(g.ref(), frontier, "the frontier's");
  return detail::advance_frontier(g.ref(), frontier, follow);
}

/// For each vertex, value(arc) combined over the arcs that leave it; `identity` if there are none.
/// `combine` must be associative and commutative. Floating-point results repeat from run to run.
template <class T, class Value, class Combine = std::plus<>>
device_array<T> reduce_neighbors(const graph& g, T identity, const Value& value,
                                 Combine combine = {}, stream work = {}) {
  const detail::operator_scope scope(g.device(), work);
  auto totals = detail::make_array<T>(g.id_bound());
  detail::reduce_lists(
      detail::list_set(g.ref()), identity,
      [value] VESPID_DEVICE(std::size_t, arc a) { return value(a); }, combine,
      [out = totals.data()] VESPID_DEVICE(std::size_t v, T total) { out[v] = total; });
  scope.finish();
  return totals;
}

/// For each i, the sum of value(i, common_neighbor) over the vertices to which both first[i] and
/// second[i] have an arc. Throws invalid_input if a vertex is not in `g`.
template <class T, class Value>
device_array<T> intersect(const graph& g, std::span<const vertex_id> first,
                          std::span<const vertex_id> second, const Value& value, stream work = {}) {
  const detail::operator_scope scope(g.device(), work);
  detail::staging copies(g.device());
  auto totals = detail::make_array<T>(first.size());
  detail::sum_common_neighbors<T>(
      g.ref(), first.size(), detail::checked_pairs(g.ref(), copies, first, second), value,
      [out = totals.data()] VESPID_DEVICE(std::size_t i, T total) { out[i] = total; });
  scope.finish();
  return totals;
}

}  // namespace VESPID_BACKEND
}  // namespace vespid
