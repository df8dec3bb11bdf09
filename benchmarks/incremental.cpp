// incremental/: the update of a result after a batch. The baseline is a fresh run on the same
// graph.
#include <cstddef>
#include <optional>
#include <string>

#include "cases.hpp"
#include "changing_graph.hpp"
#include "workloads.hpp"

namespace vespid::bench {
namespace {

/// Adds measure(result, load, batch_size) for each graph and size.
[[maybe_unused]] void add_cases(const std::string& algorithm,
                                void (*measure)(outcome&, const workload&, std::size_t)) {
  for (const workload& load : {kron21, urand22, road24}) {
    for (const std::size_t batch_size : {1'000, 100'000}) {
      add_case("incremental/" + algorithm + '/' + load.name + '/' + power_of_ten(batch_size),
               std::nullopt, [=](outcome& result) { measure(result, load, batch_size); });
    }
  }
}

void add_all() {
  // add_cases("x", measure_x), where measure_x builds its graph and calls time_updates.
}

const family incremental_cases(add_all);

}  // namespace
}  // namespace vespid::bench
