// Pulling (Beamer, Asanović and Patterson, SC 2012): when the frontier is wide, every vertex that
// is still unreached looks for one neighbour in the frontier, and stops at the first.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vespid/algorithms/detail/frontier/push.hpp>
#include <vespid/parallel/detail/ordered_loop.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// A group takes up to this many consecutive ids at once.
inline constexpr std::uint32_t pull_run = push_buffers<std::uint32_t>::length;

/// Calls visit(first id, count) for this group's share of the runs.
template <class Visit>
VESPID_DEVICE void for_own_runs(grid all, vertex_id id_bound, Visit visit) {
  // On the CPU a thread takes whole cache lines of a bitmap. A GPU's groups take single words
  // where whole runs would leave most of them idle.
  const std::size_t per_warp = id_bound < all.groups() * pull_run / 2 ? 32 : pull_run;
  const std::size_t stretch = group::size == 1 ? 1024 : per_warp;
  for (std::size_t begin = all.group_index() * stretch; begin < id_bound;
       begin += all.groups() * stretch) {
    const std::size_t end = minimum{}(begin + stretch, std::size_t{id_bound});
    for (std::size_t first = begin; first < end; first += pull_run) {
      visit(static_cast<vertex_id>(first),
            static_cast<std::uint32_t>(minimum{}(end - first, std::size_t{pull_run})));
    }
  }
}

/// Sets the bit of each vertex `first + i` of a run to is_member(i).
template <class IsMember>
VESPID_DEVICE void fill_bits(group lanes, std::uint32_t* bits, vertex_id first, std::uint32_t count,
                             IsMember is_member) {
  for (std::uint32_t word = 0; word * 32 < count; ++word) {
    std::uint32_t members = 0;
    for (unsigned bit = 0; bit < 32; bit += group::size) {
      const std::uint32_t i = word * 32 + bit + lanes.rank();
      members |= lanes.ballot(i < count && is_member(i)) << bit;
    }
    if (lanes.rank() == 0) bits[first / 32 + word] = members;
  }
}

/// Whether any of a lane's `degree` neighbours is in `set`. A lane tries its first few alone, and
/// the whole group then helps with the rest.
VESPID_DEVICE inline bool has_neighbor_in(group lanes, const vertex_id* list, std::uint32_t degree,
                                          const std::uint32_t* set) {
  struct alignas(sizeof(vertex_id) * slots_per_unit) unit {
    vertex_id targets[slots_per_unit];
  };
  const auto is_member = [](const std::uint32_t* bits, vertex_id v) {
    return (bits[v / 32] >> v % 32 & 1U) != 0;
  };
  constexpr std::uint32_t tried_alone = 32;

  bool found = false;
  for (std::uint32_t i = 0; !found && i < minimum{}(degree, tried_alone); i += slots_per_unit) {
    const unit some = *reinterpret_cast<const unit*>(list + i);
    VESPID_UNROLL
    for (std::uint32_t k = 0; k < slots_per_unit; ++k) {
      found |= is_member(set, some.targets[i + k < degree ? k : 0]);
    }
  }
  return reduce_each_by_group(lanes, !found && degree > tried_alone, found, [&](unsigned owner) {
    const vertex_id* const long_list = lanes.shuffle(list, owner);
    const std::uint32_t* const owners_set = lanes.shuffle(set, owner);
    const std::uint64_t length = lanes.shuffle(degree, owner);
    bool hit = false;
    for (std::uint64_t i = tried_alone + lanes.rank(); !hit && i - lanes.rank() < length;
         i += group::size) {
      hit = any(lanes, i < length && is_member(owners_set, long_list[i]));
    }
    return hit;
  });
}

/// Leaves in the bits of `current` exactly the vertices of `level`.
VESPID_DEVICE inline void start_pulling(grid all, vertex_id id_bound, const std::uint32_t* labels,
                                        std::uint32_t level, const frontier& current) {
  for_own_runs(all, id_bound, [&](vertex_id first, std::uint32_t count) {
    fill_bits(all.lanes(), current.bits, first, count,
              [&](std::uint32_t i) { return labels[first + i] == level; });
  });
}

/// Lists the vertices of a run that lie past `level` and have arcs, and returns how many. Such
/// vertices are scattered, so without the list a warp's lanes would idle and a CPU would guess its
/// branches wrongly.
template <class Graph>
VESPID_DEVICE std::uint32_t list_open(group lanes, const Graph& incoming,
                                      const std::uint32_t* labels, std::uint32_t level,
                                      vertex_id first, std::uint32_t count, vertex_id* open) {
  constexpr std::uint32_t loads = 4;
  std::uint32_t listed = 0;
  for (std::uint32_t begin = lanes.rank(); begin < pull_run; begin += loads * group::size) {
    bool is_open[loads];
    VESPID_UNROLL
    for (std::uint32_t k = 0; k < loads; ++k) {
      const std::uint32_t i = begin + k * group::size;
      const vertex_id v = first + minimum{}(i, count - 1);
      is_open[k] = (i < count) & (labels[v] > level) & (incoming.degree(v) > 0);
    }
    VESPID_UNROLL
    for (std::uint32_t k = 0; k < loads; ++k) {
      const std::uint32_t senders = lanes.ballot(is_open[k]);
      // A lone lane writes in any case, which takes no branch.
      if (group::size == 1 || is_open[k]) {
        open[listed + rank_among(lanes, senders)] = first + begin + k * group::size;
      }
      listed += count_bits(senders);
    }
  }
  return listed;
}

/// Finds the vertices that follow `level`. Labels above that came from pushing ahead, may be too
/// high, and are withdrawn.
template <class Graph, class Rule>
VESPID_DEVICE void pull_level(grid all, const Graph& graph, const Rule& rule, std::uint32_t level,
                              const frontier& current, const frontier& next,
                              push_buffers<std::uint32_t>& buffers, round_summary& summary) {
  const group lanes = all.lanes();
  const Graph incoming = graph.reversed();
  const std::uint32_t offered = rule.extend(level, no_slot);
  constexpr auto none = no_label<std::uint32_t>;
  vertex_id* const open = buffers.inbox;
  std::uint32_t* const is_found = buffers.outbox;
  round_tally<std::uint32_t> tally;
  for_own_runs(all, graph.id_bound(), [&](vertex_id first, std::uint32_t count) {
    lanes.sync();
    for (std::uint32_t i = lanes.rank(); i < pull_run; i += group::size) is_found[i] = 0;
    const std::uint32_t listed = list_open(lanes, incoming, rule.labels, level, first, count, open);
    lanes.sync();
    if constexpr (group::size == 1) {
      for (std::uint32_t i = 0; i < listed; ++i) prefetch(incoming.neighbors(open[i]).begin());
    }
    for (std::uint32_t i = lanes.rank(); i - lanes.rank() < listed; i += group::size) {
      const bool exists = i < listed;
      const vertex_id v = open[exists ? i : 0];
      const neighbor_range list = incoming.neighbors(v);
      const std::uint32_t label = rule.labels[v];
      const std::uint32_t* const set = current.bits + first_id(graph, v) / 32;
      const bool found =
          has_neighbor_in(lanes, list.begin(), exists ? list.size() : 0, set) && offered != none;
      if (exists && (found || label != none)) atomic_store(rule.labels[v], found ? offered : none);
      if (!found) continue;
      is_found[v - first] = 1;
      tally = {tally.vertices + 1, offered, tally.arcs + list.size(), tally.arcs + list.size()};
    }
    lanes.sync();
    fill_bits(lanes, next.bits, first, count, [&](std::uint32_t i) { return is_found[i] != 0; });
  });
  tally.report(lanes, summary);
}

/// Queues the vertices whose bits are set in `current`, and clears the bits of `next`.
VESPID_DEVICE inline void stop_pulling(grid all, vertex_id id_bound, const frontier& current,
                                       const frontier& next, push_buffers<std::uint32_t>& buffers) {
  const group lanes = all.lanes();
  const std::size_t words = divide_up(id_bound, 32U);
  std::uint32_t count = 0;
  for (std::size_t first = all.group_index() * group::size; first < words;
       first += all.groups() * group::size) {
    const std::size_t word = first + lanes.rank();
    std::uint32_t members = word < words ? current.bits[word] : 0;
    if (word < words) next.bits[word] = 0;
    // NOLINTNEXTLINE(bugprone-infinite-loop): `senders` is made anew in each turn.
    for (; const std::uint32_t senders = lanes.ballot(members != 0); members &= members - 1) {
      if (count + group::size > buffers.length) {
        count -= current.queue.enqueue(lanes, buffers.outbox, count);
      }
      if (members != 0) {
        buffers.outbox[count + rank_among(lanes, senders)] =
            static_cast<vertex_id>(word * 32 + lowest_bit(members));
      }
      count += count_bits(senders);
    }
  }
  [[maybe_unused]] const std::uint32_t queued = current.queue.enqueue(lanes, buffers.outbox, count);
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
