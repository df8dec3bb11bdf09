#include <vespid/algorithms/detail/incremental/groups/lasting_ids.hpp>

#include <algorithm>
#include <utility>

#include <vespid/graph/detail/change_log.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {
namespace {

/// A number of shared members and a label or an id, as one number. The greatest claim has the most
/// members, and then the smallest name. 0 is no claim.
using claim = std::uint64_t;

VESPID_DEVICE claim claim_of(std::uint32_t members, vertex_id name) {
  return claim{members} << 32 | ~name;
}
VESPID_DEVICE vertex_id name_in(claim made) { return ~static_cast<vertex_id>(made); }

/// A view of a hash table that counts the vertices with each pair of an id and a label.
struct overlaps {
  std::uint64_t* pairs;  ///< no_key in an empty cell.
  std::uint32_t* members;
  std::size_t cells;

  VESPID_DEVICE void add(arc_key pair, std::uint32_t count) const {
    if (count == 0) return;
    for (std::size_t i = mix(pair) % cells;; i = i + 1 == cells ? 0 : i + 1) {
      std::uint64_t found = load_cached(pairs[i]);
      if (found == no_key) found = atomic_compare_exchange(pairs[i], no_key, pair);
      if (found != no_key && found != pair) continue;
      atomic_add(members[i], count);
      return;
    }
  }
};

// Most vertices are as a rule in one group, and would queue up at its cell. So each thread takes a
// stretch of them, and adds a run of one pair at once. The isolated vertices do not break a run.
void count_overlaps(const graph_ref& graph, const vertex_id* id, const vertex_id* label,
                    const overlaps& table) {
  constexpr std::size_t stretch = 32;
  for_each(divide_up(graph.id_bound(), stretch), [=] VESPID_DEVICE(std::size_t part) {
    arc_key last = no_key;
    std::uint32_t run = 0;
    const std::size_t end = minimum{}((part + 1) * stretch, std::size_t{graph.id_bound()});
    for (std::size_t v = part * stretch; v < end; ++v) {
      if (id[v] == no_vertex || !graph.contains(static_cast<vertex_id>(v))) continue;
      const arc_key pair = key_of(id[v], label[v]);
      if (pair == last) {
        ++run;
      } else if (label[v] == v) {
        table.add(pair, 1);
      } else {
        table.add(last, run);
        last = pair;
        run = 1;
      }
    }
    table.add(last, run);
  });
}

/// The free ids among `count` from `first` on. With `were_free`, only those that were free before.
device_array<vertex_id> free_ids(const groups_ref& groups, std::size_t bound, std::size_t first,
                                 std::size_t count, bool were_free) {
  const auto id_at = [=]
      VESPID_DEVICE(std::size_t i) { return static_cast<vertex_id>((first + i) % bound); };
  return select<vertex_id>(
      count,
      [=] VESPID_DEVICE(std::size_t i) {
        return groups.size[id_at(i)] == 0 && (!were_free || groups.reported_size[id_at(i)] == 0);
      },
      id_at);
}

}  // namespace

vertex_id inheritance::kept() const {
  return detail::reduce(claims.size(), vertex_id{0},
                        [of = claims.data()] VESPID_DEVICE(std::size_t v) {
                          return static_cast<vertex_id>(of[v] >> 32);
                        });
}

groups_ref lasting_ids::ref() {
  return {id_.data(), size_.data(), reported_size_.data(), dirty_vertices_.ref(),
          dirty_groups_.ref()};
}

void lasting_ids::restore(device_array<vertex_id> earlier, vertex_id next_id, vertex_id id_bound) {
  cover(id_bound);
  const vertex_id* const id = earlier.data();
  const std::size_t too_large =
      detail::reduce(earlier.size(), std::size_t{0}, [=] VESPID_DEVICE(std::size_t v) {
        return std::size_t{id[v] >= id_bound && id[v] != no_vertex};
      });
  if (too_large > 0 || earlier.size() > id_bound) {
    throw invalid_input("the earlier groups have more vertices, or larger ids, than the graph");
  }
  for_each(earlier.size(),
           [id, out = reported_.data(), size = reported_size_.data()] VESPID_DEVICE(std::size_t v) {
             out[v] = id[v];
             if (id[v] != no_vertex) add_together(size[id[v]], 1);
           });
  next_id_ = next_id;
  roll_back();
}

void lasting_ids::roll_back() {
  for_each(size_.size(),
           [groups = ref(), reported = reported_.data()] VESPID_DEVICE(std::size_t v) {
             groups.id[v] = reported[v];
             groups.size[v] = groups.reported_size[v];
           });
  dirty_groups_.mark_all();
}

// `size_` comes last, so that roll_back() stays within all four if one of them cannot grow.
void lasting_ids::cover(vertex_id id_bound) {
  lengthen(reported_, id_bound, no_vertex);
  lengthen(reported_size_, id_bound, 0U);
  lengthen(id_, id_bound, no_vertex);
  lengthen(size_, id_bound, 0U);
  dirty_vertices_.cover(id_bound);
  dirty_groups_.cover(id_bound);
}

void lasting_ids::admit(const graph_ref& graph, std::span<const vertex_id> flipped) {
  if (flipped.empty()) return;
  const vertex_id* const vertex = flipped.data();
  const auto newcomers = select<vertex_id>(
      flipped.size(), [=] VESPID_DEVICE(std::size_t i) { return graph.contains(vertex[i]); },
      read_from<vertex_id>{vertex});
  const device_array<vertex_id> fresh = take_free_ids(newcomers.size());
  for_each(newcomers.size(), [groups = ref(), newcomer = newcomers.data(), id = fresh.data()]
           VESPID_DEVICE(std::size_t i) { groups.move(newcomer[i], id[i]); });
}

void lasting_ids::dismiss(const graph_ref& graph, std::span<const vertex_id> flipped) {
  for_each(flipped.size(),
           [graph, groups = ref(), vertex = flipped.data()] VESPID_DEVICE(std::size_t i) {
             if (!graph.contains(vertex[i])) groups.move(vertex[i], no_vertex);
           });
}

// There are always enough: a group that wants an id has a vertex that had none, or one that shares
// its id with a vertex of the group that keeps it.
device_array<vertex_id> lasting_ids::take_free_ids(std::size_t wanted) {
  if (wanted == 0) return {};
  const std::size_t bound = size_.size();
  device_array<vertex_id> found;
  for (std::size_t looked_at = 0; found.size() < wanted && looked_at < bound;) {
    looked_at = std::min(4 * std::max(looked_at, wanted + block_vertices), bound);
    found = free_ids(ref(), bound, next_id_, looked_at, true);
  }
  if (found.size() < wanted) found = free_ids(ref(), bound, next_id_, bound, false);
  next_id_ = read_back(found.data() + wanted - 1) + 1;
  return found;
}

inheritance lasting_ids::inherit(const graph_ref& graph, const device_array<vertex_id>& ids,
                                 const vertex_id* label) {
  const std::size_t count = graph.id_bound();
  auto by_label = make_zeros<claim>(count);
  auto by_id = make_zeros<claim>(count);
  auto pairs = make_array<std::uint64_t>(count + count / 2 + 1);
  auto members = make_zeros<std::uint32_t>(pairs.size());
  fill_bytes(pairs.data(), pairs.size(), 0xFF);
  const overlaps table{pairs.data(), members.data(), pairs.size()};
  count_overlaps(graph, ids.data(), label, table);

  claim* const heir = by_id.data();
  for_each(table.cells, [=] VESPID_DEVICE(std::size_t i) {
    if (table.members[i] == 0) return;
    atomic_max(heir[source_of(table.pairs[i])],
               claim_of(table.members[i], target_of(table.pairs[i])));
  });
  for_each(table.cells, [=, offer = by_label.data()] VESPID_DEVICE(std::size_t i) {
    if (table.members[i] == 0) return;
    const vertex_id id = source_of(table.pairs[i]);
    const vertex_id own = target_of(table.pairs[i]);
    if (name_in(heir[id]) == own) atomic_max(offer[own], claim_of(table.members[i], id));
  });
  return {std::move(by_label)};
}

void lasting_ids::take_over(const graph_ref& graph, const vertex_id* label, inheritance heirs) {
  claim* const offer = heirs.claims.data();
  const auto nameless = select<vertex_id>(
      graph.id_bound(),
      [=] VESPID_DEVICE(std::size_t v) {
        return label[v] == v && offer[v] == 0 && graph.contains(static_cast<vertex_id>(v));
      },
      [] VESPID_DEVICE(std::size_t v) { return static_cast<vertex_id>(v); });
  const device_array<vertex_id> fresh = take_free_ids(nameless.size());
  for_each(nameless.size(), [offer, own = nameless.data(), id = fresh.data()]
           VESPID_DEVICE(std::size_t i) { offer[own[i]] = claim_of(0, id[i]); });
  for_each(graph.id_bound(), [=, groups = ref()] VESPID_DEVICE(std::size_t i) {
    const auto v = static_cast<vertex_id>(i);
    const vertex_id id = graph.contains(v) ? name_in(offer[label[v]]) : no_vertex;
    if (id != groups.id[v]) groups.move(v, id);
  });
}

changed_answers<vertex_id> lasting_ids::publish() {
  const vertex_id* const size = size_.data();
  const group_totals totals =
      sum_by_blocks(dirty_groups_, block_totals_, [size] VESPID_DEVICE(std::size_t id) {
        return group_totals{size[id] > 0 ? 1U : 0U, size[id]};
      });
  changed_answers<vertex_id> changed =
      find_changes(dirty_vertices_, reported_, read_from<vertex_id>{id_.data()});
  totals_ = totals;
  note_reported(changed, reported_);
  if (changed.size() > 0) {
    for_each_dirty(dirty_groups_, [size, out = reported_size_.data()]
                   VESPID_DEVICE(std::size_t id) { out[id] = size[id]; });
  }
  dirty_vertices_.clear();
  dirty_groups_.clear();
  return changed;
}

std::vector<group_move> lasting_ids::moves_in(const changed_answers<vertex_id>& changed) const {
  return tabulate<group_move>(
             changed.size(),
             [size = size_.data(), from = changed.old_value.data(), to = changed.new_value.data()]
             VESPID_DEVICE(std::size_t i) {
               return group_move{from[i], to[i], from[i] == no_vertex ? 0 : size[from[i]],
                                 to[i] == no_vertex ? 0 : size[to[i]]};
             })
      .to_host();
}

device_array<vertex_id> smallest_members(const device_array<vertex_id>& ids) {
  auto by_id = make_filled(ids.size(), no_vertex);
  const vertex_id* const id = ids.data();
  vertex_id* const smallest = by_id.data();
  for_each(ids.size(), [=] VESPID_DEVICE(std::size_t v) {
    // A load before the atomic minimum spares a large group's members from queueing at one address.
    if (id[v] != no_vertex && v < load_cached(smallest[id[v]])) {
      atomic_min(smallest[id[v]], static_cast<vertex_id>(v));
    }
  });
  return tabulate<vertex_id>(ids.size(), [=] VESPID_DEVICE(std::size_t v) {
    return id[v] == no_vertex ? no_vertex : smallest[id[v]];
  });
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
