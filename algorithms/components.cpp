// Connected components by Afforest (Sutton, Ben-Nun and Barak, IPDPS 2018).
//
// Joining each vertex to just two neighbours already forms most of the largest component. That
// component's vertices can then be skipped, since any arc that leaves it is also seen from the
// other end. On a road map few vertices have more than two smaller neighbours, so there each vertex
// is simply joined to all its smaller neighbours.
#include <vespid/algorithms/components.hpp>

#include <algorithm>
#include <bit>

#include <vespid/algorithms/detail/union_find.hpp>
#include <vespid/graph/detail/for_each_arc.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// Threads that join neighbouring vertices at the same moment make long chains of roots. So
/// stretches of vertices are taken in a scattered order, within windows whose parents fit in the
/// cache.
class scattered_order {
 public:
  explicit scattered_order(vertex_id count)
      : count_(count),
        window_(std::min(std::bit_ceil(divide_up(count, +stretch)), +most_stretches)) {}

  /// The number of places in the order. Some may lie past the last vertex.
  [[nodiscard]] std::size_t length() const {
    return round_up(std::size_t{count_}, window_ * stretch);
  }

  VESPID_DEVICE std::size_t operator[](std::size_t i) const {
    const std::size_t low_bits = window_ - 1;
    const std::size_t turn = i / stretch;
    return ((turn & ~low_bits) | (turn * odd_step & low_bits)) * stretch + i % stretch;
  }

 private:
  static constexpr std::uint32_t stretch = 256;
  static constexpr std::uint32_t most_stretches = 1 << 14;
  static constexpr std::uint32_t odd_step = 2'654'435'761;

  vertex_id count_;
  std::uint32_t window_;  ///< The stretches in a window: a power of two.
};

/// Joins each vertex to its first two neighbours, if they are smaller. Lists are sorted, so the
/// first is the best parent, and needs no atomic operation. Returns the sum of the degrees of the
/// vertices that have more smaller neighbours.
inline std::uint64_t join_two_neighbors(const graph_ref& graph, union_find sets) {
  const vertex_id count = graph.id_bound();
  auto seconds = make_array<vertex_id>(count);
  vertex_id* const second = seconds.data();
  const std::uint64_t arcs_left = reduce(count, std::uint64_t{0}, [=] VESPID_DEVICE(std::size_t i) {
    const auto v = static_cast<vertex_id>(i);
    const neighbor_range list = graph.neighbors(v);
    const auto smaller = [&](std::uint32_t k) {
      return k < list.size() ? minimum{}(list[k], v) : v;
    };
    const vertex_id least[] = {smaller(0), smaller(1), smaller(2)};
    sets.parent[v] = least[0];
    second[v] = least[1];
    return std::uint64_t{least[2] < v ? list.size() : 0};
  });

  const scattered_order order(count);
  for_each(order.length(), [=] VESPID_DEVICE(std::size_t i) {
    if (const std::size_t v = order[i]; v < count && second[v] < v) {
      sets.join(static_cast<vertex_id>(v), second[v]);
    }
  });
  return arcs_left;
}

/// In an undirected graph, an edge is seen from its larger end.
inline void join_smaller_neighbors(const graph_ref& graph, union_find sets) {
  for_each_arc(
      graph,
      [=] VESPID_DEVICE(vertex_id v) { return graph.degree(v) > 2 && graph.neighbors(v)[2] < v; },
      [=] VESPID_DEVICE(arc a) {
        if (a.index >= 2 && a.target < a.source) sets.join(a.source, a.target);
      });
}

/// Returns one word whose low half is the most frequent root among a few sampled vertices.
inline device_array<std::uint64_t> guess_largest(union_find sets, vertex_id id_bound) {
  constexpr std::size_t samples = 64;
  const auto roots = tabulate<vertex_id>(samples, [=] VESPID_DEVICE(std::size_t i) {
    return sets.root_of(static_cast<vertex_id>(mix(i) % id_bound));
  });
  auto best = make_zeros<std::uint64_t>(1);
  for_each(samples, [root = roots.data(), out = best.data()] VESPID_DEVICE(std::size_t i) {
    std::uint64_t votes = 0;
    for (std::size_t other = 0; other < samples; ++other) votes += root[other] == root[i] ? 1 : 0;
    atomic_max(*out, votes << 32 | root[i]);
  });
  return best;
}

inline void join_other_neighbors(const graph_ref& graph, union_find sets) {
  const auto guess = guess_largest(sets, graph.id_bound());
  const auto is_outside = [=, largest = guess.data()] VESPID_DEVICE(vertex_id v) {
    return !graph.has_in_edges() || sets.root_of(v) != static_cast<vertex_id>(*largest);
  };
  for_each_arc(graph, is_outside, [=] VESPID_DEVICE(arc a) {
    if (a.index >= 2 || a.target > a.source) sets.join(a.source, a.target);
  });
  if (graph.directed() && graph.has_in_edges()) {
    for_each_arc(graph.reversed(), is_outside,
                 [=] VESPID_DEVICE(arc a) { sets.join(a.source, a.target); });
  }
}

}  // namespace VESPID_BACKEND

components_result run_components(this_backend /*on*/, const graph& g) {
  const graph_ref graph = g.ref();
  if (graph.id_bound() == 0) return {.label = make_array<vertex_id>(0)};
  auto parents = make_array<vertex_id>(graph.id_bound());
  const union_find sets{parents.data()};
  const std::uint64_t arcs_left = join_two_neighbors(graph, sets);
  if (graph.directed() || arcs_left > graph.id_bound()) {
    join_other_neighbors(graph, sets);
  } else if (arcs_left > 0) {
    join_smaller_neighbors(graph, sets);
  }

  auto labels = tabulate<vertex_id>(graph.id_bound(), [=] VESPID_DEVICE(std::size_t i) {
    const auto v = static_cast<vertex_id>(i);
    return graph.contains(v) ? sets.root_of(v) : no_vertex;
  });
  const vertex_id count = reduce(graph.id_bound(), vertex_id{0},
                                 [label = labels.data()]
                                 VESPID_DEVICE(std::size_t v) { return vertex_id{label[v] == v}; });
  return {std::move(labels), count};
}

}  // namespace vespid::detail
