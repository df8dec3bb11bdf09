// A search from the source stops once the target's answer is final, and the path is then read from
// the tree of parents.
#include <vespid/algorithms/path.hpp>

#include <algorithm>
#include <vector>

#include <vespid/algorithms/detail/path_rules.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {
namespace {

std::vector<vertex_id> path_on_host(const std::vector<vertex_id>& parent, vertex_id target) {
  std::vector<vertex_id> path{target};
  while (parent[path.back()] != path.back()) path.push_back(parent[path.back()]);
  std::ranges::reverse(path);
  return path;
}

device_array<vertex_id> path_in_tree(const device_array<vertex_id>& parents, vertex_id target) {
  // A GPU's thread takes as long for one step as the copying of some hundred parents does.
  const std::size_t most = 1024 + parents.size() / 128;
  const vertex_id* const parent = parents.data();
  const auto length = evaluate<std::size_t>([=] VESPID_DEVICE() {
    std::size_t count = 1;
    for (vertex_id v = target; parent[v] != v && count <= most; v = parent[v]) ++count;
    return count;
  });
  if (length > most) return {this_device(), path_on_host(parents.to_host(), target)};

  auto path = make_array<vertex_id>(length);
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
    const auto depth = find_depths(lists.ref(), sources, unreached, target);
    const std::uint32_t length = read_back(depth.data() + target);
    if (length == unreached) return {make_array<vertex_id>(0)};
    return {path_in_tree(find_parents(lists.ref(), depth.data()), target),
            static_cast<double>(length)};
  }
  const auto distance = find_distances(g, lists, sources, target);
  const double length = read_back(distance.data() + target);
  if (length == path_result{}.length) return {make_array<vertex_id>(0)};
  return {path_in_tree(find_tree(lists.ref(), sources, distance.data()), target), length};
}

}  // namespace vespid::detail
