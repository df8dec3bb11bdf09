// bfs/ and cpu/bfs/: depths from one source, left on the device.
#include <algorithm>
#include <string>

#include <vespid/algorithms/bfs.hpp>

#include "cases.hpp"
#include "workloads.hpp"

namespace vespid::bench {
namespace {

struct search {
  workload load;
  std::uint64_t reached;
  std::uint64_t greatest_depth;
  std::uint64_t sum_of_depths;
};

void measure(const search& known, device where, outcome& result) {
  const graph& g = cached_graph(known.load, where);
  const bfs_result found = time_call(result.figure, [&] { return bfs(g, known.load.source); });

  std::uint64_t reached = 0;
  std::uint32_t greatest = 0;
  std::uint64_t sum = 0;
  for (const std::uint32_t depth : found.depth.to_host()) {
    if (depth == unreached) continue;
    ++reached;
    greatest = std::max(greatest, depth);
    sum += depth;
  }
  result.expect_equal("reached", reached, known.reached);
  result.expect_equal("greatest depth", greatest, known.greatest_depth);
  result.expect_equal("sum of depths", sum, known.sum_of_depths);
}

void add_search(const search& known) {
  const std::string name = std::string("bfs/") + known.load.name;
  add_case(name, [known](outcome& result) { measure(known, device::cuda(), result); });
  add_case("cpu/" + name, [known](outcome& result) { measure(known, device::cpu(), result); });
}

void add_all() {
  add_search({kron21, 1'243'706, 4, 2'470'852});
  add_search({urand22, 4'194'304, 7, 23'094'493});
  add_search({road24, 15'921'043, 4221, 35'691'646'664});
}

const family searches(add_all);

}  // namespace
}  // namespace vespid::bench
