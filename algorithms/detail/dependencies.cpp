#include <vespid/algorithms/detail/dependencies.hpp>

#include <utility>
#include <vector>

#include <vespid/algorithms/detail/derived_graph.hpp>
#include <vespid/algorithms/detail/edge_slots.hpp>
#include <vespid/algorithms/detail/layers.hpp>
#include <vespid/algorithms/detail/reduce_levels.hpp>
#include <vespid/parallel/detail/sort.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {
namespace {

struct tight_arcs {
  distance_table table;

  VESPID_DEVICE vertex_id operator()(vertex_id from, slot_id slot) const {
    const vertex_id to = first_id(table.graph, from) + table.graph.target(slot);
    return table.is_tight(from, to, table.graph.one, slot) ? to : no_vertex;
  }
};

/// Reached visits, each as a key whose lower half is the visit.
struct visit_list {
  visit_list(const disjoint_copies& graph, device_array<std::uint64_t> given);

  device_array<std::uint64_t> keys;
  device_array<vertex_id> vertices;
};

device_array<vertex_id> vertices_of_visits(const disjoint_copies& graph,
                                           const device_array<std::uint64_t>& keys) {
  return tabulate<vertex_id>(keys.size(), [graph, key = keys.data()] VESPID_DEVICE(std::size_t i) {
    return graph.vertex_of(static_cast<vertex_id>(key[i]));
  });
}

visit_list::visit_list(const disjoint_copies& graph, device_array<std::uint64_t> given)
    : keys(std::move(given)), vertices(vertices_of_visits(graph, keys)) {}

/// Without weights, the upper half of each key is the depth, which is also the layer.
device_array<std::uint64_t> reached_visits(const distance_table& table) {
  return select<std::uint64_t>(
      table.graph.id_bound(),
      [=] VESPID_DEVICE(std::size_t i) { return table[static_cast<vertex_id>(i)] < no_distance; },
      [=] VESPID_DEVICE(std::size_t i) {
        return (table.depth != nullptr ? std::uint64_t{table.depth[i]} << 32 : 0) | i;
      });
}

/// The arcs of shortest paths. An end is its visit, or `number[visit]` unless that is null.
pair_list tight_pairs(const distance_table& table, const visit_list& reached,
                      const vertex_id* number) {
  const list_set lists(table.graph.one, reached.vertices);
  const std::uint64_t* const key = reached.keys.data();
  const tight_arcs follow{table};
  const auto count = sum_lists<std::size_t, std::size_t>(
      lists,
      [=] VESPID_DEVICE(std::size_t row, arc a) {
        return std::size_t{follow(static_cast<vertex_id>(key[row]), a.slot) != no_vertex};
      },
      [] VESPID_DEVICE(std::size_t, std::size_t own) { return own; });

  auto keys = make_array<std::uint64_t>(count);
  auto size = make_zeros<std::size_t>(1);
  const pair_sink add{keys.data(), size.data(), pair_packing(table.graph.id_bound())};
  sum_lists<nothing>(
      lists,
      [=] VESPID_DEVICE(std::size_t row, arc a) {
        const auto from = static_cast<vertex_id>(key[row]);
        if (const vertex_id to = follow(from, a.slot); to != no_vertex) {
          add(number == nullptr ? from : number[from], number == nullptr ? to : number[to]);
        }
        return nothing{};
      },
      [] VESPID_DEVICE(std::size_t, nothing) {});
  return {std::move(keys), count, add.packing};
}

void refuse_arcs_without_length(const distance_table& table) {
  refuse_edges_if(
      table.graph.one,
      [table] VESPID_DEVICE(arc a) {
        for (vertex_id first = 0; first < table.graph.id_bound(); first += table.graph.stride) {
          const vertex_id from = first + a.source;
          const vertex_id to = first + a.target;
          if (table[from] == table[to] && table.is_tight(from, to, table.graph.one, a.slot)) {
            return true;
          }
        }
        return false;
      },
      "weighs so little that it adds nothing to a shortest path, which betweenness cannot take");
}

struct tight_count {
  std::uint32_t arcs = 0;
  std::uint32_t without_length = 0;

  VESPID_HOST_DEVICE tight_count operator+(const tight_count& other) const {
    return {arcs + other.arcs, without_length | other.without_length};
  }
};

/// The reached visits of a graph with weights, with their layers in the upper halves.
device_array<std::uint64_t> weighted_layers(const search_batch& batch, const graph_ref& incoming) {
  const distance_table table = batch.table;
  visit_list reached(table.graph, reached_visits(table));
  std::uint64_t* const key = reached.keys.data();
  auto waiting = make_zeros<std::uint32_t>(table.graph.id_bound());
  const auto all = sum_lists<tight_count, tight_count>(
      list_set(incoming, reached.vertices),
      [=] VESPID_DEVICE(std::size_t row, arc a) {
        const auto to = static_cast<vertex_id>(key[row]);
        const vertex_id from = to - a.source + a.target;
        if (!table.is_tight(from, to, incoming, a.slot)) return tight_count{};
        return tight_count{1, table[from] == table[to] ? 1U : 0U};
      },
      [=, count = waiting.data()] VESPID_DEVICE(std::size_t row, tight_count own) {
        count[key[row]] = own.arcs;
        return own;
      });
  if (all.without_length != 0) refuse_arcs_without_length(table);

  const auto sources = tabulate<vertex_id>(
      batch.sources.size(), [=, source = batch.sources.data()] VESPID_DEVICE(std::size_t i) {
        return static_cast<vertex_id>(i * table.graph.stride + source[i]);
      });
  auto labels = find_layers(table.graph, sources, std::move(waiting), tight_arcs{table});
  if (labels.empty()) {
    const derived_graph tight =
        graph_of(tight_pairs(table, reached, nullptr), table.graph.id_bound());
    labels = find_layers_on_host(tight.ref, sources);
  }
  for_each(reached.keys.size(),
           [=, label = labels.data()] VESPID_DEVICE(std::size_t i) { key[i] = label[key[i]]; });
  return std::move(reached.keys);
}

/// Both sweeps, on the host. The visits are numbered by their rows in `order`, so the sources come
/// first, and every arc of a shortest path leads to a later row.
void sweep_on_host(const visit_list& order, dependencies& found) {
  const std::uint64_t* const key = order.keys.data();
  const std::size_t rows = order.keys.size();
  const std::size_t sources = found.table.graph.copies;
  auto row_of_visit = make_array<vertex_id>(found.table.graph.id_bound());
  for_each(rows, [key, out = row_of_visit.data()] VESPID_DEVICE(std::size_t row) {
    out[static_cast<vertex_id>(key[row])] = static_cast<vertex_id>(row);
  });
  const pair_list tight = tight_pairs(found.table, order, row_of_visit.data());
  const std::vector<vertex_pair> arcs = tabulate<vertex_pair>(tight.size(), tight.ref()).to_host();

  std::vector<path_count> paths(sources, path_count{1, 0});
  paths.resize(rows);
  for (const auto& [from, to] : arcs) paths[to] = paths[to] + paths[from];
  std::vector<double> dependency(rows);
  for (std::size_t i = arcs.size(); i > 0; --i) {
    const auto [from, to] = arcs[i - 1];
    if (from >= sources) dependency[from] += paths[from] / paths[to] * (1 + dependency[to]);
  }

  const device_array<path_count> paths_by_row(this_device(), paths);
  const device_array<double> dependency_by_row(this_device(), dependency);
  for_each(rows, [key, paths_in = paths_by_row.data(), dependency_in = dependency_by_row.data(),
                  paths_out = found.paths.data(), dependency_out = found.dependency.data()]
           VESPID_DEVICE(std::size_t row) {
             const auto visit = static_cast<vertex_id>(key[row]);
             paths_out[visit] = paths_in[row];
             dependency_out[visit] = dependency_in[row];
           });
}

/// The two barriers of a layer take about as long as the host needs for 400 visits and arcs.
bool is_too_thin(std::size_t layers, std::size_t rows, const graph_ref& lists) {
  constexpr std::size_t few_layers = 256;
  return layers > few_layers &&
         rows * (1 + divide_up(lists.num_arcs(), lists.id_bound())) < 400 * layers;
}

void sweep_layers(const visit_list& order, const graph_ref& incoming, dependencies& found) {
  const std::uint64_t* const key = order.keys.data();
  const std::size_t rows = order.keys.size();
  const std::size_t layers = (read_back(key + rows - 1) >> 32) + 1;
  if (layers <= 2) return;
  if (is_too_thin(layers, rows, incoming)) return sweep_on_host(order, found);
  const auto starts = tabulate<std::size_t>(layers + 1, [=] VESPID_DEVICE(std::size_t layer) {
    return partition_point(std::size_t{0}, rows,
                           [&](std::size_t i) { return key[i] >> 32 < layer; });
  });

  // A vertex of layer 1 has one shortest path, and one of the last layer no dependency.
  const dependencies::ref_type known = found.ref();
  sum_levels<path_count>(
      list_set(incoming, order.vertices), {starts.data(), 2, layers - 2, false},
      [=] VESPID_DEVICE(std::size_t row, arc a) {
        const auto to = static_cast<vertex_id>(key[row]);
        const vertex_id from = to - a.source + a.target;
        return known.table.is_tight(from, to, incoming, a.slot) ? known.paths[from] : path_count{};
      },
      [key, paths = found.paths.data()] VESPID_DEVICE(std::size_t row, path_count total) {
        paths[static_cast<vertex_id>(key[row])] = total;
      });
  sum_levels<double>(
      list_set(known.table.graph.one, order.vertices),
      {starts.data(), layers - 2, layers - 2, true},
      [=] VESPID_DEVICE(std::size_t row, arc a) {
        return known.of_arc(static_cast<vertex_id>(key[row]) - a.source, a);
      },
      [key, dependency = found.dependency.data()] VESPID_DEVICE(std::size_t row, double total) {
        dependency[static_cast<vertex_id>(key[row])] = total;
      });
}

}  // namespace

dependencies::dependencies(const search_batch& batch, const graph_ref& incoming)
    : table(batch.table) {
  auto keys = table.depth != nullptr ? reached_visits(table) : weighted_layers(batch, incoming);
  sort_array(keys, 64);
  paths = make_filled(table.graph.id_bound(), path_count{1, 0});
  dependency = make_zeros<double>(table.graph.id_bound());
  sweep_layers({table.graph, std::move(keys)}, incoming, *this);
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
