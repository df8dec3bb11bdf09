// PageRank by power iteration. What is kept for a vertex is its share: its rank over the weight
// that leaves it. An iteration is then one sum over the arcs that enter each vertex, and on the way
// it totals the change, and the rank of the sinks for the next.
#include <vespid/algorithms/pagerank.hpp>

#include <cmath>
#include <type_traits>

#include <vespid/algorithms/detail/checks.hpp>
#include <vespid/algorithms/detail/derived_graph.hpp>
#include <vespid/algorithms/detail/pagerank_walk.hpp>
#include <vespid/algorithms/multiply.hpp>
#include <vespid/graph/detail/staged_batch.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {
namespace {

struct iteration_totals {
  double change = 0;
  double in_sinks = 0;

  VESPID_HOST_DEVICE iteration_totals operator+(const iteration_totals& other) const {
    return {change + other.change, in_sinks + other.in_sinks};
  }
};

template <class Share>
pagerank_result iterate(const walk& steps, const graph_ref& incoming, const distribution& start,
                        const pagerank_options& options) {
  const vertex_id count = steps.graph.id_bound();
  auto shares = make_array<Share>(count);
  auto next_shares = make_array<Share>(count);
  iteration_totals totals;
  totals.in_sinks = reduce(count, 0.0, [=, share = shares.data()] VESPID_DEVICE(std::size_t i) {
    const auto v = static_cast<vertex_id>(i);
    share[v] = static_cast<Share>(start(v) / steps.divisor(v));
    return steps.leaving(v) > 0 ? 0 : start(v);
  });

  const list_set lists(incoming);
  const double damping = options.damping;
  pagerank_result result{.converged = false};
  while (result.iterations < options.iterations.value_or(options.max_iterations) &&
         (options.iterations || !result.converged)) {
    const Share* const share = shares.data();
    const double jumping = 1 - damping + damping * totals.in_sinks;
    totals = sum_lists<double, iteration_totals>(
        lists,
        [=] VESPID_DEVICE(std::size_t, arc a) -> double {
          const bool weighted = std::is_same_v<Share, double> && steps.out_weight != nullptr;
          return weighted ? share[a.target] * incoming.weight(a.slot) : share[a.target];
        },
        [=, next = next_shares.data()] VESPID_DEVICE(std::size_t i, double arriving) {
          const auto v = static_cast<vertex_id>(i);
          const double rank = damping * arriving + jumping * steps.jump(v);
          const iteration_totals own{std::fabs(rank - share[v] * steps.divisor(v)),
                                     steps.leaving(v) > 0 ? 0 : rank};
          next[v] = static_cast<Share>(rank) / static_cast<Share>(steps.divisor(v));
          return own;
        });
    shares.swap(next_shares);
    ++result.iterations;
    result.converged = totals.change <= options.tolerance;
  }
  result.rank = tabulate<double>(count, [=, share = shares.data()] VESPID_DEVICE(std::size_t v) {
    return share[v] * steps.divisor(static_cast<vertex_id>(v));
  });
  return result;
}

}  // namespace
}  // namespace VESPID_BACKEND

pagerank_result run_pagerank(this_backend on, const graph& g, const pagerank_options& options) {
  check_walk(g, options);
  if (g.num_vertices() == 0) return {.rank = make_zeros<double>(g.id_bound())};

  staging copies(g.device());
  const distribution jump =
      normalized(g, copies.bring(options.personalization), "the personalization");
  const distribution start =
      options.start.empty() ? jump : normalized(g, copies.bring(options.start), "the start");
  const bool weighted = uses_weights(g, options);
  device_array<double> out_weight;
  if (weighted) {
    check_weights(g.ref(), "PageRank");
    out_weight = run_multiply(on, g, make_filled(g.id_bound(), 1.0), {});
  }
  const derived_graph incoming = turned_round(g.ref(), weighted);
  const walk steps{g.ref(), out_weight.data(), jump};

  return floats_suffice(g, options) ? iterate<float>(steps, incoming.ref, start, options)
                                    : iterate<double>(steps, incoming.ref, start, options);
}

}  // namespace vespid::detail
