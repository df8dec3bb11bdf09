#include <vespid/streams/detail/summaries.hpp>

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

#include <vespid/algorithms/bfs.hpp>
#include <vespid/parallel/detail/backend.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// The ids that may be leaders.
struct leader_candidates {
  graph_ref graph;
  bool takes_all;
  std::size_t ids;

  [[nodiscard]] VESPID_DEVICE bool contains(vertex_id v) const {
    return takes_all || graph.contains(v);
  }
};

namespace {

constexpr double infinite = std::numeric_limits<double>::infinity();

struct join_totals {
  template <class Length>
  VESPID_HOST_DEVICE search_totals<Length> operator()(search_totals<Length> a,
                                                      search_totals<Length> b) const {
    return {a.vertices + b.vertices, maximum{}(a.farthest, b.farthest), a.sum + b.sum};
  }
};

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

// A score that at least `count` vertices have or beat: one of the best of so many stretches.
double score_to_beat(const leader_candidates& graph, const double* score, std::size_t count) {
  constexpr std::size_t stretch = 512;
  const std::size_t ids = graph.ids;
  const std::size_t stretches = divide_up(ids, stretch);
  if (stretches < count) return -infinite;
  auto on_device = make_array<double>(stretches);
  for_each_group(stretches, [=, out = on_device.data()] VESPID_DEVICE(group lanes, std::size_t i) {
    double own = -infinite;
    for (std::size_t v = (i * stretch) + lanes.rank(); v < ids && v < (i + 1) * stretch;
         v += group::size) {
      if (score[v] > own && graph.contains(static_cast<vertex_id>(v))) own = score[v];
    }
    own = reduce_lanes(lanes, own, maximum{});
    if (lanes.rank() == 0) out[i] = own;
  });
  std::vector<double> best = on_device.to_host();
  std::nth_element(best.begin(), best.begin() + (count - 1), best.end(), std::greater<>());
  return best[count - 1];
}

}  // namespace
}  // namespace VESPID_BACKEND

template <device_kind Kind>
search_totals<std::uint64_t> summaries<Kind>::of_depths(std::span<const std::uint32_t> depth) {
  using result = search_totals<std::uint64_t>;
  return reduce(
      depth.size(), result{},
      [of = depth.data()] VESPID_DEVICE(std::size_t v) {
        return of[v] == unreached ? result{} : result{1, of[v], of[v]};
      },
      join_totals{});
}

template <device_kind Kind>
search_totals<double> summaries<Kind>::of_distances(std::span<const double> distance) {
  const double* const of = distance.data();
  search_totals<double> all = reduce(
      distance.size(), search_totals<double>{},
      [=] VESPID_DEVICE(std::size_t v) {
        return of[v] == infinite ? search_totals<double>{} : search_totals<double>{1, of[v], 0};
      },
      join_totals{});
  int scale = 0;
  std::frexp(all.farthest, &scale);
  const fixed_sum sum = reduce(distance.size(), fixed_sum{}, [=] VESPID_DEVICE(std::size_t v) {
    return of[v] == infinite ? fixed_sum{} : fixed_sum::of(std::ldexp(of[v], -scale));
  });
  const long double fraction =
      (sum.high * 0x1p-32L) + (sum.middle * 0x1p-64L) + (sum.low * 0x1p-96L);
  all.sum = std::ldexp(static_cast<double>(fraction), scale);
  return all;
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
  if (count == 0) return {};
  const leader_candidates graph{g != nullptr ? g->ref() : graph_ref(graph_view()), g == nullptr,
                                score.size()};
  const double* const of = score.data();
  const double least = score_to_beat(graph, of, count);
  return select<scored_vertex>(
             graph.ids,
             [=] VESPID_DEVICE(std::size_t v) {
               return !(of[v] < least) && graph.contains(static_cast<vertex_id>(v));
             },
             [=] VESPID_DEVICE(std::size_t v) {
               return scored_vertex{static_cast<vertex_id>(v), of[v]};
             })
      .to_host();
}

template struct summaries<this_backend::kind>;

}  // namespace vespid::detail
