#include <vespid/algorithms/pagerank.hpp>

#include <vespid/algorithms/arc_lists.hpp>
#include <vespid/algorithms/detail/checks.hpp>
#include <vespid/algorithms/detail/hubs_first.hpp>
#include <vespid/algorithms/detail/incremental/pagerank/faded_copy.hpp>
#include <vespid/algorithms/detail/power_iteration.hpp>
#include <vespid/algorithms/multiply.hpp>
#include <vespid/graph/detail/staged_batch.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {
namespace {

struct on_one_device {
  vertex_id id_bound;
  hubs_first::id_table id_of;

  static void complete(const void* /*by_id*/) {}
  template <class T>
  static T total(const T& own) {
    return own;
  }
};

}  // namespace
}  // namespace VESPID_BACKEND

pagerank_result run_pagerank(this_backend on, const graph& g, const pagerank_options& options) {
  if (options.half_life) {
    return run_pagerank(on, faded_copy(g, options).faded(), for_faded_copy(options));
  }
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
  const arc_lists incoming(g, arc_direction::in, weighted);
  const walk steps{g.ref(), out_weight.data(), jump};
  // A given start may be converged already.
  const hubs_first renamed(
      g.ref(), incoming.ref(),
      options.iterations.value_or(options.start.empty() ? options.max_iterations : 1));
  const on_one_device whole{g.id_bound(), renamed.new_ids()};
  return floats_suffice(weighted, options)
             ? iterate<float>(steps, renamed.lists(), start, options, whole)
             : iterate<double>(steps, renamed.lists(), start, options, whole);
}

}  // namespace vespid::detail
