#include <vespid/algorithms/detail/serial/to_host.hpp>

#include <cstddef>
#include <cstdint>
#include <utility>

#include <vespid/graph/detail/for_each_arc.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {
namespace {

template <class T>
device_array<T> move_to_host(device_array<T> values) {
  if (values.device().kind() == device_kind::cpu) return values;
  return {device::cpu(), values};
}

}  // namespace

host_lists lists_on_host(const graph_ref& graph, bool with_weights) {
  with_weights = with_weights && graph.weights() != weight_type::none;
  auto starts = prefix_sums<std::uint64_t>(graph.id_bound(), [graph] VESPID_DEVICE(std::size_t v) {
    return graph.degree(static_cast<vertex_id>(v));
  });
  auto targets = make_array<vertex_id>(read_back(starts.data() + graph.id_bound()));
  auto weights = make_array<double>(with_weights ? targets.size() : 0);
  for_each_arc(graph, [=, start = starts.data(), target = targets.data(), weight = weights.data()]
               VESPID_DEVICE(arc a) {
                 const std::uint64_t place = start[a.source] + a.index;
                 target[place] = a.target;
                 if (with_weights) weight[place] = graph.weight(a.slot);
               });
  return {move_to_host(std::move(starts)), move_to_host(std::move(targets)),
          move_to_host(std::move(weights))};
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
