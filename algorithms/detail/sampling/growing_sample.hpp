// The hops of a neighbour sample, whether it is of arcs or of events. A hop picks edges for the
// members that the last hop added, its *centers*, and then numbers the edges' other ends: a table
// gives each end's first appearance, and a scan counts the ends that are new.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include <vespid/algorithms/detail/bad_input.hpp>
#include <vespid/algorithms/detail/sampling/list_picker.hpp>
#include <vespid/graph/detail/change_log.hpp>
#include <vespid/graph/detail/least_by_key.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// A vertex of the sample, packed by key_of: its seed's place (0 unless samples are disjoint), and
/// then its id.
using member = arc_key;

struct growing_sample {
  device_array<member> members;
  bool is_disjoint = false;
  std::size_t first_center = 0;  ///< The members from here on are still to be sampled from.
  neighbor_sample result;
};

inline void require_places(std::uint64_t count) {
  require(count <= no_vertex, "the number of a sample's vertices and picks",
          static_cast<double>(count), "below 2^32: take fewer seeds or smaller fanouts");
}

inline void check_choice(neighbor_choice choice, bool with_replacement) {
  if (choice > neighbor_choice::latest) {
    throw invalid_input("`choice` is none of uniform, weighted and latest");
  }
  if (choice == neighbor_choice::latest && with_replacement) {
    throw invalid_input("the latest neighbours cannot be taken with replacement");
  }
}

inline growing_sample start_sample(std::span<const vertex_id> seeds, bool is_disjoint) {
  require_places(seeds.size());
  return {.members = tabulate<member>(
              seeds.size(),
              [=, seed = seeds.data()] VESPID_DEVICE(std::size_t i) {
                return key_of(is_disjoint ? static_cast<std::uint32_t>(i) : 0, seed[i]);
              }),
          .is_disjoint = is_disjoint,
          .result = {.vertices_within = {seeds.size()}}};
}

/// Returns the slot of each edge that is picked, and fills in its center. `lists` has, for member
/// m, size(m), pick(lanes, picker, m, random, room), and slot(m, place in the list).
template <class Lists>
device_array<std::uint64_t> pick_edges(const growing_sample& sample, const Lists& lists,
                                       const list_picker& picker, std::uint64_t seed,
                                       device_array<std::uint32_t>& center_of_edge) {
  const std::size_t first = sample.first_center;
  const std::size_t centers = sample.members.size() - first;
  const auto room_starts = prefix_sums<std::uint64_t>(
      centers, [=] VESPID_DEVICE(std::size_t i) { return picker.room_for(lists.size(first + i)); });
  const std::uint64_t* const room = room_starts.data();
  const std::uint64_t all_room = read_back(room + centers);
  require_places(sample.members.size() + all_room);
  auto indices = make_array<std::uint32_t>(all_room);
  auto keys = make_array<std::uint64_t>(picker.may_use_keys() ? all_room : 0);
  auto counts = make_array<std::uint32_t>(centers);
  std::uint32_t* const index = indices.data();
  std::uint32_t* const count = counts.data();

  for_each_group(centers, [=, random = random_stream(seed),
                           key = keys.data()] VESPID_DEVICE(group lanes, std::size_t i) {
    const std::uint32_t made = lists.pick(lanes, picker, first + i, random.branch(first + i),
                                          {key == nullptr ? key : key + room[i], index + room[i]});
    if (lanes.rank() == 0) count[i] = made;
  });
  const auto edge_starts =
      prefix_sums<std::uint64_t>(centers, [=] VESPID_DEVICE(std::size_t i) { return count[i]; });
  auto slots = make_array<std::uint64_t>(read_back(edge_starts.data() + centers));
  center_of_edge = make_array<std::uint32_t>(slots.size());
  for_each_group(centers, [=, start = edge_starts.data(), center = center_of_edge.data(),
                           slot = slots.data()] VESPID_DEVICE(group lanes, std::size_t i) {
    for (std::uint32_t k = lanes.rank(); k < count[i]; k += group::size) {
      center[start[i] + k] = static_cast<std::uint32_t>(first + i);
      slot[start[i] + k] = lists.slot(first + i, index[room[i] + k]);
    }
  });
  return slots;
}

/// Fills in the hop's neighbors from end_of(edge), and makes the new members among them the next
/// centers. Unless `merges`, each edge's end is a new member.
template <class EndOf>
void add_hop(growing_sample& sample, sampled_hop hop, const EndOf& end_of, bool merges = true) {
  const std::size_t known = sample.members.size();
  const std::size_t edges = hop.centers.size();
  // The members so far, and then the end of each edge.
  const auto member_at = [known, end_of, old = sample.members.data(), center = hop.centers.data()]
      VESPID_DEVICE(std::size_t i) {
        return i < known ? old[i] : key_of(source_of(old[center[i - known]]), end_of(i - known));
      };
  least_by_key table(merges ? known + edges : 0);
  const least_by_key_ref appearances = table.ref();
  if (merges) {
    for_each(known + edges,
             [=] VESPID_DEVICE(std::size_t i) { appearances.offer(member_at(i), i); });
  }
  hop.neighbors = tabulate<std::uint32_t>(edges, [=] VESPID_DEVICE(std::size_t e) {
    return static_cast<std::uint32_t>(merges ? appearances.least(member_at(known + e)) : known + e);
  });

  std::uint32_t* const place = hop.neighbors.data();
  const auto new_before = prefix_sums<std::uint32_t>(
      edges, [=] VESPID_DEVICE(std::size_t e) { return place[e] == known + e; });
  auto grown = make_array<member>(known + read_back(new_before.data() + edges));
  for_each(known + edges,
           [=, rank = new_before.data(), out = grown.data()] VESPID_DEVICE(std::size_t i) {
             const std::size_t first = i < known ? i : place[i - known];
             const std::size_t number = first < known ? first : known + rank[first - known];
             if (first == i) out[number] = member_at(i);
             if (i >= known) place[i - known] = static_cast<std::uint32_t>(number);
           });
  sample.members = std::move(grown);
  sample.first_center = known;
  sample.result.hops.push_back(std::move(hop));
  sample.result.vertices_within.push_back(sample.members.size());
}

inline neighbor_sample finish_sample(growing_sample sample) {
  const std::size_t count = sample.members.size();
  const member* const members = sample.members.data();
  sample.result.vertices = tabulate<vertex_id>(
      count, [=] VESPID_DEVICE(std::size_t i) { return target_of(members[i]); });
  sample.result.seed_of =
      tabulate<std::uint32_t>(sample.is_disjoint ? count : 0,
                              [=] VESPID_DEVICE(std::size_t i) { return source_of(members[i]); });
  return std::move(sample.result);
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
