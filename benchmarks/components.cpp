// components/: a label for each vertex, left on the device.
#include <string>

#include <vespid/algorithms/components.hpp>

#include "cases.hpp"
#include "workloads.hpp"

namespace vespid::bench {
namespace {

void add_components(const workload& load, std::uint64_t components) {
  add_case(std::string("components/") + load.name, [=](outcome& result) {
    const graph& g = cached_graph(load);
    const auto found = time_call(result.figure, [&] { return connected_components(g); });

    const auto label = found.label.to_host();
    std::uint64_t roots = 0;
    std::uint64_t strays = 0;
    for (vertex_id v = 0; v < label.size(); ++v) {
      roots += label[v] == v ? 1 : 0;
      strays += label[v] > v || label[label[v]] != label[v] ? 1 : 0;
    }
    result.expect_equal("components", found.count, components);
    result.expect_equal("vertices that are their own label", roots, components);
    result.expect_equal("labels that are not a component's smallest id", strays, 0);
  });
}

void add_all() {
  add_components(kron21, 853'075);
  add_components(urand22, 1);
  add_components(road24, 565'438);
}

const family components(add_all);

}  // namespace
}  // namespace vespid::bench
