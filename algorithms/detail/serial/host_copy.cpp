#include <vespid/algorithms/detail/serial/host_copy.hpp>

#include <cstdint>
#include <utility>

#include <vespid/algorithms/detail/derived_graph.hpp>
#include <vespid/algorithms/detail/frontier/traverse.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {
namespace {

/// One vertex in about this many starts a cell, so cells are shallow however deep the graph is.
constexpr std::uint64_t usual_cell_size = 32;

/// A vertex joins the first cell to reach it, and is labelled with that cell's first vertex. A hub
/// joins none, since it would draw distant vertices into one cell.
struct cell_rule {
  using label_type = vertex_id;
  static constexpr bool all_arcs_alike = false;

  label_type* labels;
  graph_ref graph;

  [[nodiscard]] VESPID_DEVICE bool may_join(vertex_id v) const {
    return graph.degree(v) <= usual_cell_size;
  }
  [[nodiscard]] VESPID_DEVICE static label_type extend(label_type cell, slot_id /*arc*/) {
    return cell;
  }
  [[nodiscard]] VESPID_DEVICE bool lower(vertex_id v, label_type cell) const {
    return load_cached(labels[v]) == no_vertex && may_join(v) &&
           atomic_compare_exchange(labels[v], no_vertex, cell) == no_vertex;
  }
  [[nodiscard]] VESPID_DEVICE static label_type horizon(label_type /*level*/,
                                                        std::uint32_t /*delta*/) {
    return no_vertex;
  }
};

/// Every id, as the second of a pair whose first is its cell.
pair_list ids_by_cell(const graph_ref& graph) {
  auto cells = make_filled(graph.id_bound(), no_vertex);
  run_traversal(graph, cell_rule{cells.data(), graph},
                [] VESPID_DEVICE(traversal<cell_rule> & walk) {
                  walk.spread_from(walk.graph.id_bound(), [&](std::size_t i) {
                    const auto v = static_cast<vertex_id>(i);
                    const bool starts_cell = mix(v) % usual_cell_size == 0 && walk.rule.may_join(v);
                    return labelled<vertex_id>{starts_cell ? v : no_vertex, v};
                  });
                });
  const pair_packing packing(graph.id_bound());
  auto keys = tabulate<std::uint64_t>(cells.size(),
                                      [packing, cell = cells.data()] VESPID_DEVICE(std::size_t i) {
                                        const auto v = static_cast<vertex_id>(i);
                                        return packing.pack(cell[v] == no_vertex ? v : cell[v], v);
                                      });
  return {std::move(keys), cells.size(), packing};
}

device_array<vertex_id> places_in(const pair_list_ref& order) {
  auto places = make_array<vertex_id>(order.size);
  for_each(order.size, [order, place = places.data()]
           VESPID_DEVICE(std::size_t i) { place[order(i).second] = static_cast<vertex_id>(i); });
  return places;
}

template <class T>
device_array<T> move_to_host(device_array<T> values) {
  if (values.device().kind() == device_kind::cpu) return values;
  return {device::cpu(), values};
}

host_lists lists_by_place(const graph_ref& graph, const pair_list_ref& order,
                          const vertex_id* place, bool with_weights) {
  auto starts = prefix_sums<std::uint64_t>(order.size, [graph, order] VESPID_DEVICE(std::size_t i) {
    return graph.degree(order(i).second);
  });
  auto targets = make_array<vertex_id>(read_back(starts.data() + order.size));
  auto weights = make_array<double>(with_weights ? targets.size() : 0);
  for_each_arc(graph, [=, start = starts.data(), target = targets.data(), weight = weights.data()]
               VESPID_DEVICE(arc a) {
                 const std::uint64_t at = start[place[a.source]] + a.index;
                 target[at] = place[a.target];
                 if (with_weights) weight[at] = graph.weight(a.slot);
               });
  return {move_to_host(std::move(starts)), move_to_host(std::move(targets)),
          move_to_host(std::move(weights))};
}

}  // namespace

host_copy::host_copy(const graph_ref& graph, bool with_weights) {
  const pair_list order = ids_by_cell(graph);
  places_ = places_in(order.ref());
  lists_ = lists_by_place(graph, order.ref(), places_.data(),
                          with_weights && graph.weights() != weight_type::none);
}

std::vector<vertex_id> host_copy::places_of(std::span<const vertex_id> ids) const {
  const auto places = tabulate<vertex_id>(ids.size(), [id = ids.data(), place = places_.data()]
                                          VESPID_DEVICE(std::size_t i) { return place[id[i]]; });
  return places.to_host();
}

vertex_id host_copy::place_of(vertex_id v) const {
  return v == no_vertex ? no_vertex : read_back(places_.data() + v);
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
