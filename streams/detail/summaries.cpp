#include <vespid/streams/detail/summaries.hpp>

#include <cmath>
#include <limits>

#include <vespid/algorithms/bfs.hpp>
#include <vespid/algorithms/detail/leaders.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// The ids that may be leaders.
struct leader_candidates {
  graph_ref graph;
  bool takes_all;
  const double* scores;

  [[nodiscard]] VESPID_DEVICE bool contains(std::size_t v) const {
    return takes_all || graph.contains(static_cast<vertex_id>(v));
  }
};

namespace {

constexpr double infinite = std::numeric_limits<double>::infinity();

// A sum of numbers below 1, as three digits in base 2^32 whose carries wait for the end.
struct fixed_sum {
  std::uint64_t high = 0;
  std::uint64_t middle = 0;
  std::uint64_t low = 0;

  VESPID_HOST_DEVICE static fixed_sum of(double fraction) {
    const std::uint64_t high = take_digit(fraction);
    const std::uint64_t middle = take_digit(fraction);
    return {high, middle, take_digit(fraction)};
  }
  VESPID_HOST_DEVICE static std::uint64_t take_digit(double& fraction) {
    const auto digit = static_cast<std::uint64_t>(fraction * 0x1p32);
    fraction = (fraction * 0x1p32) - static_cast<double>(digit);
    return digit;
  }
  VESPID_HOST_DEVICE fixed_sum operator+(const fixed_sum& other) const {
    return {high + other.high, middle + other.middle, low + other.low};
  }
};

struct cached_blocks {
  dirty_blocks dirty;
  device_array<search_totals<std::uint64_t>> depths;
  device_array<search_totals<double>> distances;
  device_array<fixed_sum> sums;
  int scale = 0;  ///< `sums` count units of 2^scale.
};

cached_blocks& blocks_of(summary_cache& cache, std::size_t vertices) {
  if (!cache.blocks) cache.blocks = std::make_shared<cached_blocks>();
  auto& blocks = *static_cast<cached_blocks*>(cache.blocks.get());
  blocks.dirty.cover(vertices);
  return blocks;
}

}  // namespace
}  // namespace VESPID_BACKEND

template <device_kind Kind>
search_totals<std::uint64_t> summaries<Kind>::of_depths(std::span<const std::uint32_t> depth,
                                                        summary_cache& cache) {
  using result = search_totals<std::uint64_t>;
  cached_blocks& blocks = blocks_of(cache, depth.size());
  const result all =
      sum_by_blocks(blocks.dirty, blocks.depths, [of = depth.data()] VESPID_DEVICE(std::size_t v) {
        return of[v] == unreached ? result{} : result{1, of[v], of[v]};
      });
  blocks.dirty.clear();
  return all;
}

template <device_kind Kind>
search_totals<double> summaries<Kind>::of_distances(std::span<const double> distance,
                                                    summary_cache& cache) {
  cached_blocks& blocks = blocks_of(cache, distance.size());
  const double* const of = distance.data();
  search_totals<double> all =
      sum_by_blocks(blocks.dirty, blocks.distances, [=] VESPID_DEVICE(std::size_t v) {
        return of[v] == infinite ? search_totals<double>{} : search_totals<double>{1, of[v], 0};
      });
  int scale = 0;
  std::frexp(all.farthest, &scale);
  if (std::exchange(blocks.scale, scale) != scale) blocks.dirty.mark_all();
  const fixed_sum sum = sum_by_blocks(blocks.dirty, blocks.sums, [=] VESPID_DEVICE(std::size_t v) {
    return of[v] == infinite ? fixed_sum{} : fixed_sum::of(std::ldexp(of[v], -scale));
  });
  blocks.dirty.clear();
  const long double fraction =
      (sum.high * 0x1p-32L) + (sum.middle * 0x1p-64L) + (sum.low * 0x1p-96L);
  all.sum = std::ldexp(static_cast<double>(fraction), scale);
  return all;
}

// The vertices that the cache does not cover yet become dirty when it does.
template <device_kind Kind>
void summaries<Kind>::note_changes(std::span<const vertex_id> vertices, summary_cache& cache) {
  dirty_blocks& dirty = blocks_of(cache, 0).dirty;
  for_each(vertices.size(), [marks = dirty.ref(), known = dirty.vertices(),
                             vertex = vertices.data()] VESPID_DEVICE(std::size_t i) {
    if (vertex[i] < known) marks.mark(vertex[i]);
  });
}

// Most vertices are as a rule in one component, and would queue up at its counter. So each thread
// takes a stretch of them, and adds a run of one label at once.
template <device_kind Kind>
vertex_id summaries<Kind>::largest_component(std::span<const vertex_id> label) {
  constexpr std::size_t stretch = 64;
  const std::size_t ids = label.size();
  const vertex_id* const of = label.data();
  auto counts = make_zeros<vertex_id>(ids);
  vertex_id* const others = counts.data();  // Than the member that gives the label.
  for_each(divide_up(ids, stretch), [=] VESPID_DEVICE(std::size_t i) {
    vertex_id last = no_vertex;
    vertex_id run = 0;
    for (std::size_t v = i * stretch; v < ids && v < (i + 1) * stretch; ++v) {
      if (of[v] == v || of[v] == no_vertex) continue;
      if (of[v] != last && run > 0) atomic_add(others[last], run);
      run = of[v] == last ? run + 1 : 1;
      last = of[v];
    }
    if (run > 0) atomic_add(others[last], run);
  });
  return reduce(
      ids, vertex_id{0},
      [=] VESPID_DEVICE(std::size_t v) { return of[v] == v ? others[v] + 1 : 0; }, maximum{});
}

template <device_kind Kind>
std::vector<scored_vertex> summaries<Kind>::leaders(std::span<const double> score,
                                                    std::size_t count, const graph* g) {
  const leader_candidates candidates{g != nullptr ? g->ref() : graph_ref(graph_view()),
                                     g == nullptr, score.data()};
  dirty_blocks all;
  all.cover(score.size());
  device_array<best_score> best;
  renew_best(all, best, candidates);
  return leaders_of(best, score.size(), count, candidates);
}

template struct summaries<this_backend::kind>;

}  // namespace vespid::detail
