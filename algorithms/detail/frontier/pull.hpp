// Pulling (Beamer, Asanović and Patterson, SC 2012): when the frontier is wide, every vertex that
// is still unreached looks for one neighbour in it, and stops at the first.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vespid/algorithms/detail/frontier/push.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// Sets each vertex's bit to is_member(vertex). Every lane calls that, perhaps past the last id.
template <class IsMember>
VESPID_DEVICE void fill_bits(grid all, vertex_id id_bound, std::uint32_t* bits,
                             IsMember is_member) {
  // On the CPU a thread takes whole cache lines.
  constexpr std::size_t stretch = group::size == 1 ? 32 : 1;
  const std::size_t words = divide_up(id_bound, 32U);
  for (std::size_t first = all.group_index() * stretch; first < words;
       first += all.groups() * stretch) {
    for (std::size_t word = first; word < minimum{}(first + stretch, words); ++word) {
      std::uint32_t members = 0;
      for (unsigned bit = 0; bit < 32; bit += group::size) {
        const auto v = static_cast<vertex_id>(word * 32 + bit + all.lanes().rank());
        members |= all.lanes().ballot(is_member(v)) << bit;
      }
      if (all.lanes().rank() == 0) bits[word] = members;
    }
  }
}

/// Whether any of a lane's `degree` neighbours is in `set`. A lane tries its first few alone, and
/// the whole group then helps with the rest.
VESPID_DEVICE inline bool has_neighbor_in(group lanes, const vertex_id* list, std::uint32_t degree,
                                          const std::uint32_t* set) {
  struct alignas(sizeof(vertex_id) * slots_per_unit) unit {
    vertex_id targets[slots_per_unit];
  };
  const auto is_member = [set](vertex_id v) { return (set[v / 32] >> v % 32 & 1U) != 0; };
  constexpr std::uint32_t tried_alone = 32;

  bool found = false;
  for (std::uint32_t i = 0; !found && i < minimum{}(degree, tried_alone); i += slots_per_unit) {
    const unit some = *reinterpret_cast<const unit*>(list + i);
    VESPID_UNROLL
    for (std::uint32_t k = 0; k < slots_per_unit; ++k) {
      found |= i + k < degree && is_member(some.targets[k]);
    }
  }
  for (auto rest = lanes.ballot(!found && degree > tried_alone); rest != 0; rest &= rest - 1) {
    const unsigned owner = lowest_bit(rest);
    const vertex_id* const long_list = lanes.shuffle(list, owner);
    const std::uint64_t length = lanes.shuffle(degree, owner);
    bool hit = false;
    for (std::uint64_t i = tried_alone + lanes.rank(); !hit && i - lanes.rank() < length;
         i += group::size) {
      hit = any(lanes, i < length && is_member(long_list[i]));
    }
    if (lanes.rank() == owner) found = hit;
  }
  return found;
}

/// Empties the queue of `current`, and leaves in its bits exactly the vertices of `level`.
VESPID_DEVICE inline void start_pulling(grid all, const graph_ref& graph,
                                        const std::uint32_t* labels, std::uint32_t level,
                                        const frontier& current,
                                        push_buffers<std::uint32_t>& buffers) {
  while (current.queue.dequeue(all.lanes(), buffers.inbox, buffers.length) > 0) {
  }
  fill_bits(all, graph.id_bound(), current.bits,
            [&](vertex_id v) { return v < graph.id_bound() && labels[v] == level; });
}

/// Finds the vertices that follow `level`. Labels above that were guesses, and are withdrawn.
template <class Rule>
VESPID_DEVICE void pull_level(grid all, const graph_ref& graph, const Rule& rule,
                              std::uint32_t level, const frontier& current, const frontier& next,
                              round_summary& summary) {
  const graph_ref incoming = graph.reversed();
  const std::uint32_t offered = rule.extend(level, no_slot);
  constexpr auto none = no_label<std::uint32_t>;
  round_tally<std::uint32_t> tally;
  fill_bits(all, graph.id_bound(), next.bits, [&](vertex_id v) {
    const bool exists = v < graph.id_bound();
    const std::uint32_t label = exists ? rule.labels[v] : 0;
    const neighbor_range list = incoming.neighbors(exists ? v : 0);
    const bool is_open = label > level;
    if (constexpr vertex_id ahead = 16; group::size == 1 && exists &&
                                        graph.id_bound() - v > ahead &&
                                        atomic_load(rule.labels[v + ahead]) > level) {
      prefetch(incoming.neighbors(v + ahead).begin());
    }
    const bool found =
        has_neighbor_in(all.lanes(), list.begin(), is_open ? list.size() : 0, current.bits) &&
        offered != none;
    if (is_open && (found || label != none)) atomic_store(rule.labels[v], found ? offered : none);
    if (found)
      tally = {tally.vertices + 1, offered, tally.arcs + list.size(), tally.arcs + list.size()};
    return found;
  });
  tally.report(all.lanes(), summary);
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
