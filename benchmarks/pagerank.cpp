// pagerank/ and cpu/pagerank/: a call of 20 iterations, over 20. The baseline is one bare product
// by cuSPARSE.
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

void measure(const graph& g, double greatest_rank, outcome& result) {
  const auto timed =
      time_call(result.figure, [&] { return pagerank(g, {.iterations = iterations}); });
  result.figure /= iterations;

  const std::vector<double> limit = pagerank(g, {.tolerance = 1e-10}).rank.to_host();
  result.expect(std::abs(std::ranges::max(limit) / greatest_rank - 1) < 1e-7,
                "the greatest rank is wrong");
  // Each iteration shrinks the distance to the limit by the damping, at least.
  const double distance =
      std::transform_reduce(limit.begin(), limit.end(), timed.rank.to_host().begin(), 0.0,
                            std::plus<>(), [](double a, double b) { return std::abs(a - b); });
  result.expect(distance < 2 * std::pow(pagerank_options{}.damping, iterations),
                "20 iterations leave the ranks too far from their limit");
}

void add_ranks(const workload& load, double greatest_rank) {
  const std::string name = std::string("pagerank/") + load.name;
#if VESPID_WITH_CUDA
  add_case(name, [=](outcome& result) {
    measure(cached_graph(load), greatest_rank, result);
    time_cusparse_product(cached_graph(load), iterations, result);
  });
#endif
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
