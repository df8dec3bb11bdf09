// One thread takes each walk. Weights and node2vec's bias are both applied by rejection, which
// needs no table that the next batch would outdate.
#include <vespid/algorithms/random_walks.hpp>

#include <vespid/algorithms/detail/checks.hpp>
#include <vespid/algorithms/detail/reduce_lists.hpp>
#include <vespid/algorithms/detail/sampling/random_stream.hpp>
#include <vespid/graph/detail/staged_batch.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {
namespace {

device_array<double> greatest_weights(const graph_ref& graph) {
  check_weights(graph, "a random walk");
  auto greatest = make_array<double>(graph.id_bound());
  reduce_lists(
      list_set(graph), 0.0,
      [graph] VESPID_DEVICE(std::size_t, arc a) { return graph.weight(a.slot); }, maximum{},
      [out = greatest.data()] VESPID_DEVICE(std::size_t v, double most) { out[v] = most; });
  return greatest;
}

struct walker {
  graph_ref graph;
  const double* greatest_weight;  ///< Indexed by vertex; null if weights are not used.
  double back_odds;
  double away_odds;

  /// Returns the next vertex, or no_vertex if the walk ends. `previous` is no_vertex at the walk's
  /// start.
  VESPID_DEVICE vertex_id step(vertex_id previous, vertex_id here, random_stream& random) const {
    const neighbor_range list = graph.neighbors(here);
    if (list.size() == 0 || (greatest_weight != nullptr && greatest_weight[here] == 0)) {
      return no_vertex;
    }
    const double most = maximum{}(maximum{}(back_odds, away_odds), 1.0);
    const bool is_biased = previous != no_vertex && (back_odds != 1 || away_odds != 1);
    for (;;) {
      const vertex_id next = list[propose(here, random)];
      if (!is_biased || random.accepts(bias(previous, next), most)) return next;
    }
  }

  VESPID_DEVICE std::uint32_t propose(vertex_id here, random_stream& random) const {
    if (greatest_weight == nullptr) return random.below(graph.degree(here));
    const slot_id first = graph.first_slot(here);
    return random.by_weight(graph.degree(here), greatest_weight[here],
                            [&](std::uint32_t i) { return graph.weight(first + i); });
  }

  [[nodiscard]] VESPID_DEVICE double bias(vertex_id previous, vertex_id next) const {
    if (next == previous) return back_odds;
    return away_odds == 1 || graph.find(previous, next) != no_slot ? 1 : away_odds;
  }
};

device_array<vertex_id> take_walks(const walker& rules, std::span<const vertex_id> starts,
                                   const walk_options& options) {
  const std::size_t length = std::size_t{options.steps} + 1;
  auto walks = make_array<vertex_id>(starts.size() * length);
  for_each(starts.size(), [=, seed = options.seed, start = starts.data(),
                           out = walks.data()] VESPID_DEVICE(std::size_t i) {
    random_stream random = random_stream(seed).branch(i);
    vertex_id* const row = out + i * length;
    vertex_id previous = no_vertex;
    vertex_id here = row[0] = start[i];
    for (std::size_t k = 1; k < length; ++k) {
      const vertex_id next = here == no_vertex ? no_vertex : rules.step(previous, here, random);
      previous = here;
      here = row[k] = next;
    }
  });
  return walks;
}

}  // namespace
}  // namespace VESPID_BACKEND

device_array<vertex_id> run_random_walks(this_backend /*on*/, const graph& g,
                                         std::span<const vertex_id> starts,
                                         const walk_options& options) {
  // The tries of one step grow with the ratio of the odds.
  require(options.p >= 0.01 && options.p <= 100, "p", options.p, "from 0.01 to 100");
  require(options.q >= 0.01 && options.q <= 100, "q", options.q, "from 0.01 to 100");
  require(starts.size() <= no_vertex, "the number of walks", static_cast<double>(starts.size()),
          "below 2^32");
  staging copies(g.device());
  starts = copies.bring(starts);
  check_vertices(g.ref(), starts, "start");
  device_array<double> greatest;
  if (options.use_weights && g.weights() != weight_type::none) greatest = greatest_weights(g.ref());
  return take_walks({g.ref(), greatest.data(), 1 / options.p, 1 / options.q}, starts, options);
}

}  // namespace vespid::detail
