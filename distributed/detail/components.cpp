// Connected components. Each rank joins the ends of its own arcs into a forest. The forests are
// merged in pairs until rank 0 has the last forest, so the number of rounds is the logarithm of the
// number of ranks, whatever the graph's diameter.
#include <vespid/algorithms/detail/union_find.hpp>
#include <vespid/distributed/detail/run_algorithms.hpp>
#include <vespid/graph/detail/for_each_arc.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {
namespace {

struct alignas(8) link {
  vertex_id vertex;
  vertex_id parent;
};

/// The forest of this rank's arcs, with a parent for each id.
device_array<vertex_id> own_forest(const shard_ref& own) {
  const graph_ref lists = own.lists();
  auto parents = tabulate<vertex_id>(own.id_bound, [=] VESPID_DEVICE(std::size_t i) {
    // Lists are sorted, so the first neighbour is the best parent.
    const auto v = static_cast<vertex_id>(i);
    const vertex_id row = own.partition.row(v);
    return own.owns(v) && lists.degree(row) > 0 ? minimum{}(v, lists.neighbors(row)[0]) : v;
  });
  for_each_arc(lists, [own, sets = union_find{parents.data()}] VESPID_DEVICE(arc a) {
    const vertex_id source = own.vertex(a.source);
    if (own.directed || a.target < source) sets.join(source, a.target);
  });
  return parents;
}

void merge_forests(network& net, vertex_id id_bound, union_find sets) {
  for (std::uint32_t gap = 1; gap < net.size(); gap *= 2) {
    const bool sends = net.rank() % (2 * gap) == gap;
    const auto links = select<link>(
        sends ? id_bound : 0, [sets] VESPID_DEVICE(std::size_t v) { return sets.parent[v] != v; },
        [sets]
        VESPID_DEVICE(std::size_t v) { return link{static_cast<vertex_id>(v), sets.parent[v]}; });
    const auto [arrived] = net.send(net.to_one(sends ? net.rank() - gap : 0, links.size()), links);
    for_each(arrived.size(), [sets, other = arrived.data()]
             VESPID_DEVICE(std::size_t i) { sets.join(other[i].vertex, other[i].parent); });
  }
}

/// Rank 0 tells each rank the roots of its rows.
device_array<vertex_id> hand_out_roots(network& net, const shard_ref& own, union_find sets) {
  const std::size_t stride = own.most_rows();
  const std::size_t ranks = net.rank() == 0 ? net.size() : 0;
  std::vector<stretch> out(net.size());
  for (std::uint32_t rank = 0; rank < ranks; ++rank) {
    out[rank] = {rank * stride, own.partition.rows(rank, own.id_bound)};
  }
  const auto roots = tabulate<vertex_id>(ranks * stride, [=] VESPID_DEVICE(std::size_t i) {
    const auto rank = static_cast<std::uint32_t>(i / stride);
    const auto row = static_cast<vertex_id>(i % stride);
    if (row >= own.partition.rows(rank, own.id_bound)) return no_vertex;
    const vertex_id v = own.partition.vertex(rank, row);
    return own.erased.contains(v) ? no_vertex : sets.root_of(v);
  });
  return std::get<0>(net.send(net.plan(out), roots));
}

}  // namespace
}  // namespace VESPID_BACKEND

template <>
components_result run_components(this_backend /*on*/, network& net, const shard_ref& own) {
  auto parents = own_forest(own);
  const union_find sets{parents.data()};
  merge_forests(net, own.id_bound, sets);
  auto labels = hand_out_roots(net, own, sets);
  const vertex_id roots =
      reduce(own.rows(), vertex_id{0}, [own, label = labels.data()] VESPID_DEVICE(std::size_t row) {
        return vertex_id{label[row] == own.vertex(row)};
      });
  return {std::move(labels), net.sum(roots)};
}

}  // namespace vespid::detail
