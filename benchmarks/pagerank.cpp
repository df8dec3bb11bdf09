// pagerank/ and cpu/pagerank/: a call of 20 iterations, over 20. The baseline is one bare product
// by cuSPARSE. pagerank/default/ is a whole call with the default options.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>
#include <vector>

#include <vespid/algorithms/pagerank.hpp>

#include "cases.hpp"
#include "cusparse_baseline.hpp"
#include "workloads.hpp"

namespace vespid::bench {
namespace {

constexpr std::uint32_t iterations = 20;

// The sum of all differences from the ranks that endless iterations would give.
double distance_to_limit(const graph& g, const pagerank_result& timed, double greatest_rank,
                         outcome& result) {
  const std::vector<double> limit = pagerank(g, {.tolerance = 1e-10}).rank.to_host();
  result.expect(std::abs(std::ranges::max(limit) / greatest_rank - 1) < 1e-7,
                "the greatest rank is wrong");
  return std::transform_reduce(limit.begin(), limit.end(), timed.rank.to_host().begin(), 0.0,
                               std::plus<>(), [](double a, double b) { return std::abs(a - b); });
}

// Each iteration shrinks the distance to the limit by the damping, at least.
void measure(const graph& g, double greatest_rank, outcome& result) {
  const auto timed =
      time_call(result.figure, [&] { return pagerank(g, {.iterations = iterations}); });
  result.figure /= iterations;
  result.expect(distance_to_limit(g, timed, greatest_rank, result) <
                    2 * std::pow(pagerank_options{}.damping, iterations),
                "20 iterations leave the ranks too far from their limit");
}

void measure_default(const graph& g, double greatest_rank, outcome& result) {
  const auto timed = time_call(result.figure, [&] { return pagerank(g); });
  result.note = std::to_string(timed.iterations) + " iterations";
  const pagerank_options defaults;
  result.expect(distance_to_limit(g, timed, greatest_rank, result) <
                    defaults.tolerance / (1 - defaults.damping),
                "the ranks are too far from their limit");
}

void add_ranks(const workload& load, double greatest_rank) {
  const std::string name = std::string("pagerank/") + load.name;
#if VESPID_WITH_CUDA
  add_case(name, [=](outcome& result) {
    measure(cached_graph(load), greatest_rank, result);
    time_cusparse_product(cached_graph(load), iterations, result);
  });
#endif
  add_case(std::string("pagerank/default/") + load.name,
           [=](outcome& result) { measure_default(cached_graph(load), greatest_rank, result); });
  add_case("cpu/" + name, [=](outcome& result) {
    measure(cached_graph(load, device::cpu()), greatest_rank, result);
  });
}

void add_all() {
  add_ranks(kron21, 1.4800115e-3);
  add_ranks(urand22, 5.3010733e-7);
  add_ranks(road24, 1.4491004e-7);
}

const family ranks(add_all);

}  // namespace
}  // namespace vespid::bench
