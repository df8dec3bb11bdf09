#include <vespid/algorithms/neighbors.hpp>

#include <utility>

#include <vespid/algorithms/detail/derived_graph.hpp>
#include <vespid/algorithms/detail/edge_slots.hpp>
#include <vespid/parallel/detail/flat_lists.hpp>

namespace vespid::detail {

neighbor_lists run_neighbors(this_backend /*on*/, const graph& g,
                             std::span<const vertex_id> vertices, arc_direction direction) {
  staging copies(g.device());
  vertices = copies.bring(vertices);
  check_vertices(g.ref(), vertices, "the id");
  const arc_lists followed(g, direction, false);
  const graph_ref lists = followed.ref();
  const vertex_id* const vertex = vertices.data();
  flat_lists all = flatten(vertices.size(),
                           [=] VESPID_DEVICE(std::size_t i) { return lists.degree(vertex[i]); });
  auto found = make_array<vertex_id>(all.items);
  for_each_item(all, [=, out = found.data()]
                VESPID_DEVICE(std::size_t item, std::size_t i, std::uint32_t index) {
                  out[item] = lists.neighbors(vertex[i])[index];
                });
  return {std::move(all.starts), std::move(found)};
}

edge_table run_edges_at(this_backend /*on*/, const graph& g, std::span<const vertex_id> vertices,
                        arc_direction direction) {
  staging copies(g.device());
  vertices = copies.bring(vertices);
  const graph_ref graph = g.ref();
  check_vertices(graph, vertices, "the id");
  const bool leaving = !g.directed() || direction != arc_direction::in;
  const bool entering = g.directed() && direction != arc_direction::out;
  const arc_lists incoming(g, entering ? arc_direction::in : arc_direction::out, false);
  const graph_ref in = incoming.ref();
  const vertex_id* const vertex = vertices.data();

  // Each vertex has two lists: the arcs that leave it, and those that enter it.
  const flat_lists all = flatten(2 * vertices.size(), [=] VESPID_DEVICE(std::size_t list) {
    const vertex_id v = vertex[list / 2];
    if (list % 2 == 0) return leaving ? graph.degree(v) : 0U;
    if (!entering) return 0U;
    return leaving ? other_neighbors(in, v) : in.degree(v);
  });
  edge_slots found(all.items);
  for_each_item(all, [=, write = found.write()]
                VESPID_DEVICE(std::size_t item, std::size_t list, std::uint32_t index) {
                  const vertex_id v = vertex[list / 2];
                  if (list % 2 == 0) {
                    write(item, v, graph.neighbors(v)[index], graph.first_slot(v) + index);
                    return;
                  }
                  const slot_id loop = leaving ? in.find(v, v) : no_slot;
                  const slot_id slot = in.first_slot(v) + index;
                  const vertex_id source = in.target(slot < loop ? slot : slot + 1);
                  write(item, source, v, graph.find(source, v));
                });
  return with_values(g, std::move(found));
}

edge_table run_find_edges(this_backend /*on*/, const graph& g, std::span<const vertex_id> sources,
                          std::span<const vertex_id> targets) {
  staging copies(g.device());
  require_length("targets", targets.size(), sources.size());
  const pairs_in_arrays pair_at = checked_pairs(g.ref(), copies, sources, targets);
  const std::size_t count = sources.size();
  edge_slots found(count);
  const std::size_t absent = detail::reduce(
      count, count,
      [=, graph = g.ref(), write = found.write()] VESPID_DEVICE(std::size_t i) {
        const vertex_pair pair = pair_at(i);
        const slot_id slot = graph.find(pair.first, pair.second);
        write(i, pair.first, pair.second, slot);
        return slot == no_slot ? i : count;
      },
      minimum{});
  if (absent != count) {
    refuse_edge(read_back(pair_at.first + absent), read_back(pair_at.second + absent),
                "is not in the graph");
  }
  return with_values(g, std::move(found));
}

}  // namespace vespid::detail
