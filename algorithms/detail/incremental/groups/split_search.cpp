// The search is that of Even and Shiloach (1981), for many links at once.
//
// A *region* grows within its group from each end of each lost link, and regions that touch become
// one *set*. Sets that lost links used to join are a *cluster*. A set that has seen all its arcs is
// *closed*: it is a whole piece. Once a cluster has at most one set that is open, any old path
// through it has a way round, so the search ends there, mostly a few arcs from where it began.
#include <vespid/algorithms/detail/incremental/groups/split_search.hpp>

#include <algorithm>
#include <cstddef>
#include <tuple>
#include <utility>
#include <vector>

#include <vespid/algorithms/detail/incremental/both_lists.hpp>
#include <vespid/algorithms/detail/union_find.hpp>
#include <vespid/parallel/detail/grid_loops.hpp>
#include <vespid/queue/detail/broker.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {
namespace {

/// The ends of link i are the regions 2i and 2i + 1. Sets and clusters are named by their least
/// region.
using region_id = std::uint32_t;
constexpr region_id no_region = ~region_id{0};

/// What is known of a closed set.
struct group_piece {
  region_id set;
  vertex_id size = 0;
  vertex_id smallest = no_vertex;
  vertex_id group = no_vertex;
  vertex_id group_size = 0;
  vertex_id new_id = no_vertex;  ///< no_vertex if it keeps the group's.
};

struct explored_vertex {
  vertex_id vertex;
  std::uint32_t arcs_seen;
  region_id set;  ///< The vertex's set as of the start of the round. So is `cluster`.
  region_id cluster;
};

/// Counts the vertices that have arcs left to see.
struct open_count {
  std::uint32_t in_set;
  std::uint32_t in_cluster;
  /// The cluster's greatest in_set in the high half, and that set in the low.
  std::uint64_t leader;
};

/// The counters of one search, which start as zeros.
struct split_counters {
  alignas(cache_line) std::uint64_t explored;
  /// One more than the last round in which a region grew.
  alignas(cache_line) std::uint32_t last_growth;
  std::uint32_t gave_up;
  std::uint32_t any_closed;
};

struct split_search {
  /// A group of up to this many vertices is searched to its end, since its rest may well be the
  /// smaller part.
  static constexpr vertex_id small_group = 32;

  both_lists lists;
  groups_ref groups;
  bool needs_weight;
  const lost_link* lost;
  std::size_t links;
  region_id* region_of;  ///< Each vertex's. It is no_region at first, and again at the end.
  explored_vertex* explored;
  std::size_t capacity;
  union_find sets;
  union_find clusters;
  /// Two counts for each region: one round's counts are cleared while the other's are read.
  open_count* counts;
  group_piece* pieces;  ///< One for each region.
  split_counters* counters;

  /// Runs the search; all threads of the grid call this. Leaves each explored vertex with its set.
  VESPID_DEVICE void run(grid all) const {
    constexpr std::uint64_t round_cost = group::size == 1 ? 256 : 100'000;
    const std::uint64_t budget = group_splitter::fresh_cost(lists.graph) + 32 * round_cost;
    start_regions(all);
    std::uint64_t cost = 0;
    for (std::uint32_t round = 0;; ++round) {
      const std::size_t count = counters->explored;
      cost += count + round_cost;
      if (count > capacity || cost > budget) return give_up();
      count_open(all, count, counts_of(round));
      all.sync();
      grow(all, count, round);
      all.sync();
      if (counters->last_growth <= round) return finish(all, count, counts_of(round));
    }
  }

 private:
  [[nodiscard]] VESPID_DEVICE std::size_t regions() const { return 2 * links; }
  [[nodiscard]] VESPID_DEVICE open_count* counts_of(std::uint32_t round) const {
    return counts + round % 2 * regions();
  }
  VESPID_DEVICE void give_up() const {
    if (load_cached(counters->gave_up) == 0) atomic_store(counters->gave_up, 1);
  }

  VESPID_DEVICE void claim(vertex_id v, region_id region) const {
    const region_id owner = atomic_compare_exchange(region_of[v], no_region, region);
    if (owner == no_region) {
      const std::uint64_t place = add_together(counters->explored, 1);
      if (place < capacity) explored[place] = {v, 0, region, region};
    } else if (owner != region && sets.join(owner, region)) {
      clusters.join(owner, region);
    }
  }

  /// Calls visit(region, vertex) for the ends that are still in their link's group, or for those
  /// that are not, and syncs the grid.
  template <class Visit>
  VESPID_DEVICE void for_each_end(grid all, bool are_members, Visit visit) const {
    distribute_blocked(all, 0, regions(), [&](std::size_t i, bool exists) {
      if (!exists || lost[i / 2].group == no_vertex) return;
      const vertex_id v = lost[i / 2].ends[i % 2];
      if ((groups.id[v] == lost[i / 2].group) == are_members) visit(static_cast<region_id>(i), v);
    });
    all.sync();
  }

  VESPID_DEVICE void start_regions(grid all) const {
    distribute_blocked(all, 0, regions(), [&](std::size_t i, bool exists) {
      if (!exists) return;
      sets.parent[i] = static_cast<region_id>(i);
      clusters.parent[i] = static_cast<region_id>(i - i % 2);
      counts[i] = {};
      pieces[i] = {static_cast<region_id>(i)};
    });
    all.sync();
    // Old paths led through a vertex that has left, so all its links are one cluster.
    for_each_end(all, false, [&](region_id region, vertex_id v) {
      const region_id first = atomic_compare_exchange(region_of[v], no_region, region);
      if (first != no_region) clusters.join(first, region);
    });
    for_each_end(all, false,
                 [&](region_id /*region*/, vertex_id v) { atomic_store(region_of[v], no_region); });
    for_each_end(all, true, [&](region_id region, vertex_id v) { claim(v, region); });
  }

  VESPID_DEVICE void count_open(grid all, std::size_t count, open_count* open) const {
    distribute_blocked(all, 0, count, [&](std::size_t i, bool exists) {
      explored_vertex own = exists ? explored[i] : explored_vertex{};
      const bool is_open = exists && own.arcs_seen < lists.degree(own.vertex);
      if (is_open) {
        own.set = sets.root_of(own.set);
        own.cluster = clusters.root_of(own.set);
        explored[i] = own;
      }
      const lane_subset alike(all.lanes(), is_open, own.set);
      if (!is_open || alike.rank() != 0) return;
      // The last thread to add to a set sees its total, so the greatest sum that any thread sees is
      // right.
      const std::uint64_t sum = atomic_add(open[own.set].in_set, alike.size()) + alike.size();
      atomic_add(open[own.cluster].in_cluster, alike.size());
      atomic_max(open[own.cluster].leader, sum << 32 | own.set);
    });
  }

  /// A set that dwarfs the rest of its cluster waits for the other sets to reach it, or to close.
  [[nodiscard]] VESPID_DEVICE static bool waits(region_id set, const open_count& cluster) {
    const std::uint64_t greatest = cluster.leader >> 32;
    return static_cast<region_id>(cluster.leader) == set &&
           4 * (cluster.in_cluster - greatest) < greatest;
  }

  VESPID_DEVICE void grow(grid all, std::size_t count, std::uint32_t round) const {
    const group lanes = all.lanes();
    distribute_blocked(all, 0, regions(), [&](std::size_t i, bool exists) {
      if (exists) counts_of(round + 1)[i] = {};
    });
    bool has_grown = false;
    distribute_blocked(all, 0, count, [&](std::size_t i, bool exists) {
      const explored_vertex own = exists ? explored[i] : explored_vertex{};
      // A hub's first few arcs are mostly enough, so the search reads more of them only as the
      // rounds go by.
      const std::uint32_t helping = minimum{}(maximum{}(own.arcs_seen, 8U), 256U);
      std::uint32_t arcs =
          exists ? minimum{}(lists.degree(own.vertex) - own.arcs_seen, helping) : 0;
      const bool may_wait = arcs > 0 && groups.size[groups.id[own.vertex]] > small_group;
      if (may_wait && waits(own.set, counts_of(round)[own.cluster])) arcs = 0;
      if (arcs > 0) explored[i].arcs_seen += arcs;
      has_grown |= arcs > 0;
      share_items(lanes, arcs, [&](shared_item item) {
        const explored_vertex from = lanes.shuffle(own, item.owner);
        if (!item.exists) return;
        const std::uint32_t index = from.arcs_seen + item.index;
        const vertex_id to = lists.neighbor(from.vertex, index);
        if (groups.id[to] != groups.id[from.vertex]) return;
        if (!needs_weight || lists.weight(from.vertex, index) > 0) claim(to, from.set);
      });
    });
    if (any(lanes, has_grown) && lanes.rank() == 0) atomic_store(counters->last_growth, round + 1);
  }

  VESPID_DEVICE void finish(grid all, std::size_t count, const open_count* open) const {
    distribute_blocked(all, 0, count, [&](std::size_t i, bool exists) {
      if (!exists) return;
      const vertex_id v = explored[i].vertex;
      const region_id set = explored[i].set = sets.root_of(explored[i].set);
      region_of[v] = no_region;
      if (open[set].in_set > 0) return;
      atomic_min(pieces[set].smallest, v);
      if (add_together(pieces[set].size, 1) > 0) return;
      pieces[set].group = groups.id[v];
      pieces[set].group_size = groups.size[groups.id[v]];
      atomic_store(counters->any_closed, 1);
    });
  }
};

struct search_outcome {
  std::uint64_t explored;
  bool gave_up;
  bool any_closed;
};

search_outcome run_search(const split_search& search) {
  constexpr std::size_t vertices_per_group = 128;
  constexpr std::size_t links_per_thread = 64;
  const std::size_t groups =
      group::size == 1 ? search.links / links_per_thread
                       : group_splitter::fresh_cost(search.lists.graph) / vertices_per_group;
  run_resident<char>(groups,
                     [search] VESPID_DEVICE(grid all, char& /*local*/) { search.run(all); });
  return evaluate<search_outcome>([counters = search.counters] VESPID_DEVICE() {
    return search_outcome{counters->explored, counters->gave_up != 0, counters->any_closed != 0};
  });
}

/// The sets that need new ids, in order of their smallest members. Nothing if one of them would
/// keep its group's id in place of a rest that the search has not listed.
std::optional<std::vector<region_id>> losers_among(std::vector<group_piece> pieces) {
  std::ranges::sort(pieces, {}, [](const group_piece& one) {
    return std::tuple(one.group, ~one.size, one.smallest);
  });
  std::vector<group_piece> losers;
  for (auto largest = pieces.begin(), end = largest; largest != pieces.end(); largest = end) {
    vertex_id rest = largest->group_size;
    for (; end != pieces.end() && end->group == largest->group; ++end) rest -= end->size;
    if (rest > 0 && rest <= largest->size) return std::nullopt;
    losers.insert(losers.end(), rest > 0 ? largest : largest + 1, end);
  }
  std::ranges::sort(losers, {}, &group_piece::smallest);
  std::vector<region_id> sets(losers.size());
  std::ranges::transform(losers, sets.begin(), &group_piece::set);
  return sets;
}

std::optional<device_array<split_vertex>> rename_pieces(const split_search& search,
                                                        std::size_t explored, lasting_ids& groups) {
  group_piece* const piece = search.pieces;
  const auto closed = select<group_piece>(
      2 * search.links, [piece] VESPID_DEVICE(std::size_t i) { return piece[i].size > 0; },
      read_from<group_piece>{piece});
  const std::optional<std::vector<region_id>> losers = losers_among(closed.to_host());
  if (!losers) return std::nullopt;
  if (losers->empty()) return device_array<split_vertex>();
  const device_array<region_id> sets(this_device(), *losers);
  const device_array<vertex_id> fresh = groups.take_free_ids(sets.size());
  for_each(sets.size(), [piece, set = sets.data(), id = fresh.data()]
           VESPID_DEVICE(std::size_t i) { piece[set[i]].new_id = id[i]; });
  return tabulate<split_vertex>(
      explored, [piece, all = search.explored, ids = search.groups] VESPID_DEVICE(std::size_t i) {
        const group_piece& own = piece[all[i].set];
        if (own.new_id != no_vertex) ids.move(all[i].vertex, own.new_id);
        return split_vertex{all[i].vertex, own.new_id != no_vertex ? own.group : no_vertex};
      });
}

}  // namespace

std::optional<device_array<split_vertex>> group_splitter::split(const graph_ref& graph,
                                                                lasting_ids& groups,
                                                                std::span<const lost_link> lost) {
  if (lost.empty()) return device_array<split_vertex>();
  // The array is moved back into the member only if the search leaves it clean.
  device_array<region_id> region_of = std::move(region_of_);
  lengthen(region_of, graph.id_bound(), no_region);
  const std::size_t regions = 2 * lost.size();
  auto explored = make_array<explored_vertex>(1024 + graph.id_bound() / 4);
  auto sets = make_array<region_id>(regions);
  auto clusters = make_array<region_id>(regions);
  auto counts = make_array<open_count>(2 * regions);
  auto pieces = make_array<group_piece>(regions);
  auto counters = make_zeros<split_counters>(1);
  const split_search search{.lists = {graph},
                            .groups = groups.ref(),
                            .needs_weight = needs_weight_,
                            .lost = lost.data(),
                            .links = lost.size(),
                            .region_of = region_of.data(),
                            .explored = explored.data(),
                            .capacity = explored.size(),
                            .sets = {sets.data()},
                            .clusters = {clusters.data()},
                            .counts = counts.data(),
                            .pieces = pieces.data(),
                            .counters = counters.data()};
  const search_outcome found = run_search(search);
  if (found.gave_up) return std::nullopt;
  region_of_ = std::move(region_of);
  if (!found.any_closed) return device_array<split_vertex>();
  return rename_pieces(search, found.explored, groups);
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
