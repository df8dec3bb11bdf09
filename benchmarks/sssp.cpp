// sssp/: distances from one source, left on the device. The weights are whole numbers up to 255.
#include <cmath>
#include <string>

#include <vespid/algorithms/shortest_paths.hpp>

#include "cases.hpp"
#include "workloads.hpp"

namespace vespid::bench {
namespace {

void add_paths(const workload& load, std::uint64_t sum_of_distances) {
  add_case(std::string("sssp/") + load.name, [=](outcome& result) {
    const graph g = build_weighted(load);
    const auto found = time_call(result.figure, [&] { return shortest_paths(g, load.source); });

    std::uint64_t sum = 0;
    for (const double distance : found.distance.to_host()) {
      if (std::isfinite(distance)) sum += static_cast<std::uint64_t>(distance);
    }
    result.expect_equal("sum of distances", sum, sum_of_distances);
  });
}

void add_all() {
  add_paths(kron21, 77'188'381);
  add_paths(urand22, 1'050'693'856);
  add_paths(road24, 3'755'713'844'637);
}

const family paths(add_all);

}  // namespace
}  // namespace vespid::bench
