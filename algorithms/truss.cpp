// Truss numbers by peeling edges in rounds (Kabir and Madduri, 2017). An edge's support is the
// number of triangles that it is still in. A round removes the edges whose support has fallen to
// the present level, and takes each of their triangles from its other two edges, once.
#include <vespid/algorithms/truss.hpp>

#include <limits>

#include <vespid/algorithms/detail/derived_graph.hpp>
#include <vespid/algorithms/detail/intersect.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {
namespace {

using edge_id = std::uint32_t;
constexpr std::uint32_t undecided = ~std::uint32_t{0};

struct peeling {
  pair_list_ref edges;
  const edge_id* edge_in;  ///< The edge that each slot's arc belongs to.
  std::uint32_t* support;
  /// The round in which each edge is removed; `undecided` until that is known.
  std::uint32_t* round_of;
  std::uint32_t* truss;
  edge_id* order;  ///< The edges in order of removal.
  edge_id* ordered;
  std::uint32_t level = 0;
  /// Edges that are scheduled now are removed in the round after this one.
  std::uint32_t round = 0;

  VESPID_DEVICE void schedule_removal(edge_id e) const {
    atomic_store(round_of[e], round + 1);
    truss[e] = level + 2;
    order[add_together(*ordered, 1)] = e;
  }

  /// Removing `e` breaks its triangle with `other` and `partner`, which lowers the support of
  /// `other`. If `partner` is removed in the same round, only the lesser of `e` and `partner`
  /// lowers it.
  VESPID_DEVICE void lower_support(edge_id other, edge_id e, edge_id partner) const {
    const std::uint32_t partners_round = atomic_load(round_of[partner]);
    const bool acts = partners_round > round || (partners_round == round && e < partner);
    if (acts && atomic_load(round_of[other]) > round &&
        atomic_subtract(support[other], 1) == level + 1)
      schedule_removal(other);
  }
};

/// A loop is no edge, and makes no triangle.
VESPID_DEVICE bool is_third(common_neighbor c, vertex_pair edge) {
  return c.vertex != edge.first && c.vertex != edge.second;
}

device_array<edge_id> number_slots(const graph_ref& graph, pair_list_ref edges) {
  auto ids = make_array<edge_id>(slot_bound(graph));
  for_each(edges.size, [=, id = ids.data()] VESPID_DEVICE(std::size_t e) {
    const vertex_pair ends = edges(e);
    id[graph.find(ends.first, ends.second)] = static_cast<edge_id>(e);
    id[graph.find(ends.second, ends.first)] = static_cast<edge_id>(e);
  });
  return ids;
}

device_array<std::uint32_t> count_support(const graph_ref& graph, pair_list_ref edges) {
  auto support = make_array<std::uint32_t>(edges.size);
  sum_common_neighbors<std::uint32_t>(
      graph, edges.size, edges,
      [edges]
      VESPID_DEVICE(std::size_t e, common_neighbor c) { return is_third(c, edges(e)) ? 1U : 0U; },
      [out = support.data()] VESPID_DEVICE(std::size_t e, std::uint32_t sum) { out[e] = sum; });
  return support;
}

/// Moves on to the least support of any edge that is left, and schedules the removal of the edges
/// that have it.
void start_level(peeling& state) {
  const auto support_left = [state] VESPID_DEVICE(std::size_t e) {
    return state.round_of[e] == undecided ? state.support[e] : undecided;
  };
  state.level = reduce(state.edges.size, undecided, support_left, minimum{});
  for_each(state.edges.size, [=] VESPID_DEVICE(std::size_t e) {
    if (support_left(e) == state.level) state.schedule_removal(static_cast<edge_id>(e));
  });
}

void remove_edges(const graph_ref& graph, const peeling& state, const edge_id* scheduled,
                  std::size_t count) {
  sum_common_neighbors<nothing>(
      graph, count, [=] VESPID_DEVICE(std::size_t i) { return state.edges(scheduled[i]); },
      [=] VESPID_DEVICE(std::size_t i, common_neighbor c) {
        if (is_third(c, state.edges(scheduled[i]))) {
          state.lower_support(state.edge_in[c.from_first], scheduled[i],
                              state.edge_in[c.from_second]);
          state.lower_support(state.edge_in[c.from_second], scheduled[i],
                              state.edge_in[c.from_first]);
        }
        return nothing{};
      },
      [] VESPID_DEVICE(std::size_t, nothing) {});
}

}  // namespace
}  // namespace VESPID_BACKEND

truss_result run_truss_numbers(this_backend /*on*/, const graph& g) {
  const arc_lists lists(g, arc_direction::both, false);
  const pair_list sorted = collect_pairs(lists.ref(), lists.ref().num_arcs() / 2,
                                         [] VESPID_DEVICE(arc a, const pair_sink& add) {
                                           if (a.source < a.target) add(a.source, a.target);
                                         });
  const pair_list_ref edges = sorted.ref();
  require(edges.size < undecided, "the number of edges", static_cast<double>(edges.size),
          "below 2^32 - 1 for truss numbers");
  truss_result result{
      .sources = tabulate<vertex_id>(
          edges.size, [edges] VESPID_DEVICE(std::size_t e) { return edges(e).first; }),
      .targets = tabulate<vertex_id>(
          edges.size, [edges] VESPID_DEVICE(std::size_t e) { return edges(e).second; }),
      .truss = make_array<std::uint32_t>(edges.size)};

  const auto edge_in = number_slots(lists.ref(), edges);
  auto support = count_support(lists.ref(), edges);
  auto rounds = make_filled(edges.size, undecided);
  auto order = make_array<edge_id>(edges.size);
  auto ordered = make_zeros<edge_id>(1);
  peeling state{edges,        edge_in.data(), support.data(), rounds.data(), result.truss.data(),
                order.data(), ordered.data()};
  edge_id removed = 0;
  const progress_counter counter("edges", removed, edges.size);
  while (removed < edges.size) {
    if (read_back(state.ordered) == removed) start_level(state);
    const edge_id scheduled = read_back(state.ordered);
    ++state.round;
    if (state.level > 0)
      remove_edges(lists.ref(), state, state.order + removed, scheduled - removed);
    removed = scheduled;
    result.max_truss = state.level + 2;
  }
  return result;
}

}  // namespace vespid::detail
