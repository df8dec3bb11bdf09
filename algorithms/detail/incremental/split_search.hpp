// Finds the pieces that erased edges have cut off their components, after Even and Shiloach (1981).
//
// A *region* grows from each end of each erased edge, and regions that touch become one *set*. Sets
// that erased edges used to link are a *cluster*. A set that has seen all its arcs is *closed*: it
// is a whole component. Once a cluster has at most one set that is open, any old path through it
// has a way round, so the search ends there, mostly a few arcs from where it began.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vespid/algorithms/detail/incremental/follower.hpp>
#include <vespid/algorithms/detail/union_find.hpp>
#include <vespid/parallel/detail/grid_loops.hpp>
#include <vespid/parallel/detail/lane_subset.hpp>
#include <vespid/queue/detail/broker.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// The ends of change i are the regions 2i and 2i + 1. Sets and clusters are named by their least
/// region.
using region_id = std::uint32_t;
inline constexpr region_id no_region = ~region_id{0};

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
  graph_ref graph;
  graph_step step;
  /// Each vertex's region. It is no_region at first, and also at the end if the vertex's set is
  /// open.
  region_id* region_of;
  explored_vertex* explored;
  std::size_t capacity;
  union_find sets;
  union_find clusters;
  /// Two counts for each region: one round's counts are cleared while the other's are read.
  open_count* counts;
  split_counters* counters;

  /// About what a fresh run costs, in vertices read.
  [[nodiscard]] VESPID_HOST_DEVICE static std::uint64_t fresh_cost(const graph_ref& graph) {
    return graph.id_bound() + graph.num_arcs() / 8;
  }

  /// Runs the search; all threads of the grid call this. Leaves each vertex of a closed set with
  /// that set as its region.
  VESPID_DEVICE void run(grid all) const {
    constexpr std::uint64_t round_cost = group::size == 1 ? 256 : 100'000;
    const std::uint64_t budget = fresh_cost(graph) + 32 * round_cost;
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
  [[nodiscard]] VESPID_DEVICE std::size_t regions() const { return 2 * step.arcs; }
  [[nodiscard]] VESPID_DEVICE open_count* counts_of(std::uint32_t round) const {
    return counts + round % 2 * regions();
  }
  [[nodiscard]] VESPID_DEVICE bool is_cut(std::size_t i) const {
    return step.kinds[i] == change_kind::erased &&
           (graph.directed() || source_of(step.keys[i]) < target_of(step.keys[i]));
  }
  VESPID_DEVICE void give_up() const {
    if (load_cached(counters->gave_up) == 0) atomic_store(counters->gave_up, 1);
  }

  // A vertex's neighbours are its out-neighbours, and then any in-neighbours that are kept apart.
  [[nodiscard]] VESPID_DEVICE std::uint32_t degree(vertex_id v) const {
    const bool has_two_lists = graph.directed() && graph.has_in_edges();
    return graph.degree(v) + (has_two_lists ? graph.reversed().degree(v) : 0);
  }
  [[nodiscard]] VESPID_DEVICE vertex_id neighbor(vertex_id v, std::uint32_t i) const {
    const neighbor_range out = graph.neighbors(v);
    return i < out.size() ? out[i] : graph.reversed().neighbors(v)[i - out.size()];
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

  VESPID_DEVICE void start_regions(grid all) const {
    distribute_blocked(all, 0, regions(), [&](std::size_t i, bool exists) {
      if (!exists) return;
      sets.parent[i] = static_cast<region_id>(i);
      clusters.parent[i] = static_cast<region_id>(i - i % 2);
      counts[i] = {};
    });
    all.sync();
    distribute_blocked(all, 0, regions(), [&](std::size_t i, bool exists) {
      if (!exists || !is_cut(i / 2)) return;
      const arc_key key = step.keys[i / 2];
      claim(i % 2 == 0 ? source_of(key) : target_of(key), static_cast<region_id>(i));
    });
    all.sync();
  }

  VESPID_DEVICE void count_open(grid all, std::size_t count, open_count* open) const {
    distribute_blocked(all, 0, count, [&](std::size_t i, bool exists) {
      explored_vertex own = exists ? explored[i] : explored_vertex{};
      const bool is_open = exists && own.arcs_seen < degree(own.vertex);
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
      std::uint32_t arcs = exists ? minimum{}(degree(own.vertex) - own.arcs_seen, helping) : 0;
      if (arcs > 0 && waits(own.set, counts_of(round)[own.cluster])) arcs = 0;
      if (arcs > 0) explored[i].arcs_seen += arcs;
      has_grown |= arcs > 0;
      share_items(lanes, arcs, [&](shared_item item) {
        const explored_vertex from = lanes.shuffle(own, item.owner);
        if (item.exists) claim(neighbor(from.vertex, from.arcs_seen + item.index), from.set);
      });
    });
    if (any(lanes, has_grown) && lanes.rank() == 0) atomic_store(counters->last_growth, round + 1);
  }

  VESPID_DEVICE void finish(grid all, std::size_t count, const open_count* open) const {
    distribute_blocked(all, 0, count, [&](std::size_t i, bool exists) {
      if (!exists) return;
      const region_id set = sets.root_of(explored[i].set);
      const bool is_closed = open[set].in_set == 0 && graph.has_in_edges();
      region_of[explored[i].vertex] = is_closed ? set : no_region;
      if (is_closed && load_cached(counters->any_closed) == 0)
        atomic_store(counters->any_closed, 1);
    });
    if (graph.has_in_edges()) return;
    // Without in-edges, unseen arcs may lead into a set. So the search can find a way round, but
    // never a split.
    distribute_blocked(all, 0, step.arcs, [&](std::size_t i, bool exists) {
      const auto region = static_cast<region_id>(2 * i);
      if (exists && is_cut(i) && sets.root_of(region) != sets.root_of(region + 1)) give_up();
    });
  }
};

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
