#include <vespid/algorithms/detail/derived_graph.hpp>

#include <limits>
#include <utility>

#include <vespid/parallel/detail/sort.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

void sort_array(device_array<std::uint64_t>& keys, std::size_t count, unsigned key_bits) {
  auto spare = make_array<std::uint64_t>(count);
  double_buffer<std::uint64_t> buffers{keys.data(), spare.data()};
  sort_keys(buffers, count, key_bits);
  if (buffers.current != keys.data()) keys.swap(spare);
}

pair_list::pair_list(device_array<std::uint64_t> keys, std::size_t size, pair_packing packing)
    : keys_(std::move(keys)), size_(size), packing_(packing) {
  sort_array(keys_, size, 2 * packing.bits);
}

derived_graph graph_of(const pair_list& arcs, vertex_id id_bound, bool weighted) {
  const pair_list_ref arc_at = arcs.ref();
  const auto offsets = tabulate<std::size_t>(
      std::size_t{id_bound} + 1,
      [=] VESPID_DEVICE(std::size_t v) { return arc_at.place_of(static_cast<vertex_id>(v), 0); });
  const std::size_t* const offset = offsets.data();
  const auto blocks = prefix_sums<std::uint64_t>(id_bound, [=] VESPID_DEVICE(std::size_t v) {
    return divide_up(offset[v + 1] - offset[v], slots_per_unit);
  });
  const std::uint64_t* const block = blocks.data();
  const std::uint64_t units = read_back(block + id_bound);
  if (units > std::numeric_limits<std::uint32_t>::max()) {
    throw invalid_input("the graph is too large for this algorithm, which needs over 2^34 arcs");
  }

  auto records = tabulate<row_record>(id_bound, [=] VESPID_DEVICE(std::size_t v) {
    return row_record{static_cast<std::uint32_t>(block[v]),
                      static_cast<std::uint32_t>(offset[v + 1] - offset[v])};
  });
  auto targets = make_array<vertex_id>(units * slots_per_unit);
  for_each(arcs.size(), [=, out = targets.data()] VESPID_DEVICE(std::size_t i) {
    const vertex_pair a = arc_at(i);
    out[block[a.first] * slots_per_unit + (i - offset[a.first])] = a.second;
  });
  auto weights = make_array<double>(weighted ? targets.size() : 0);
  const graph_ref ref({.out = {records.data(), targets.data(), {weights.data()}},
                       .arcs = arcs.size(),
                       .id_bound = id_bound,
                       .weights = weighted ? weight_type::float64 : weight_type::none,
                       .directed = true});
  return {ref, std::move(records), std::move(targets), std::move(weights)};
}

derived_graph transposed(const graph_ref& graph, bool weighted) {
  if (graph.has_in_edges()) return {graph.reversed()};
  const pair_list arcs =
      collect_pairs(graph, graph.num_arcs(),
                    [] VESPID_DEVICE(arc a, const pair_sink& add) { add(a.target, a.source); });
  weighted = weighted && graph.weights() != weight_type::none;
  derived_graph transpose = graph_of(arcs, graph.id_bound(), weighted);
  if (weighted) {
    for_each_arc(transpose.ref, [graph, weight = transpose.weights.data()] VESPID_DEVICE(arc a) {
      weight[a.slot] = graph.weight(graph.find(a.target, a.source));
    });
  }
  return transpose;
}

slot_id slot_bound(const graph_ref& graph) {
  const auto end_of_list = [graph] VESPID_DEVICE(std::size_t i) {
    const auto v = static_cast<vertex_id>(i);
    return graph.first_slot(v) + graph.degree(v);
  };
  return reduce(graph.id_bound(), slot_id{0}, end_of_list, maximum{});
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
