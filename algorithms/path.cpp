// A search from the source stops once the target's answer is final, and the path is then read from
// the tree of parents.
#include <vespid/algorithms/path.hpp>

#include <vespid/algorithms/detail/path_rules.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {
namespace {

device_array<vertex_id> path_in_tree(const vertex_id* parent, vertex_id target) {
  auto path = make_array<vertex_id>(evaluate<std::size_t>([=] VESPID_DEVICE() {
    std::size_t count = 1;
    for (vertex_id v = target; parent[v] != v; v = parent[v]) ++count;
    return count;
  }));
  for_each(1, [=, out = path.data(), count = path.size()] VESPID_DEVICE(std::size_t) {
    vertex_id v = target;
    for (std::size_t i = count; i > 0; --i, v = parent[v]) out[i - 1] = v;
  });
  return path;
}

}  // namespace
}  // namespace VESPID_BACKEND

path_result run_shortest_path(this_backend /*on*/, const graph& g, vertex_id source,
                              vertex_id target, const path_options& options) {
  if (!g.has_vertex(target)) refuse_vertex("the target", target);
  const arc_lists lists(g, options.direction, options.use_weights);
  const device_array<vertex_id> sources(g.device(), std::span<const vertex_id>(&source, 1));
  if (lists.ref().weights() == weight_type::none) {
    const auto depth = find_depths(lists, sources, unreached, target);
    const std::uint32_t length = read_back(depth.data() + target);
    if (length == unreached) return {make_array<vertex_id>(0)};
    return {path_in_tree(find_parents(lists.ref(), depth.data()).data(), target),
            static_cast<double>(length)};
  }
  const auto distance = find_distances(g, lists, sources, target);
  const double length = read_back(distance.data() + target);
  if (length == path_result{}.length) return {make_array<vertex_id>(0)};
  return {path_in_tree(find_tree(lists.ref(), sources, distance.data()).data(), target), length};
}

}  // namespace vespid::detail
