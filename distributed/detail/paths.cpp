// Breadth-first search and shortest paths, in rounds. Each rank advances its part of the frontier,
// and sends what that offers to the targets' owners. A rank remembers what it has offered to each
// id, and so sends only what is better.
#include <algorithm>
#include <limits>

#include <vespid/algorithms/detail/advance.hpp>
#include <vespid/algorithms/detail/checks.hpp>
#include <vespid/distributed/detail/collectives.hpp>
#include <vespid/distributed/detail/run_algorithms.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {
namespace {

using row_list = device_array<vertex_id>;

constexpr double infinity = std::numeric_limits<double>::infinity();

/// Each row_at(i) that is not no_vertex, in no fixed order. Unlike `select`, it calls row_at once
/// for each i.
template <class RowAt>
row_list collect(std::size_t count, const RowAt& row_at) {
  if (count == 0) return {};
  auto rows = make_array<vertex_id>(count);
  auto size = make_zeros<vertex_id>(1);
  for_each(count, [row_at, out = rows.data(), end = size.data()] VESPID_DEVICE(std::size_t i) {
    if (const vertex_id row = row_at(i); row != no_vertex) out[add_together(*end, 1)] = row;
  });
  return {this_device(), std::span<const vertex_id>(rows.data(), read_back(size.data()))};
}

template <class T>
void set_rows(const row_list& rows, T* by_row, T value) {
  for_each(rows.size(),
           [=, row = rows.data()] VESPID_DEVICE(std::size_t i) { by_row[row[i]] = value; });
}

struct frontier_size {
  std::uint64_t vertices = 0;
  std::uint64_t arcs = 0;

  frontier_size operator+(const frontier_size& other) const {
    return {vertices + other.vertices, arcs + other.arcs};
  }
};

// Breadth-first search

/// `offered` has a bit for each id.
row_list push_level(network& net, const shard_ref& own, const row_list& frontier,
                    std::uint32_t* offered, std::uint32_t* depth, std::uint32_t level) {
  const row_list targets =
      advance_frontier(own.lists_with_all_ids(), frontier, [offered] VESPID_DEVICE(arc a) {
        const std::uint32_t bit = 1U << a.target % 32;
        std::uint32_t& word = offered[a.target / 32];
        return (load_cached(word) & bit) == 0 && (atomic_or(word, bit) & bit) == 0;
      });
  const addressed_ids offers = address(net, own.partition, targets);
  const auto [arrived] = net.send(offers.way, offers.ids);
  return collect(arrived.size(), [=, id = arrived.data()] VESPID_DEVICE(std::size_t i) {
    const vertex_id row = own.partition.row(id[i]);
    return atomic_compare_exchange(depth[row], unreached, level + 1) == unreached ? row : no_vertex;
  });
}

/// The ranks share the frontier as a bitmap, and each unreached vertex looks for a neighbour in it.
row_list pull_level(network& net, const shard_ref& own, const row_list& frontier,
                    std::uint32_t* depth, std::uint32_t level) {
  const std::size_t words = divide_up(own.most_rows(), 32U);
  auto own_bits = make_zeros<std::uint32_t>(words);
  for_each(frontier.size(), [row = frontier.data(), word = own_bits.data()]
           VESPID_DEVICE(std::size_t i) { atomic_or(word[row[i] / 32], 1U << row[i] % 32); });
  const auto [bits] = net.send(net.to_all(words), own_bits);
  return collect(own.rows(),
                 [=, lists = own.lists(), word = bits.data()] VESPID_DEVICE(std::size_t i) {
                   const auto row = static_cast<vertex_id>(i);
                   if (depth[row] != unreached) return no_vertex;
                   for (const vertex_id v : lists.neighbors(row)) {
                     const vertex_id place = own.partition.row(v);
                     if ((word[own.partition.owner(v) * words + place / 32] >> place % 32 & 1) == 0)
                       continue;
                     depth[row] = level + 1;
                     return row;
                   }
                   return no_vertex;
                 });
}

device_array<std::uint32_t> find_depths(network& net, const shard_ref& own, row_list frontier,
                                        std::uint32_t max_depth) {
  auto depths = make_filled(own.rows(), unreached);
  set_rows(frontier, depths.data(), 0U);
  auto offered = make_zeros<std::uint32_t>(divide_up(own.id_bound, 32U));
  std::uint64_t unvisited_arcs = own.num_arcs;
  bool pulls = false;
  for (std::uint32_t level = 0; level < max_depth; ++level) {
    const std::uint64_t own_arcs =
        reduce(frontier.size(), std::uint64_t{0},
               [lists = own.lists(), row = frontier.data()]
               VESPID_DEVICE(std::size_t i) { return std::uint64_t{lists.degree(row[i])}; });
    const auto [vertices, arcs] = net.sum(frontier_size{frontier.size(), own_arcs});
    if (arcs == 0) break;
    // As on one device: a pull reads every vertex, so a push must be about to read as many arcs.
    pulls = pulls ? vertices >= own.id_bound / 18
                  : !own.directed && arcs > unvisited_arcs / 15 && arcs > own.id_bound / 4;
    unvisited_arcs -= arcs;
    frontier = pulls ? pull_level(net, own, frontier, depths.data(), level)
                     : push_level(net, own, frontier, offered.data(), depths.data(), level);
  }
  return depths;
}

// Labels that only fall

struct falling_labels {
  device_array<std::uint64_t> labels;  ///< Each row's label.
  device_array<std::uint32_t> listed;  ///< For each row, whether a round has returned it.
  /// For each id, the least label that this rank has offered.
  device_array<std::uint64_t> offered;

  falling_labels(const shard_ref& own, std::uint64_t none)
      : labels(make_filled(own.rows(), none)),
        listed(make_zeros<std::uint32_t>(own.rows())),
        offered(make_filled(own.id_bound, none)) {}
};

/// Each arc that leaves `frontier` offers its target the label offer(arc). Returns the rows whose
/// labels fell and that were not listed yet.
template <class Offer>
row_list offer_round(network& net, const shard_ref& own, falling_labels& state,
                     const row_list& frontier, const Offer& offer) {
  std::uint64_t* const offered = state.offered.data();
  const row_list targets =
      advance_frontier(own.lists_with_all_ids(), frontier, [=] VESPID_DEVICE(arc a) {
        const std::uint64_t label = offer(a);
        return label < atomic_load(offered[a.target]) &&
               label < atomic_min(offered[a.target], label);
      });
  const addressed_ids to = address(net, own.partition, targets);
  const auto offers =
      tabulate<std::uint64_t>(to.ids.size(), [=, id = to.ids.data()]
                              VESPID_DEVICE(std::size_t i) { return offered[id[i]]; });
  const auto [ids, labels] = net.send(to.way, to.ids, offers);
  return collect(ids.size(), [partition = own.partition, id = ids.data(), label = labels.data(),
                              best = state.labels.data(), listed = state.listed.data()]
                 VESPID_DEVICE(std::size_t i) {
                   const vertex_id row = partition.row(id[i]);
                   const bool fell = label[i] < atomic_min(best[row], label[i]);
                   return fell && atomic_exchange(listed[row], 1) == 0 ? row : no_vertex;
                 });
}

// Shortest paths

/// How far beyond the least waiting distance a round goes. Too near, and there are many rounds,
/// each of which costs several messages. Too far, and vertices are advanced before they are
/// settled.
class horizon {
 public:
  explicit horizon(double step) : delta_(std::max(step, std::numeric_limits<double>::min())) {}

  [[nodiscard]] double beyond(double least) const { return least + delta_; }

  void adapt(std::uint64_t taken, std::uint64_t waiting, std::uint32_t ranks) {
    const bool is_small = taken < std::uint64_t{4096} * ranks;
    if (is_small ? taken < waiting : taken < waiting / 8) delta_ *= 2;
    if (!is_small && taken > waiting / 2) delta_ /= 2;
  }

 private:
  double delta_;
};

/// A label is the bits of a distance, so the result equals that of one device to the last bit.
device_array<double> find_distances(network& net, const shard_ref& own, row_list waiting) {
  const graph_ref lists = own.lists();
  horizon limit(check_weights(net, own, "shortest paths") * (own.id_bound + 1.0) /
                static_cast<double>(own.num_arcs + own.id_bound + 1));
  falling_labels state(own, same_bits<std::uint64_t>(infinity));
  std::uint64_t* const label = state.labels.data();
  set_rows(waiting, label, std::uint64_t{0});
  const auto distance = [label]
      VESPID_DEVICE(std::size_t row) { return same_bits<double>(label[row]); };

  while (true) {
    const vertex_id* const row = waiting.data();
    const double least = std::ranges::min(net.all_gather(reduce(
        waiting.size(), infinity, [=] VESPID_DEVICE(std::size_t i) { return distance(row[i]); },
        minimum{})));
    if (least == infinity) break;
    const auto take = [&](bool near) {
      return collect(waiting.size(), [=, end = limit.beyond(least)] VESPID_DEVICE(std::size_t i) {
        return (distance(row[i]) <= end) == near ? row[i] : no_vertex;
      });
    };
    const row_list near = take(true);
    const row_list far = take(false);
    limit.adapt(net.sum(near.size()), net.sum(waiting.size()), net.size());

    set_rows(near, state.listed.data(), 0U);
    const row_list fallen = offer_round(net, own, state, near, [=] VESPID_DEVICE(arc a) {
      return same_bits<std::uint64_t>(distance(a.source) + lists.weight(a.slot));
    });
    waiting = tabulate<vertex_id>(
        far.size() + fallen.size(), [split = far.size(), old = far.data(), fresh = fallen.data()]
        VESPID_DEVICE(std::size_t i) { return i < split ? old[i] : fresh[i - split]; });
  }
  return tabulate<double>(own.rows(), distance);
}

// Parents

/// The tree that one device gives. In wave 0 a vertex takes as its parent the smallest nearer
/// vertex on a shortest path; vertices behind arcs that add nothing are attached in later waves. A
/// label is a wave and a parent, so a later wave never undoes an earlier.
device_array<vertex_id> find_tree(network& net, const shard_ref& own, const row_list& seeds,
                                  const double* own_distance, bool weighted) {
  const graph_ref lists = own.lists();
  auto distances = make_array<double>(own.id_bound);
  double* const distance = distances.data();
  for_each(own.rows(),
           [=] VESPID_DEVICE(std::size_t row) { distance[own.vertex(row)] = own_distance[row]; });
  halo(net, own, lists).fetch(distance);

  constexpr std::uint64_t none = ~std::uint64_t{0};
  falling_labels state(own, none);
  std::uint64_t* const label = state.labels.data();
  for_each(seeds.size(), [=, row = seeds.data()]
           VESPID_DEVICE(std::size_t i) { label[row[i]] = own.vertex(row[i]); });

  const auto attach = [&](const row_list& frontier, std::uint64_t wave) {
    return offer_round(net, own, state, frontier, [=] VESPID_DEVICE(arc a) {
      const double from = own_distance[a.source];
      const double to = distance[a.target];
      const bool is_tight = to < infinity && from + (weighted ? lists.weight(a.slot) : 1) == to;
      return is_tight && (wave > 0 || from < to) ? wave << 32 | own.vertex(a.source) : none;
    });
  };
  attach(collect(own.rows(),
                 [=] VESPID_DEVICE(std::size_t row) {
                   return own_distance[row] < infinity ? static_cast<vertex_id>(row) : no_vertex;
                 }),
         0);
  if (weighted) {
    row_list frontier = collect(own.rows(), [=] VESPID_DEVICE(std::size_t row) {
      return label[row] != none ? static_cast<vertex_id>(row) : no_vertex;
    });
    for (std::uint64_t wave = 1; net.sum(frontier.size()) > 0; ++wave) {
      frontier = attach(frontier, wave);
    }
  }
  return tabulate<vertex_id>(own.rows(), [=] VESPID_DEVICE(std::size_t row) {
    return static_cast<vertex_id>(label[row]);
  });
}

}  // namespace
}  // namespace VESPID_BACKEND

template <>
bfs_result run_bfs(this_backend /*on*/, network& net, const shard_ref& own,
                   std::span<const vertex_id> seeds, const bfs_options& options) {
  bfs_result result{.depth = find_depths(net, own, {this_device(), seeds}, options.max_depth)};
  if (options.parents) {
    const auto distances =
        tabulate<double>(own.rows(), [depth = result.depth.data()] VESPID_DEVICE(std::size_t row) {
          return depth[row] == unreached ? infinity : depth[row];
        });
    result.parent = find_tree(net, own, {this_device(), seeds}, distances.data(), false);
  }
  return result;
}

template <>
shortest_paths_result run_shortest_paths(this_backend /*on*/, network& net, const shard_ref& own,
                                         std::span<const vertex_id> seeds,
                                         const shortest_paths_options& options) {
  shortest_paths_result result{.distance = find_distances(net, own, {this_device(), seeds})};
  if (options.parents) {
    result.parent = find_tree(net, own, {this_device(), seeds}, result.distance.data(),
                              own.view.weights != weight_type::none);
  }
  return result;
}

}  // namespace vespid::detail
