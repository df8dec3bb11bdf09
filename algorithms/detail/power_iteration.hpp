// PageRank by power iteration. What is kept for a vertex is its share: its rank over the weight
// that leaves it. An iteration is then one sum over the arcs that enter each vertex, and on the way
// it totals the change, and the rank of the sinks for the next iteration.
//
// The walk's rows may be only some of the graph's vertices. A `Whole` stands for the rest:
//
//   id_bound, id_of(row)     shares are kept by id, since that is what the lists name
//   complete(shares)         fills in the shares that the lists need from other ranks' rows
//   total(value)             the sum of a value over all ranks that hold rows
#pragma once

#include <cmath>
#include <type_traits>

#include <vespid/algorithms/detail/pagerank_walk.hpp>
#include <vespid/algorithms/detail/reduce_lists.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

struct iteration_totals {
  double change = 0;
  double in_sinks = 0;

  VESPID_HOST_DEVICE iteration_totals operator+(const iteration_totals& other) const {
    return {change + other.change, in_sinks + other.in_sinks};
  }
};

template <class Share, class Whole>
pagerank_result iterate(const walk& steps, const graph_ref& incoming, const distribution& start,
                        const pagerank_options& options, const Whole& whole) {
  const vertex_id count = steps.graph.id_bound();
  const auto id_of = whole.id_of;
  auto shares = make_array<Share>(whole.id_bound);
  auto next_shares = make_array<Share>(whole.id_bound);
  iteration_totals totals;
  totals.in_sinks = reduce(count, 0.0, [=, share = shares.data()] VESPID_DEVICE(std::size_t i) {
    const auto v = static_cast<vertex_id>(i);
    share[id_of(v)] = static_cast<Share>(start(v) / steps.divisor(v));
    return steps.leaving(v) > 0 ? 0 : start(v);
  });
  totals = whole.total(totals);

  const list_set lists(incoming);
  const double damping = options.damping;
  pagerank_result result{.converged = false};
  const progress_counter counter("iterations", result.iterations, options.iterations);
  while (result.iterations < options.iterations.value_or(options.max_iterations) &&
         (options.iterations || !result.converged)) {
    whole.complete(shares.data());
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
          const iteration_totals own{std::fabs(rank - share[id_of(v)] * steps.divisor(v)),
                                     steps.leaving(v) > 0 ? 0 : rank};
          next[id_of(v)] = static_cast<Share>(rank) / static_cast<Share>(steps.divisor(v));
          return own;
        });
    totals = whole.total(totals);
    shares.swap(next_shares);
    ++result.iterations;
    result.converged = totals.change <= options.tolerance;
  }
  result.rank = tabulate<double>(count, [=, share = shares.data()] VESPID_DEVICE(std::size_t i) {
    const auto v = static_cast<vertex_id>(i);
    return share[id_of(v)] * steps.divisor(v);
  });
  return result;
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
