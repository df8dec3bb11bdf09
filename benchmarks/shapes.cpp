// strong/ and shapes/: graphs that leave a parallel algorithm nothing to do in parallel, at two
// sizes and with shuffled ids. The baseline is Boost.Graph on one core, on a compressed sparse row
// graph, and each result must be Boost's.
#include <algorithm>
#include <array>
#include <boost/graph/breadth_first_search.hpp>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/core_numbers.hpp>
#include <boost/graph/dijkstra_shortest_paths_no_color_map.hpp>
#include <boost/graph/strong_components.hpp>
#include <boost/graph/topological_sort.hpp>
#include <cmath>
#include <numeric>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include <vespid/vespid.hpp>

#include "cases.hpp"
#include "workloads.hpp"

namespace vespid::bench {
namespace {

using boost_csr = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, double,
                                                     boost::no_property, vertex_id, std::uint32_t>;

/// Links join places, and a place's id is drawn at random. Searches start at place 0.
class shape {
 public:
  shape(vertex_id size, bool directed) : id_at_(size), directed_(directed) {
    std::iota(id_at_.begin(), id_at_.end(), 0);
    std::ranges::shuffle(id_at_, std::mt19937(size));
  }

  [[nodiscard]] vertex_id size() const { return static_cast<vertex_id>(id_at_.size()); }
  [[nodiscard]] vertex_id source() const { return id_at_[0]; }

  void link(vertex_id from, vertex_id to, double weight = 1) {
    links_.emplace_back(id_at_[from], id_at_[to]);
    weights_.push_back(weight);
  }

  [[nodiscard]] graph for_vespid(device where) const {
    edge_list edges;
    for (const auto& [from, to] : links_) {
      edges.sources.push_back(from);
      edges.targets.push_back(to);
    }
    if (std::ranges::any_of(weights_, [](double weight) { return weight != 1; })) {
      edges.weights = weights_;
    }
    return graph(edges, {.directed = directed_, .device = where});
  }

  [[nodiscard]] boost_csr for_boost() const {
    auto arcs = links_;
    auto weights = weights_;
    if (!directed_) {
      for (const auto& [from, to] : links_) arcs.emplace_back(to, from);
      weights.insert(weights.end(), weights_.begin(), weights_.end());
    }
    return {boost::edges_are_unsorted_multi_pass, arcs.begin(), arcs.end(), weights.begin(),
            size()};
  }

 private:
  std::vector<vertex_id> id_at_;
  bool directed_;
  std::vector<std::pair<vertex_id, vertex_id>> links_;
  std::vector<double> weights_;
};

shape chain_of(vertex_id size, bool directed, double weight) {
  shape made(size, directed);
  for (vertex_id i = 1; i < size; ++i) made.link(i - 1, i, weight);
  return made;
}

shape plain_path(vertex_id size) { return chain_of(size, false, 1); }
shape directed_path(vertex_id size) { return chain_of(size, true, 1); }
shape path_of_zeros(vertex_id size) { return chain_of(size, false, 0); }

shape chain_of_cycles(vertex_id size) {
  shape made = directed_path(size);
  for (vertex_id i = 0; i + 3 < size; i += 4) made.link(i + 3, i);
  return made;
}

/// A lattice that is 8 vertices wide.
shape narrow_strip(vertex_id size) {
  shape made(size, false);
  for (vertex_id i = 1; i < size; ++i) {
    if (i % 8 != 0) made.link(i - 1, i, 1 + i % 7);
    if (i >= 8) made.link(i - 8, i, 1 + i % 5);
  }
  return made;
}

/// Place 0 is the hub. The spokes' weights rise from 1e-12 to 1e12, and the rim is as light as the
/// first. So most shortest paths follow the rim, and a vertex is reached by many longer ones first.
shape wide_weighted_wheel(vertex_id size) {
  shape made(size, false);
  for (vertex_id i = 1; i < size; ++i) {
    made.link(0, i, std::pow(10, 24.0 * i / size - 12));
    made.link(i, i % (size - 1) + 1, 1e-12);
  }
  return made;
}

/// Sets the baseline to the median of three calls of fill(values), and returns the values.
template <class T, class Fill>
std::vector<T> time_boost(outcome& result, vertex_id size, Fill fill) {
  std::vector<T> values;
  std::array<double, 3> times{};
  for (double& time : times) {
    values = {};
    time = host_ms([&] {
      values = std::vector<T>(size);
      fill(values.data());
    });
  }
  std::ranges::sort(times);
  result.baseline = times[1];
  return values;
}

template <class T>
auto by_id(T* values) {
  return boost::make_iterator_property_map(values, boost::typed_identity_property_map<vertex_id>());
}

struct contest {
  graph ours;
  boost_csr theirs;
  vertex_id source;
};

std::vector<std::uint32_t> time_boost_depths(outcome& result, const contest& on) {
  return time_boost<std::uint32_t>(result, on.ours.id_bound(), [&](std::uint32_t* depth) {
    const auto record = boost::record_distances(depth, boost::on_tree_edge());
    boost::breadth_first_search(on.theirs, on.source,
                                boost::visitor(boost::make_bfs_visitor(record)));
  });
}

void compare_depths(outcome& result, const contest& on) {
  const auto found = time_call(result.figure, [&] { return bfs(on.ours, on.source); });
  result.expect(found.depth.to_host() == time_boost_depths(result, on),
                "the depths are not Boost's");
}

void compare_distances(outcome& result, const contest& on) {
  const auto found = time_call(
      result.figure, [&] { return shortest_paths(on.ours, on.source, {.parents = true}); });
  const auto expected = time_boost<double>(result, on.ours.id_bound(), [&](double* distance) {
    std::vector<vertex_id> parent(on.ours.id_bound());
    boost::dijkstra_shortest_paths_no_color_map(
        on.theirs, on.source,
        boost::weight_map(get(boost::edge_bundle, on.theirs))
            .distance_map(distance)
            .predecessor_map(parent.data()));
  });
  result.expect(found.distance.to_host() == expected, "the distances are not Boost's");
  result.expect_equal("vertices without a parent",
                      std::ranges::count(found.parent.to_host(), no_vertex), 0);
}

void compare_strong_components(outcome& result, const contest& on) {
  const auto found = time_call(result.figure, [&] { return strong_components(on.ours); });
  const auto part = time_boost<vertex_id>(result, on.ours.id_bound(), [&](vertex_id* label) {
    boost::strong_components(on.theirs, by_id(label));
  });
  std::vector<vertex_id> smallest(part.size(), no_vertex);
  std::vector<vertex_id> expected(part.size());
  for (vertex_id v = 0; v < part.size(); ++v)
    expected[v] = smallest[part[v]] = std::min(smallest[part[v]], v);
  result.expect(found.label.to_host() == expected, "the components are not Boost's");
}

/// The shape must have only one order.
void compare_order(outcome& result, const contest& on) {
  const auto found = time_call(result.figure, [&] { return topological_order(on.ours); });
  auto expected = time_boost<vertex_id>(result, on.ours.id_bound(), [&](vertex_id* order) {
    boost::topological_sort(on.theirs, order);
  });
  std::ranges::reverse(expected);
  result.expect(found.order.to_host() == expected, "the order is not Boost's");
}

void compare_cores(outcome& result, const contest& on) {
  const auto found = time_call(result.figure, [&] { return core_numbers(on.ours); });
  const auto expected = time_boost<std::uint32_t>(
      result, on.ours.id_bound(), [&](auto* core) { boost::core_numbers(on.theirs, by_id(core)); });
  result.expect(found.core.to_host() == expected, "the core numbers are not Boost's");
}

/// From one end of a path. Boost's algorithm takes all vertices as sources, so the baseline is only
/// its breadth-first search.
void compare_betweenness(outcome& result, const contest& on) {
  const std::vector<vertex_id> sources{on.source};
  const auto found =
      time_call(result.figure, [&] { return betweenness(on.ours, {.sources = sources}); });
  const std::vector<std::uint32_t> depth = time_boost_depths(result, on);
  const std::vector<double> centrality = found.centrality.to_host();
  const double size = on.ours.id_bound();
  for (std::size_t v = 0; v < depth.size(); ++v) {
    const double behind = depth[v] == 0 ? 0 : size - 1 - depth[v];
    result.expect(centrality[v] == behind * size / 2, "a centrality is not that of a path");
  }
}

void add_shape(const std::string& name, shape (*make)(vertex_id),
               void (*compare)(outcome&, const contest&)) {
  for (const bool on_cpu : {false, true}) {
    for (const vertex_id size : {100'000, 1'000'000}) {
      add_case((on_cpu ? "cpu/" : "") + name + '/' + power_of_ten(size), [=](outcome& result) {
        const shape made = make(size);
        compare(result, {made.for_vespid(on_cpu ? device::cpu() : device::cuda()), made.for_boost(),
                         made.source()});
      });
    }
  }
}

void add_shapes() {
  add_shape("strong/path", directed_path, compare_strong_components);
  add_shape("strong/cycles", chain_of_cycles, compare_strong_components);
  add_shape("shapes/bfs/path", plain_path, compare_depths);
  add_shape("shapes/bfs/strip", narrow_strip, compare_depths);
  add_shape("shapes/sssp/zeros", path_of_zeros, compare_distances);
  add_shape("shapes/sssp/strip", narrow_strip, compare_distances);
  add_shape("shapes/sssp/wheel", wide_weighted_wheel, compare_distances);
  add_shape("shapes/order/path", directed_path, compare_order);
  add_shape("shapes/cores/path", plain_path, compare_cores);
  add_shape("shapes/betweenness/path", plain_path, compare_betweenness);
}

const family awkward_shapes(add_shapes);

}  // namespace
}  // namespace vespid::bench
