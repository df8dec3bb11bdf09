// build/: from unsorted pairs in device memory to an undirected graph.
// memory/: all that such a graph holds mapped, scratch space aside.
#include <optional>
#include <string>

#include <vespid/parallel/allocator.hpp>

#include "cases.hpp"
#include "csr_baseline.hpp"
#include "workloads.hpp"

namespace vespid::bench {
namespace {

void add_build(const workload& load) {
  add_case(std::string("build/") + load.name, [load](outcome& result) {
    const pairs edges = pairs_of(load);
    const auto build = [&] { return build_undirected(load, edges); };
    const double cold = median_of_rounds([&](int) {
      release_cached_memory();
      std::optional<graph> built;
      return host_ms([&] { built.emplace(build()); });
    });
    result.note = decimal(cold, 1) + " with no scratch space cached";
    // The cache would go with the last graph, and the baseline has one too.
    const graph keeps_cache({.device = device::cuda()});
    const graph g = time_call(result.figure, build);

    csr_baseline csr(load.scale, 2 * edges.sources.size());
    result.baseline = median_of_rounds([&](int) { return host_ms([&] { csr.build(edges); }); });
    csr.expect_known_answer(result, load);
    csr.expect_same_arcs(result, g);
  });
}

void add_memory(const workload& load) {
  add_case(std::string("memory/") + load.name, [load](outcome& result) {
    const graph& g = cached_graph(load);
    const auto per_arc = [&](std::size_t bytes) {
      return static_cast<double>(bytes) / static_cast<double>(load.arcs);
    };
    result.figure = per_arc(g.memory().held);
    result.baseline = per_arc((load.arcs + load.vertices() + 1) * sizeof(vertex_id));
    result.note = "bytes an arc";
    result.expect_equal("arcs", g.num_arcs(), load.arcs);
  });
}

void add_all() {
  add_build(kron21);
  add_build(urand22);
  add_build(road24);
  add_memory(kron21);
  add_memory(urand22);
  add_memory(road24);
}

const family build(add_all);

}  // namespace
}  // namespace vespid::bench
