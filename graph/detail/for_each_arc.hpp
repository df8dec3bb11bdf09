// Visits the arcs of a graph with the work divided by arcs, whatever the degrees are.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vespid/graph/arc.hpp>
#include <vespid/graph/graph_ref.hpp>
#include <vespid/parallel/detail/backend.hpp>

namespace vespid::detail {

/// Part of a list that is too long for one group.
struct list_slice {
  vertex_id vertex;
  std::uint32_t begin;
};

inline namespace VESPID_BACKEND {

/// A list longer than `length` has less than twice its share of slices.
inline std::size_t most_slices(const graph_ref& graph, std::uint32_t length) {
  return 2 * graph.num_arcs() / length;
}

/// Calls visit(arc) for every arc whose source `wanted` accepts. Groups share out the short lists
/// of their own vertices, and leave long ones, in slices, to a second pass of the whole device.
template <class Wanted, class Visit>
void for_each_arc(const graph_ref& graph, const Wanted& wanted, const Visit& visit) {
  constexpr std::uint32_t slice_length = 256;
  auto slice_array = make_array<list_slice>(most_slices(graph, slice_length));
  auto count_array = make_zeros<std::size_t>(1);
  list_slice* const slices = slice_array.data();
  std::size_t* const slice_count = count_array.data();

  for_each_lane(graph.id_bound(), [=] VESPID_DEVICE(group lanes, std::size_t i) {
    const auto v = static_cast<vertex_id>(i);
    const std::uint32_t degree = i < graph.id_bound() && wanted(v) ? graph.degree(v) : 0;
    const slot_id first = degree > 0 ? graph.first_slot(v) : 0;
    const bool is_long = degree > slice_length;
    const std::uint32_t own_slices = is_long ? divide_up(degree, slice_length) : 0;
    const std::size_t first_slice = is_long ? atomic_add(*slice_count, own_slices) : 0;
    const vertex_id first_vertex = v - lanes.rank();

    if (any(lanes, is_long)) {
      share_items(lanes, own_slices, [&](shared_item item) {
        const std::size_t place = lanes.shuffle(first_slice, item.owner) + item.index;
        if (item.exists) slices[place] = {first_vertex + item.owner, item.index * slice_length};
      });
    }
    share_items(lanes, is_long ? 0 : degree, [&](shared_item item) {
      const slot_id slot = lanes.shuffle(first, item.owner) + item.index;
      if (item.exists) visit(arc{first_vertex + item.owner, graph.target(slot), item.index, slot});
    });
  });

  for_each_group_counted(
      slice_array.size(), [=] VESPID_DEVICE() { return *slice_count; },
      [=] VESPID_DEVICE(group lanes, std::size_t s) {
        const auto [v, begin] = slices[s];
        const slot_id first = graph.first_slot(v) + begin;
        const std::uint32_t length = minimum{}(graph.degree(v) - begin, slice_length);
        for (std::uint32_t i = lanes.rank(); i < length; i += group::size) {
          visit(arc{v, graph.target(first + i), begin + i, first + i});
        }
      });
}

struct every_vertex {
  VESPID_DEVICE bool operator()(vertex_id /*v*/) const { return true; }
};

template <class Visit>
void for_each_arc(const graph_ref& graph, const Visit& visit) {
  for_each_arc(graph, every_vertex{}, visit);
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
