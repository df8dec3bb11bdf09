// Betweenness by Brandes' method (2001), for a batch of sources at a time, so that a small or thin
// graph still fills the device. The frontier engine finds the depths. One sweep down the levels
// then counts shortest paths, and one back up gathers each vertex's dependency. Both sweeps only
// read from neighbours, so their sums have a fixed order.
#include <vespid/algorithms/betweenness.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

#include <vespid/algorithms/bfs.hpp>
#include <vespid/algorithms/detail/derived_graph.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {
namespace {

/// The number value * 2^exponent. Across a lattice there are more shortest paths than a double can
/// count.
struct path_count {
  double value = 0;
  int exponent = 0;

  [[nodiscard]] VESPID_DEVICE double in_units_of(int unit) const {
    return unit == exponent ? value : std::ldexp(value, exponent - unit);
  }
  VESPID_DEVICE path_count operator+(const path_count& other) const {
    const int unit = maximum{}(exponent, other.exponent);
    const double sum = in_units_of(unit) + other.in_units_of(unit);
    return sum < 0x1p256 ? path_count{sum, unit} : path_count{sum * 0x1p-256, unit + 256};
  }
  VESPID_DEVICE double operator/(const path_count& other) const {
    return in_units_of(other.exponent) / other.value;
  }
};

/// A visit is a vertex as seen from one source. Its number is source's place * id_bound + vertex.
struct visits {
  device_array<std::uint32_t> depth;  ///< Each visit's depth, indexed by its number.
  /// The reached visits in ascending order, as keys of the depth and then the number.
  device_array<std::uint64_t> order;
  device_array<vertex_id> vertex;  ///< The vertex of each visit in `order`.
  std::vector<std::size_t> level_start;
};

visits search_from(const graph& g, std::span<const vertex_id> sources) {
  const std::size_t ids = g.id_bound();
  const std::size_t count = sources.size() * ids;
  visits all{.depth = make_array<std::uint32_t>(count)};
  std::uint32_t* const depth = all.depth.data();
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const bfs_result found = run_bfs(this_backend{}, g, sources.subspan(i, 1), {});
    runtime_of(this_device()).copy(depth + i * ids, found.depth.data(), ids * sizeof *depth);
  }
  all.order = select<std::uint64_t>(
      count, [=] VESPID_DEVICE(std::size_t i) { return depth[i] != unreached; },
      [=] VESPID_DEVICE(std::size_t i) { return std::uint64_t{depth[i]} << 32 | i; });
  const std::size_t reached = all.order.size();
  sort_array(all.order, reached, 64);

  const std::uint64_t* const order = all.order.data();
  all.vertex = tabulate<vertex_id>(reached, [=] VESPID_DEVICE(std::size_t i) {
    return static_cast<vertex_id>(static_cast<std::uint32_t>(order[i]) % ids);
  });
  const std::size_t levels = (read_back(order + reached - 1) >> 32) + 1;
  all.level_start = tabulate<std::size_t>(levels + 1, [=] VESPID_DEVICE(std::size_t level) {
                      return partition_point(std::size_t{0}, reached,
                                             [&](std::size_t i) { return order[i] >> 32 < level; });
                    }).to_host();
  return all;
}

/// For each visit of `level`, sums value(visit, neighbour's visit) over its neighbours of depth
/// `other_level` into totals[visit].
template <class T, class Value>
void sweep_level(const graph_ref& graph, const visits& all, std::size_t level,
                 std::size_t other_level, T* totals, const Value& value) {
  const std::size_t begin = all.level_start[level];
  const std::uint64_t* const order = all.order.data() + begin;
  sum_lists<T>(
      list_set(graph, {all.vertex.data() + begin, all.level_start[level + 1] - begin}),
      [=, depth = all.depth.data()] VESPID_DEVICE(std::size_t row, arc a) -> T {
        const auto own = static_cast<std::uint32_t>(order[row]);
        const std::uint32_t other = own - a.source + a.target;
        return depth[other] == other_level ? value(own, other) : T{};
      },
      [=] VESPID_DEVICE(std::size_t row, T total) {
        totals[static_cast<std::uint32_t>(order[row])] = total;
      });
}

void add_dependencies(const graph& g, const graph_ref& incoming, std::span<const vertex_id> sources,
                      double scale, double* centrality) {
  const visits all = search_from(g, sources);
  const std::size_t count = all.depth.size();
  const std::size_t levels = all.level_start.size() - 1;
  auto path_counts = make_filled(count, path_count{1, 0});
  auto dependencies = make_zeros<double>(count);
  path_count* const paths = path_counts.data();
  double* const dependency = dependencies.data();

  for (std::size_t level = 2; level < levels; ++level) {
    sweep_level(incoming, all, level, level - 1, paths,
                [=] VESPID_DEVICE(std::uint32_t, std::uint32_t above) { return paths[above]; });
  }
  for (std::size_t level = levels - 1; level > 1; --level) {
    sweep_level(g.ref(), all, level - 1, level, dependency,
                [=] VESPID_DEVICE(std::uint32_t own, std::uint32_t below) {
                  return paths[own] / paths[below] * (1 + dependency[below]);
                });
  }
  for_each(g.id_bound(), [=, ids = g.id_bound()] VESPID_DEVICE(std::size_t v) {
    for (std::size_t visit = v; visit < count; visit += ids)
      centrality[v] += scale * dependency[visit];
  });
}

/// Draws the `count` vertices with the least hashes.
std::vector<vertex_id> draw_sources(const graph_ref& graph, std::size_t count, std::uint64_t seed) {
  auto all =
      select<vertex_id>(
          graph.id_bound(),
          [=] VESPID_DEVICE(std::size_t v) { return graph.contains(static_cast<vertex_id>(v)); },
          [] VESPID_DEVICE(std::size_t v) { return static_cast<vertex_id>(v); })
          .to_host();
  const auto by_hash = [salt = mix(seed)](vertex_id a, vertex_id b) {
    return mix(salt + a) < mix(salt + b);
  };
  std::partial_sort(all.begin(), all.begin() + static_cast<std::ptrdiff_t>(count), all.end(),
                    by_hash);
  all.resize(count);
  return all;
}

}  // namespace
}  // namespace VESPID_BACKEND

betweenness_result run_betweenness(this_backend /*on*/, const graph& g,
                                   const betweenness_options& options) {
  require(options.samples != 0U, "the number of samples", 0, "at least 1");
  const std::size_t count = std::min(options.samples.value_or(no_vertex), g.num_vertices());
  auto centrality = make_zeros<double>(g.id_bound());
  if (count == 0) return {std::move(centrality)};

  std::vector<vertex_id> sources = draw_sources(g.ref(), count, options.seed);
  const derived_graph incoming = transposed(g.ref(), false);
  const double scale = g.num_vertices() / static_cast<double>(g.directed() ? count : 2 * count);
  // A CPU does best with a batch of sources whose arrays fit its cache.
  constexpr std::size_t most_visits = this_backend::kind == device_kind::cpu ? 1 << 18 : 1 << 24;
  const std::size_t batch = std::max<std::size_t>(most_visits / g.id_bound(), 1);
  for (std::size_t first = 0; first < count; first += batch) {
    add_dependencies(g, incoming.ref,
                     std::span(sources).subspan(first, std::min(batch, count - first)), scale,
                     centrality.data());
  }
  return {std::move(centrality), std::move(sources)};
}

}  // namespace vespid::detail
