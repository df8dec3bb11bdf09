#include <vespid/algorithms/detail/serial/serial.hpp>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <limits>
#include <queue>
#include <utility>

#include <vespid/algorithms/bfs.hpp>
#include <vespid/parallel/detail/interruption.hpp>

namespace vespid::detail::serial {
namespace {

/// These algorithms launch nothing, so they must look for an interruption themselves.
class interruption_poll {
 public:
  void tick() {
    if (++ticks_ % (1U << 16) == 0) check_interruption();
  }

 private:
  std::uint32_t ticks_ = 0;
};

}  // namespace

std::vector<std::uint32_t> depths(const host_lists& lists, std::span<const vertex_id> sources,
                                  std::uint32_t max_depth, vertex_id until) {
  std::vector<std::uint32_t> depth(lists.id_bound(), unreached);
  std::queue<vertex_id> frontier;
  const auto reach = [&](vertex_id v, std::uint32_t at) {
    if (depth[v] != unreached) return;
    depth[v] = at;
    frontier.push(v);
  };
  for (const vertex_id source : sources) reach(source, 0);
  for (interruption_poll poll; !frontier.empty(); frontier.pop(), poll.tick()) {
    const vertex_id v = frontier.front();
    if (v == until || depth[v] == max_depth) break;
    for (const vertex_id target : lists.neighbors(v)) reach(target, depth[v] + 1);
  }
  return depth;
}

// Dijkstra's method. A vertex may be in the heap several times, and only its least entry counts.
std::vector<double> distances(const host_lists& lists, std::span<const vertex_id> sources,
                              vertex_id until) {
  using entry = std::pair<double, vertex_id>;
  std::vector<double> distance(lists.id_bound(), std::numeric_limits<double>::infinity());
  std::priority_queue<entry, std::vector<entry>, std::greater<>> nearest;
  const auto offer = [&](vertex_id v, double length) {
    if (length >= distance[v]) return;
    distance[v] = length;
    nearest.emplace(length, v);
  };
  for (const vertex_id source : sources) offer(source, 0);
  for (interruption_poll poll; !nearest.empty(); poll.tick()) {
    const auto [length, v] = nearest.top();
    nearest.pop();
    // Vertices as near as `until` may lie on its shortest paths, behind arcs that add nothing.
    if (until != no_vertex && length > distance[until]) break;
    if (length > distance[v]) continue;
    for (std::uint64_t a = lists.start(v); a < lists.start(v + 1); ++a) {
      offer(lists.targets.data()[a],
            length + (lists.weights.empty() ? 1 : lists.weights.data()[a]));
    }
  }
  return distance;
}

// Tarjan's method (1972), with a stack in place of recursion. A vertex is *open* from its discovery
// until its component is complete, and its rank is one more than its place among the open vertices.
std::vector<vertex_id> strong_components(const host_lists& lists) {
  struct visit {
    vertex_id vertex;
    vertex_id lowest;  ///< The least rank that the vertex is known to reach.
    std::uint64_t next_arc;
  };
  constexpr vertex_id undiscovered = 0;
  constexpr vertex_id closed = no_vertex;
  std::vector<vertex_id> rank(lists.id_bound(), undiscovered);
  std::vector<vertex_id> smallest(lists.id_bound());
  std::vector<vertex_id> open;
  std::vector<visit> path;

  const auto discover = [&](vertex_id v) {
    open.push_back(v);
    rank[v] = static_cast<vertex_id>(open.size());
    path.push_back({v, rank[v], lists.start(v)});
  };
  const auto close_from = [&](std::size_t place) {
    const auto members = std::span(open).subspan(place);
    const vertex_id name = std::ranges::min(members);
    for (const vertex_id member : members) {
      rank[member] = closed;
      smallest[member] = name;
    }
    open.resize(place);
  };

  interruption_poll poll;
  for (vertex_id root = 0; root < lists.id_bound(); ++root) {
    if (rank[root] == undiscovered) discover(root);
    for (; !path.empty(); poll.tick()) {
      visit& last = path.back();
      if (last.next_arc < lists.start(last.vertex + 1)) {
        const vertex_id target = lists.targets.data()[last.next_arc++];
        if (rank[target] == undiscovered) {
          discover(target);
        } else {
          last.lowest = std::min(last.lowest, rank[target]);
        }
        continue;
      }
      const visit finished = last;
      path.pop_back();
      if (finished.lowest == rank[finished.vertex]) {
        close_from(finished.lowest - 1);
      } else {
        path.back().lowest = std::min(path.back().lowest, finished.lowest);
      }
    }
  }
  return smallest;
}

// Kahn's method. The queue is in the order of layers, so a vertex's last arc comes from its deepest
// predecessor.
std::vector<std::uint32_t> layers(const host_lists& lists, std::span<const vertex_id> first) {
  std::vector<std::uint32_t> waiting(lists.id_bound());
  for (const vertex_id target : std::span<const vertex_id>(lists.targets)) ++waiting[target];

  std::vector<std::uint32_t> layer(lists.id_bound(), no_vertex);
  std::queue<vertex_id> ready;
  const auto place = [&](vertex_id v, std::uint32_t at) {
    layer[v] = at;
    ready.push(v);
  };
  for (const vertex_id v : first) place(v, 0);
  for (interruption_poll poll; !ready.empty(); ready.pop(), poll.tick()) {
    const vertex_id v = ready.front();
    for (const vertex_id target : lists.neighbors(v)) {
      if (--waiting[target] == 0) place(target, layer[v] + 1);
    }
  }
  return layer;
}

// Peeling, with a bucket for each count of neighbours left. A count never falls below the level, so
// it ends as the core number. A vertex's entries in the buckets of its earlier counts are ignored.
std::vector<std::uint32_t> core_numbers(const host_lists& lists) {
  std::vector<std::uint32_t> left(lists.id_bound());
  std::vector<std::vector<vertex_id>> buckets;
  for (vertex_id v = 0; v < lists.id_bound(); ++v) {
    const auto neighbors = lists.neighbors(v);
    left[v] = static_cast<std::uint32_t>(neighbors.size() - std::ranges::count(neighbors, v));
    if (left[v] >= buckets.size()) buckets.resize(left[v] + std::size_t{1});
    buckets[left[v]].push_back(v);
  }
  for (std::uint32_t level = 0; level < buckets.size(); ++level) {
    std::vector<vertex_id>& bucket = buckets[level];
    for (interruption_poll poll; !bucket.empty(); poll.tick()) {
      const vertex_id v = bucket.back();
      bucket.pop_back();
      if (left[v] != level) continue;
      for (const vertex_id target : lists.neighbors(v)) {
        if (left[target] > level) buckets[--left[target]].push_back(target);
      }
    }
  }
  return left;
}

}  // namespace vespid::detail::serial
