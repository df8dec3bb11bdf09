// Lets the ends of a step's arcs move to better communities, in one resident kernel.
//
// In each round all of them choose from the same state, and of two neighbours only the one that
// gains more moves. So the outcome does not depend on scheduling, and each move's effect on the cut
// is known. A vertex moves once at most, and a move wakes no neighbour: a hub's would wake the
// graph.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>

#include <vespid/algorithms/detail/incremental/both_lists.hpp>
#include <vespid/algorithms/detail/incremental/communities/tallies.hpp>
#include <vespid/algorithms/detail/incremental/groups/split_search.hpp>
#include <vespid/parallel/detail/grid_loops.hpp>
#include <vespid/queue/detail/broker.hpp>

namespace vespid::detail::inline VESPID_BACKEND::clustering {

/// A vertex that may move.
struct mover {
  vertex_id vertex;
  vertex_id to = no_vertex;  ///< Where it would like to go in this round.
  mass gain = 0;
  mass cut_gain = 0;
  bool wins = false;
  bool has_moved = false;
};

/// The counters of one step, which start as zeros.
struct move_counters {
  static constexpr unsigned most_rounds = 6;

  alignas(cache_line) std::uint32_t movers;
  alignas(cache_line) std::uint64_t lost_links;
  alignas(cache_line) std::uint32_t has_wishes[most_rounds];
};

/// A vertex finds its best community among so many of its arcs.
struct arc_sample {
  static constexpr std::uint32_t length = 128;

  vertex_id groups[length];
  mass weights[length];
};

struct candidate {
  mass score = std::numeric_limits<mass>::min();
  vertex_id group = no_vertex;

  VESPID_HOST_DEVICE candidate operator+(const candidate& other) const {
    return score > other.score || (score == other.score && group < other.group) ? *this : other;
  }
};

struct local_moves {
  static constexpr std::uint32_t no_place = ~0U;

  both_lists lists;
  graph_step step;
  groups_ref members;
  tallies_ref sums;
  null_model model;
  mover* movers;
  std::uint32_t* place_of;  ///< By vertex. It is no_place before and after.
  lost_link* lost;
  std::size_t most_lost;
  move_counters* counters;

  VESPID_DEVICE void operator()(const grid& all, arc_sample& sample) const {
    distribute_blocked(all, 0, step.arcs, [&](std::size_t i, bool exists) {
      if (exists) examine(i);
    });
    all.sync();
    const std::size_t count = counters->movers;
    const group lanes = all.lanes();
    const auto for_each_mover = [&](auto visit) {
      distribute_to_groups(all, count, [&](std::size_t i) { visit(movers[i]); });
      all.sync();
    };
    for (std::uint32_t& has_wishes : counters->has_wishes) {
      for_each_mover([&](mover& own) { choose(lanes, sample, own, has_wishes); });
      if (has_wishes == 0) break;
      for_each_mover([&](mover& own) { contest(lanes, own); });
      for_each_mover([&](mover& own) { move(lanes, own); });
    }
    distribute_blocked(all, 0, count, [&](std::size_t i, bool exists) {
      if (exists) place_of[movers[i].vertex] = no_place;
    });
  }

 private:
  VESPID_DEVICE void lose_link(vertex_id u, vertex_id v, vertex_id community) const {
    const std::uint64_t place = add_together(counters->lost_links, 1);
    if (place < most_lost) lost[place] = {{u, v}, community};
  }

  VESPID_DEVICE void examine(std::size_t i) const {
    const vertex_id u = source_of(step.keys[i]);
    const vertex_id v = target_of(step.keys[i]);
    const mass gain = sums.gain_of(step, i);
    if (gain == 0 || !(lists.graph.directed() ? u != v : u < v)) return;
    const bool is_inside = members.id[u] == members.id[v];
    const bool is_gone = step.kinds[i] == change_kind::erased ||
                         (sums.scale.use_weights && step.weight_after(i) == 0);
    if (is_inside && is_gone) lose_link(u, v, members.id[u]);
    if (is_inside == (gain > 0)) return;
    wake(u, gain > 0 ? gain : -gain);
    wake(v, gain > 0 ? gain : -gain);
  }

  /// One arc seldom moves a hub, so a hub waits for the next iteration unless the change is large.
  VESPID_DEVICE void wake(vertex_id v, mass change) const {
    const bool may_move =
        lists.degree(v) <= arc_sample::length || members.size[members.id[v]] == 1 ||
        change >= (sums.vertices[v].out + sums.vertices[v].in) / (2 * arc_sample::length);
    if (!may_move || lists.degree(v) == 0) return;
    if (atomic_compare_exchange(place_of[v], no_place, 0) != no_place) return;
    const std::uint32_t place = add_together(counters->movers, 1);
    movers[place] = {v};
    atomic_store(place_of[v], place);
  }

  /// 0 for a loop.
  [[nodiscard]] VESPID_DEVICE mass weight(vertex_id v, std::uint32_t index) const {
    return lists.neighbor(v, index) == v ? 0 : sums.scale(lists.weight(v, index));
  }

  [[nodiscard]] VESPID_DEVICE mass expected(volume a, volume b) const {
    return sums.directed ? model.expected<true>(a, b) : model.expected<false>(a, b);
  }

  /// The other community that scores best on arcs spread evenly over the list.
  [[nodiscard]] VESPID_DEVICE vertex_id best_in_sample(group lanes, arc_sample& sample,
                                                       vertex_id v) const {
    const std::uint32_t stride = maximum{}(divide_up(lists.degree(v), arc_sample::length), 1U);
    const std::uint32_t count = divide_up(lists.degree(v), stride);
    lanes.sync();
    for (std::uint32_t k = lanes.rank(); k < count; k += group::size) {
      sample.groups[k] = members.id[lists.neighbor(v, k * stride)];
      sample.weights[k] = weight(v, k * stride);
    }
    lanes.sync();
    candidate best;
    for (std::uint32_t k = lanes.rank(); k < count; k += group::size) {
      const vertex_id other = sample.groups[k];
      if (other == members.id[v] || other == best.group || sample.weights[k] == 0) continue;
      mass sum = 0;
      for (std::uint32_t j = 0; j < count; ++j)
        sum += sample.groups[j] == other ? sample.weights[j] : 0;
      best = best + candidate{sum - expected(sums.vertices[v], sums.groups[other]) / stride, other};
    }
    return reduce_lanes(lanes, best).group;
  }

  VESPID_DEVICE void choose(group lanes, arc_sample& sample, mover& own,
                            std::uint32_t& has_wishes) const {
    const vertex_id v = own.vertex;
    const vertex_id to = own.has_moved ? no_vertex : best_in_sample(lanes, sample, v);
    mass at_home = 0;
    mass there = 0;
    for (std::uint32_t k = lanes.rank(); to != no_vertex && k < lists.degree(v); k += group::size) {
      const vertex_id other = members.id[lists.neighbor(v, k)];
      if (other == members.id[v]) at_home += weight(v, k);
      if (other == to) there += weight(v, k);
    }
    const mass closer = reduce_lanes(lanes, there - at_home);
    if (lanes.rank() != 0) return;
    const volume mine = sums.vertices[v];
    own.gain = to == no_vertex ? 0
                               : closer - expected(mine, sums.groups[to]) +
                                     expected(mine, sums.groups[members.id[v]] - mine);
    own.to = own.gain > 0 ? to : no_vertex;
    own.cut_gain = -2 * closer;
    own.wins = false;
    if (own.gain > 0) atomic_store(has_wishes, 1);
  }

  VESPID_DEVICE void contest(group lanes, mover& own) const {
    if (own.to == no_vertex) return;
    bool is_beaten = false;
    for (std::uint32_t k = lanes.rank(); k < lists.degree(own.vertex); k += group::size) {
      const std::uint32_t place = place_of[lists.neighbor(own.vertex, k)];
      if (place == no_place) continue;
      const mover& rival = movers[place];
      is_beaten |= rival.gain > own.gain || (rival.gain == own.gain && yields(own, rival));
    }
    if (!any(lanes, is_beaten) && lanes.rank() == 0) own.wins = true;
  }

  /// Of two that gain alike, the one whose community is newer moves, so that the older id lasts.
  [[nodiscard]] VESPID_DEVICE bool yields(const mover& own, const mover& rival) const {
    const auto rank = [&](vertex_id v) {
      return std::uint64_t{members.reported_size[members.id[v]] == 0} << 32 | mix(v) >> 32;
    };
    const std::uint64_t mine = rank(own.vertex);
    const std::uint64_t theirs = rank(rival.vertex);
    return mine != theirs ? mine < theirs : own.vertex < rival.vertex;
  }

  VESPID_DEVICE void move(group lanes, mover& own) const {
    if (!own.wins) return;
    const vertex_id v = own.vertex;
    const vertex_id from = members.id[v];
    for (std::uint32_t k = lanes.rank(); k < lists.degree(v); k += group::size) {
      const vertex_id w = lists.neighbor(v, k);
      if (w != v && members.id[w] == from && weight(v, k) > 0) lose_link(v, w, from);
    }
    lanes.sync();
    if (lanes.rank() != 0) return;
    sums.carry_volume(v, from, own.to);
    atomic_add(*sums.cut, own.cut_gain);
    members.move(v, own.to);
    own.has_moved = true;
  }
};

struct moves_made {
  device_array<lost_link> lost;
  bool lists_all;  ///< Whether `lost` had room for all.
};

/// The tallies must include the step, and every end of its arcs must be in a community.
inline moves_made move_ends(const graph_ref& graph, const graph_step& step,
                            const groups_ref& members, const tallies_ref& sums,
                            const null_model& model, std::uint32_t* place_of) {
  auto movers = make_array<mover>(minimum{}(2 * step.arcs, std::size_t{graph.id_bound()}));
  auto lost = make_array<lost_link>(1024 + 4 * step.arcs);
  auto counters = make_zeros<move_counters>(1);
  constexpr std::size_t arcs_per_group = group::size == 1 ? 256 : 1;
  run_resident<arc_sample>(step.arcs / arcs_per_group, local_moves{{graph},
                                                                   step,
                                                                   members,
                                                                   sums,
                                                                   model,
                                                                   movers.data(),
                                                                   place_of,
                                                                   lost.data(),
                                                                   lost.size(),
                                                                   counters.data()});
  const std::uint64_t links = read_back(&counters.data()->lost_links);
  const bool lists_all = links <= lost.size();
  lost.resize(lists_all ? links : 0);
  return {std::move(lost), lists_all};
}

}  // namespace vespid::detail::inline VESPID_BACKEND::clustering
