// Truss numbers by peeling edges in rounds (Kabir and Madduri, 2017). An edge's support is the
// number of triangles that it is still in. A round removes the edges whose support has fallen to
// the present level, and takes each of their triangles from its other two edges, once.
//
// There are thousands of rounds, so one resident kernel runs many. Whenever a quarter of the edges
// has gone, the lists are copied without them: the edges between hubs go last, and by then their
// lists are short.
#include <vespid/algorithms/truss.hpp>

#include <vespid/algorithms/detail/derived_graph.hpp>
#include <vespid/algorithms/detail/triangles/ranked_graph.hpp>
#include <vespid/parallel/detail/long_list_queue.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {
namespace {

using edge_id = std::uint32_t;
constexpr edge_id no_edge = ~edge_id{0};
constexpr std::uint32_t undecided = ~std::uint32_t{0};

struct side_tally {
  static constexpr bool is_wanted = true;

  graph_ref upward;
  std::uint32_t* by_slot;

  VESPID_DEVICE void add_to_corner(vertex_id /*rank*/, std::uint64_t /*triangles*/) const {}
  VESPID_DEVICE void add_to_side(slot_id slot, std::uint32_t triangles) const {
    atomic_add(by_slot[slot], triangles);
  }
  VESPID_DEVICE void add_to_far_side(vertex_id v, vertex_id w) const {
    add_to_side(upward.find(v, w), 1);
  }
};

device_array<std::uint32_t> count_support(const graph_ref& graph, pair_list_ref edges) {
  const ranked_graph ranked(graph);
  auto by_slot = make_zeros<std::uint32_t>(ranked.upward.targets.size());
  const side_tally sides{ranked.upward.ref, by_slot.data()};
  tally_triangles(ranked, sides);
  return tabulate<std::uint32_t>(
      edges.size, [=, rank = ranked.rank_of.data()] VESPID_DEVICE(std::size_t e) {
        const vertex_id u = rank[edges(e).first];
        const vertex_id v = rank[edges(e).second];
        return sides.by_slot[sides.upward.find(maximum{}(u, v), minimum{}(u, v))];
      });
}

/// A CSR of both directions, in which each arc knows its edge.
struct edge_lists {
  device_array<std::uint64_t> starts;
  device_array<vertex_id> targets;
  device_array<edge_id> edges;  ///< no_edge for a loop.
};

edge_lists lists_with_edges(const graph_ref& graph, pair_list_ref edges) {
  edge_lists all{prefix_sums<std::uint64_t>(graph.id_bound(),
                                            [graph] VESPID_DEVICE(std::size_t v) {
                                              return graph.degree(static_cast<vertex_id>(v));
                                            }),
                 make_array<vertex_id>(graph.num_arcs()), make_array<edge_id>(graph.num_arcs())};
  for_each_arc(graph, [=, start = all.starts.data(), target = all.targets.data(),
                       edge = all.edges.data()] VESPID_DEVICE(arc a) {
    const std::size_t e =
        edges.place_of(minimum{}(a.source, a.target), maximum{}(a.source, a.target));
    target[start[a.source] + a.index] = a.target;
    edge[start[a.source] + a.index] = a.source == a.target ? no_edge : static_cast<edge_id>(e);
  });
  return all;
}

/// Leaves out loops, and the edges that keeps(edge) refuses. The others have `arcs` arcs.
template <class Keeps>
edge_lists thinned(const edge_lists& lists, std::size_t arcs, const Keeps& keeps) {
  const edge_id* const edge = lists.edges.data();
  const auto places = prefix_sums<std::uint64_t>(
      lists.edges.size(),
      [=] VESPID_DEVICE(std::size_t i) { return edge[i] != no_edge && keeps(edge[i]) ? 1U : 0U; });
  const std::uint64_t* const place = places.data();
  edge_lists kept{tabulate<std::uint64_t>(lists.starts.size(), [=, start = lists.starts.data()]
                                          VESPID_DEVICE(std::size_t v) { return place[start[v]]; }),
                  make_array<vertex_id>(arcs), make_array<edge_id>(arcs)};
  for_each(lists.edges.size(), [=, target = lists.targets.data(), new_target = kept.targets.data(),
                                new_edge = kept.edges.data()] VESPID_DEVICE(std::size_t i) {
    if (place[i] == place[i + 1]) return;
    new_target[place[i]] = target[i];
    new_edge[place[i]] = edge[i];
  });
  return kept;
}

/// How far the peeling has come. Every thread has its own copy.
struct peeling_stage {
  edge_id removed = 0;
  std::uint32_t level = 0;
  /// Edges that are scheduled now are removed in the round after this one.
  std::uint32_t round = 0;
};

struct peeling_counters {
  edge_id scheduled;
  std::uint32_t least_support_inverted;
  peeling_stage stage;
};

/// An edge that is being removed. Each neighbour of one end is sought among those of the other.
struct removed_edge {
  std::uint64_t shorter;
  std::uint64_t longer;
  std::uint32_t longer_size;
  edge_id edge;
};

/// The body of the resident kernel. It returns once `enough` edges have been removed.
struct edge_peeler {
  static constexpr std::size_t most_edges_at_once = std::size_t{1} << 20;

  pair_list_ref edges;
  std::uint32_t* support;
  std::uint32_t* round_of;  ///< When each edge is removed; `undecided` until that is known.
  std::uint32_t* truss;
  edge_id* order;  ///< The edges in order of removal.
  peeling_counters* counters;
  long_list_queue<removed_edge> long_lists;

  // These are set anew for each launch.
  const std::uint64_t* starts = nullptr;
  const vertex_id* targets = nullptr;
  const edge_id* edge_at = nullptr;
  const edge_id* remaining = nullptr;
  std::size_t remaining_count = 0;
  peeling_stage first_stage;
  std::size_t enough = 0;

  VESPID_DEVICE void operator()(const grid& all, nothing& /*local*/) const {
    peeling_stage now = first_stage;
    while (now.removed < enough) {
      const edge_id end = counters->scheduled;
      all.sync();
      if (end == now.removed) {
        start_level(all, now);
        continue;
      }
      ++now.round;
      if (now.level > 0) remove_edges(all, now, end);
      now.removed = end;
    }
    if (all.group_index() == 0 && all.lanes().rank() == 0) counters->stage = now;
  }

 private:
  /// Moves on to the least support of any edge that is left, and schedules the edges that have it.
  VESPID_DEVICE void start_level(const grid& all, peeling_stage& now) const {
    const auto for_each_left = [&](auto visit) {
      distribute_blocked(all, 0, remaining_count, [&](std::size_t i, bool exists) {
        if (exists && round_of[remaining[i]] == undecided) visit(remaining[i]);
      });
    };
    std::uint32_t least = undecided;
    for_each_left([&](edge_id e) { least = minimum{}(least, support[e]); });
    least = reduce_lanes(all.lanes(), least, minimum{});
    if (all.lanes().rank() == 0) atomic_max(counters->least_support_inverted, ~least);
    all.sync();
    now.level = ~counters->least_support_inverted;
    for_each_left([&](edge_id e) {
      if (support[e] == now.level) schedule_removal(e, now);
    });
    all.sync();
    if (all.group_index() == 0 && all.lanes().rank() == 0) counters->least_support_inverted = 0;
  }

  VESPID_DEVICE void remove_edges(const grid& all, const peeling_stage& now,
                                  std::size_t end) const {
    const auto visit = [&](const removed_edge& own, std::uint64_t index) {
      const vertex_id third = targets[own.shorter + index];
      const vertex_id* const list = targets + own.longer;
      const std::uint32_t place =
          partition_point(0U, own.longer_size, [&](std::uint32_t i) { return list[i] < third; });
      if (place == own.longer_size || list[place] != third) return;
      break_triangle(own.edge, edge_at[own.shorter + index], edge_at[own.longer + place], now);
    };
    for (std::size_t first = now.removed; first < end; first += most_edges_at_once) {
      distribute_cyclic(all, minimum{}(end - first, +most_edges_at_once),
                        [&](std::size_t i, bool exists) {
                          removed_edge own{};
                          std::uint64_t length = 0;
                          if (exists) {
                            const edge_id e = order[first + i];
                            const auto [u, v] = edges(e);
                            const bool is_shorter = degree(u) <= degree(v);
                            own = {starts[is_shorter ? u : v], starts[is_shorter ? v : u],
                                   degree(is_shorter ? v : u), e};
                            length = degree(is_shorter ? u : v);
                          }
                          long_lists.start(all.lanes(), own, length, visit);
                        });
      long_lists.complete(all, visit);
      if (first + most_edges_at_once < end) all.sync();
    }
  }

  [[nodiscard]] VESPID_DEVICE std::uint32_t degree(vertex_id v) const {
    return static_cast<std::uint32_t>(starts[v + 1] - starts[v]);
  }

  /// Removing `e` lowers the support of the triangle's other sides, unless an earlier round broke
  /// it. If two of its sides go in this round, the lesser of them lowers the third.
  VESPID_DEVICE void break_triangle(edge_id e, edge_id a, edge_id b,
                                    const peeling_stage& now) const {
    const std::uint32_t round_of_a = atomic_load(round_of[a]);
    const std::uint32_t round_of_b = atomic_load(round_of[b]);
    const auto lower = [&](edge_id side, edge_id partner, std::uint32_t partners_round) {
      const bool acts = partners_round > now.round || (partners_round == now.round && e < partner);
      if (acts && atomic_subtract(support[side], 1) == now.level + 1) schedule_removal(side, now);
    };
    if (round_of_a > now.round) lower(a, b, round_of_b);
    if (round_of_b > now.round) lower(b, a, round_of_a);
  }

  VESPID_DEVICE void schedule_removal(edge_id e, const peeling_stage& now) const {
    atomic_store(round_of[e], now.round + 1);
    truss[e] = now.level + 2;
    order[add_together(counters->scheduled, 1)] = e;
  }
};

/// Returns the last level.
std::uint32_t peel_edges(const graph_ref& graph, pair_list_ref edges, std::uint32_t* truss) {
  auto support = count_support(graph, edges);
  auto rounds = make_filled(edges.size, undecided);
  auto order = make_array<edge_id>(edges.size);
  auto counters = make_zeros<peeling_counters>(1);
  long_list_storage<removed_edge> long_lists;
  edge_peeler peeler{edges,
                     support.data(),
                     rounds.data(),
                     truss,
                     order.data(),
                     counters.data(),
                     long_lists.reserve(minimum{}(edges.size, +edge_peeler::most_edges_at_once))};
  edge_lists lists = lists_with_edges(graph, edges);
  peeling_stage now;
  const progress_counter counter("edges", now.removed, edges.size);
  for (; now.removed < edges.size; now = read_back(&counters.data()->stage)) {
    const auto is_left = [round_of = rounds.data(), round = now.round]
        VESPID_DEVICE(std::size_t e) { return round_of[e] > round; };
    const auto remaining = select<edge_id>(
        edges.size, is_left, [] VESPID_DEVICE(std::size_t e) { return static_cast<edge_id>(e); });
    lists = thinned(lists, 2 * remaining.size(), is_left);
    peeler.starts = lists.starts.data();
    peeler.targets = lists.targets.data();
    peeler.edge_at = lists.edges.data();
    peeler.remaining = remaining.data();
    peeler.remaining_count = remaining.size();
    peeler.first_stage = now;
    // A copy reads all vertices and edges, which the last few edges would not repay.
    const bool are_few = remaining.size() < (edges.size + graph.id_bound()) / 256;
    peeler.enough = are_few ? edges.size : now.removed + divide_up(remaining.size(), 4U);
    constexpr std::size_t edges_per_group = group::size == 1 ? 4096 : 16;
    run_resident<nothing>(remaining.size() / edges_per_group, peeler);
  }
  return now.level;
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
  require(edges.size < no_edge, "the number of edges", static_cast<double>(edges.size),
          "below 2^32 - 1 for truss numbers");
  truss_result result{
      .sources = tabulate<vertex_id>(
          edges.size, [edges] VESPID_DEVICE(std::size_t e) { return edges(e).first; }),
      .targets = tabulate<vertex_id>(
          edges.size, [edges] VESPID_DEVICE(std::size_t e) { return edges(e).second; }),
      .truss = make_array<std::uint32_t>(edges.size)};
  if (edges.size > 0) result.max_truss = peel_edges(lists.ref(), edges, result.truss.data()) + 2;
  return result;
}

}  // namespace vespid::detail
