// cores/: a core number for each vertex, left on the device.
#include <algorithm>
#include <string>

#include <vespid/algorithms/cores.hpp>

#include "cases.hpp"
#include "workloads.hpp"

namespace vespid::bench {
namespace {

void add_cores(const workload& load, std::uint64_t max_core) {
  add_case(std::string("cores/") + load.name, [=](outcome& result) {
    const graph& g = cached_graph(load);
    const auto found = time_call(result.figure, [&] { return core_numbers(g); });
    result.expect_equal("max_core", found.max_core, max_core);
    result.expect_equal("the greatest core number", std::ranges::max(found.core.to_host()),
                        max_core);
  });
}

void add_all() {
  add_cores(kron21, 771);
  add_cores(urand22, 11);
  add_cores(road24, 2);
}

const family cores(add_all);

}  // namespace
}  // namespace vespid::bench
