// Passes the ids of the old communities on to the new communities.
//
// Each id is offered to the community that has most of its old members, and a community takes the
// offer that covers most of its own members. Communities without an offer get ids that were not in
// use before the step. There are enough unused ids below the id bound: each such community has a
// vertex that had no id, or one that shared its id with a vertex of the community to which that id
// was offered.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vespid/algorithms/detail/incremental/vertex_marks.hpp>
#include <vespid/graph/detail/change_log.hpp>
#include <vespid/graph/graph_ref.hpp>

namespace vespid::detail::inline VESPID_BACKEND::clustering {

/// A number of shared members and a label or an id, as one number. The greatest claim has the most
/// members, and then the smallest name. 0 is no claim.
using claim = std::uint64_t;

VESPID_DEVICE inline claim claim_of(std::uint32_t members, vertex_id name) {
  return claim{members} << 32 | ~name;
}
VESPID_DEVICE inline vertex_id name_in(claim made) { return ~static_cast<vertex_id>(made); }

/// A view of a hash table that counts the vertices with each pair of an old id and a new label.
struct overlaps {
  static constexpr std::uint64_t empty = ~std::uint64_t{0};

  std::uint64_t* pairs;
  std::uint32_t* members;
  std::size_t cells;

  VESPID_DEVICE void add(vertex_id id, vertex_id label, std::uint32_t count) const {
    const std::uint64_t pair = key_of(id, label);
    for (std::size_t i = mix(pair) % cells;; i = i + 1 == cells ? 0 : i + 1) {
      std::uint64_t found = load_cached(pairs[i]);
      if (found == empty) found = atomic_compare_exchange(pairs[i], empty, pair);
      if (found != empty && found != pair) continue;
      atomic_add(members[i], count);
      return;
    }
  }
};

struct renaming {
  graph_ref graph;
  const vertex_id* label;  ///< For each vertex, a member of its new community.
  vertex_id* id;           ///< Each vertex's old id; no_vertex if it had no community.
  vertex_marks touched;    ///< The labels of the communities that may have other members now.

  [[nodiscard]] VESPID_DEVICE bool concerns(vertex_id v) const {
    return touched.contains(label[v]) || graph.contains(v) != (id[v] != no_vertex);
  }
  [[nodiscard]] VESPID_DEVICE bool has_a_vote(vertex_id v) const {
    return graph.contains(v) && id[v] != no_vertex && touched.contains(label[v]);
  }
  [[nodiscard]] VESPID_DEVICE bool is_label(vertex_id v) const {
    return label[v] == v && graph.contains(v);
  }
};

/// For each label, the best offer of an old id.
inline device_array<claim> inherited_ids(const renaming& names) {
  const vertex_id count = names.graph.id_bound();
  auto by_label = make_zeros<claim>(count);
  const std::size_t voters = reduce(count, std::size_t{0}, [names] VESPID_DEVICE(std::size_t v) {
    return std::size_t{names.has_a_vote(static_cast<vertex_id>(v))};
  });
  if (voters == 0) return by_label;

  auto pairs = make_array<std::uint64_t>(voters + voters / 2);
  auto members = make_zeros<std::uint32_t>(pairs.size());
  fill_bytes(pairs.data(), pairs.size(), 0xFF);
  const overlaps table{pairs.data(), members.data(), pairs.size()};
  for_each_lane(count, [=] VESPID_DEVICE(group lanes, std::size_t v) {
    const bool votes = v < count && names.has_a_vote(static_cast<vertex_id>(v));
    if (!any(lanes, votes)) return;
    const vertex_id id = votes ? names.id[v] : no_vertex;
    const vertex_id label = votes ? names.label[v] : no_vertex;
    const std::uint32_t alike = lanes.match(id) & lanes.match(label);
    if (votes && rank_among(lanes, alike) == 0) table.add(id, label, count_bits(alike));
  });

  auto by_id = make_zeros<claim>(count);
  claim* const heir = by_id.data();
  for_each(table.cells, [=] VESPID_DEVICE(std::size_t i) {
    if (table.members[i] == 0) return;
    atomic_max(heir[source_of(table.pairs[i])],
               claim_of(table.members[i], target_of(table.pairs[i])));
  });
  for_each(table.cells, [=, offer = by_label.data()] VESPID_DEVICE(std::size_t i) {
    if (table.members[i] == 0) return;
    const vertex_id id = source_of(table.pairs[i]);
    const vertex_id label = target_of(table.pairs[i]);
    if (name_in(heir[id]) == label) atomic_max(offer[label], claim_of(table.members[i], id));
  });
  return by_label;
}

/// Offers an id to each label that has no offer. Free ids are taken in turn from `next` on,
/// cyclically, so that an id is used again as late as it can. Returns the new `next`.
inline vertex_id offer_free_ids(const renaming& names, claim* offer, vertex_id next) {
  const vertex_id count = names.graph.id_bound();
  const auto nameless = select<vertex_id>(
      count,
      [=] VESPID_DEVICE(std::size_t i) {
        const auto v = static_cast<vertex_id>(i);
        return names.is_label(v) && names.concerns(v) && offer[v] == 0;
      },
      [] VESPID_DEVICE(std::size_t v) { return static_cast<vertex_id>(v); });
  if (nameless.empty()) return next;

  auto mark_array = make_marks(count);
  const vertex_marks in_use{mark_array.data()};
  for_each(count, [=] VESPID_DEVICE(std::size_t v) {
    const vertex_id id = names.id[v];
    const bool repeats = v > 0 && names.id[v - 1] == id;
    if (id != no_vertex && !repeats && !in_use.contains(id)) in_use.mark(id);
  });
  const auto id_at = [=] VESPID_DEVICE(std::size_t i) {
    return static_cast<vertex_id>(next + i < count ? next + i : next + i - count);
  };
  const vertex_id* const label = nameless.data();
  const std::size_t wanted = nameless.size();
  scan<vertex_id>(
      count, [=] VESPID_DEVICE(std::size_t i) { return in_use.contains(id_at(i)) ? 0U : 1U; },
      [=] VESPID_DEVICE(std::size_t i, vertex_id before, vertex_id is_free) {
        if (is_free != 0 && before < wanted) offer[label[before]] = claim_of(0, id_at(i));
      });
  return evaluate<vertex_id>([=] VESPID_DEVICE() { return name_in(offer[label[wanted - 1]]) + 1; });
}

/// Rewrites the ids, unless it throws. Returns the number of communities.
inline vertex_id pass_on_ids(const renaming& names, vertex_id& next_free) {
  auto offers = inherited_ids(names);
  next_free = offer_free_ids(names, offers.data(), next_free);
  return reduce(names.graph.id_bound(), vertex_id{0},
                [names, offer = offers.data()] VESPID_DEVICE(std::size_t i) {
                  const auto v = static_cast<vertex_id>(i);
                  if (names.concerns(v)) names.id[v] = name_in(offer[names.label[v]]);
                  return names.is_label(v) ? 1U : 0U;
                });
}

}  // namespace vespid::detail::inline VESPID_BACKEND::clustering
