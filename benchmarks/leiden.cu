// leiden/: one iteration, which has to reach the modularity of the fastest other GPU code.
// leiden/default/: iterations until the result is stable.
#include <cmath>
#include <string>

#include <vespid/algorithms/leiden.hpp>
#include <vespid/parallel/detail/backend.hpp>

#include "cases.hpp"
#include "workloads.hpp"

namespace vespid::bench {
namespace {

constexpr workload kron20{
    .name = "kron20", .kind = graph_kind::kron, .scale = 20, .arcs = 31'402'548};

/// Straight from the definition, for a graph without weights or loops.
double modularity_of(const graph& g, const leiden_result& found) {
  const coo_arrays arcs = g.to_coo();
  auto degrees = detail::make_zeros<std::uint32_t>(found.count);
  const vertex_id* const sources = arcs.sources.data();
  const vertex_id* const targets = arcs.targets.data();
  const vertex_id* const community = found.community.data();
  std::uint32_t* const degree = degrees.data();
  const double share = 1 / static_cast<double>(g.num_arcs());

  const double inside = detail::reduce(g.num_arcs(), 0.0, [=] __device__(std::size_t i) {
    detail::atomic_add(degree[community[sources[i]]], 1);
    return community[sources[i]] == community[targets[i]] ? share : 0.0;
  });
  return inside - detail::reduce(found.count, 0.0, [=] __device__(std::size_t c) {
           return (degree[c] * share) * (degree[c] * share);
         });
}

void add_leiden(const std::string& prefix, const workload& load, const leiden_options& options,
                double least_modularity) {
  add_case(prefix + load.name, [=](outcome& result) {
    const graph& g = cached_graph(load);
    const auto found = time_call(result.figure, [&] { return leiden(g, options); });

    const double modularity = modularity_of(g, found);
    result.note = "modularity " + decimal(modularity, 4);
    if (found.iterations > 1)
      result.note += ", " + std::to_string(found.iterations) + " iterations";
    result.expect(std::abs(found.modularity - modularity) < 1e-6,
                  result.note + ", but reported as " + decimal(found.modularity, 6));
    result.expect(modularity >= least_modularity,
                  result.note + ", expected at least " + decimal(least_modularity));
  });
}

void add_all() {
  const leiden_options once{.max_iterations = 1};
  add_leiden("leiden/", kron21, once, 0.067);
  add_leiden("leiden/", urand22, once, 0.149);
  add_leiden("leiden/", road24, once, 0.986);
  add_leiden("leiden/default/", kron20, {}, 0.0828);
}

const family clusterings(add_all);

}  // namespace
}  // namespace vespid::bench
