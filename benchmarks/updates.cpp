// insert/ and erase/: each round inserts a new unsorted batch from device memory into a directed
// graph, and then erases it. Every case starts from a freshly built graph.
//
// sum/: each round adds the weights of a batch that has one edge over and over, or few repeats.
#include <initializer_list>
#include <numeric>
#include <string>
#include <vector>

#include "cases.hpp"
#include "csr_baseline.hpp"
#include "workloads.hpp"

namespace vespid::bench {
namespace {

struct update_case {
  update_kind timed;
  workload load;
  graph_kind batch_kind;
  std::size_t batch_size;
};

csr_baseline build_baseline(const update_case& test) {
  const pairs edges = pairs_of(test.load);
  csr_baseline csr(test.load.scale, (2 * edges.sources.size()) + test.batch_size);
  csr.build(edges);
  return csr;
}

graph build_directed(const workload& load, const pairs& arcs) {
  return graph(edge_batch{.sources = arcs.sources, .targets = arcs.targets},
               {.directed = true, .num_vertices = load.vertices(), .device = device::cuda()});
}

struct history {
  double median_ms = 0;
  std::vector<std::uint64_t> arcs;  ///< After each step.
};

/// Stops after the last timed step. apply(step, batch) returns its time.
template <class Subject, class Apply>
history play_rounds(const update_case& test, const Subject& subject, Apply apply) {
  history seen;
  seen.median_ms = median_of_rounds([&](int round) {
    const pairs batch = draw_pairs({.kind = test.batch_kind,
                                    .seed = 100U + round,
                                    .scale = test.load.scale,
                                    .count = test.batch_size});
    const auto take = [&](update_kind step) {
      const double ms = apply(step, batch);
      seen.arcs.push_back(subject.num_arcs());
      return ms;
    };
    const double insert_ms = take(update_kind::insert);
    if (test.timed == update_kind::erase) return take(update_kind::erase);
    if (round + 1 < rounds) take(update_kind::erase);
    return insert_ms;
  });
  return seen;
}

void measure(const update_case& test, outcome& result) {
  csr_baseline csr = build_baseline(test);
  csr.expect_known_answer(result, test.load);
  graph g = build_directed(test.load, csr.arcs());

  const history ours = play_rounds(test, g, [&](update_kind step, const pairs& batch) {
    changes made;
    return host_ms([&] {
      made = step == update_kind::insert ? g.insert_edges(batch.sources, batch.targets)
                                         : g.erase_edges(batch.sources, batch.targets);
    });
  });
  const history theirs = play_rounds(test, csr, [&](update_kind step, const pairs& batch) {
    return host_ms([&] { step == update_kind::insert ? csr.insert(batch) : csr.erase(batch); });
  });
  result.figure = ours.median_ms;
  result.baseline = theirs.median_ms;

  if (test.batch_kind == graph_kind::urand && test.batch_size == 1'000'000) {
    result.expect_equal("arcs after the first batch", ours.arcs[0], test.load.arcs_after_batch);
  }
  for (std::size_t step = 0; step < ours.arcs.size(); ++step) {
    result.expect_equal("arcs after step " + std::to_string(step), ours.arcs[step],
                        theirs.arcs[step]);
  }
  csr.expect_same_arcs(result, g);
}

void measure_sum(std::size_t batch_size, bool has_one_edge, outcome& result) {
  const device gpu = device::cuda();
  const pairs batch =
      has_one_edge
          ? pairs{{gpu, std::vector<vertex_id>(batch_size, 0)},
                  {gpu, std::vector<vertex_id>(batch_size, 1)}}
          : draw_pairs({.kind = graph_kind::urand, .seed = 1, .scale = 21, .count = batch_size});
  const device_array<double> weights(gpu, std::vector(batch_size, 0.5));
  graph g({.directed = true, .device = gpu});
  const edge_batch rows{batch.sources, batch.targets, weights, {}, {}, on_duplicate::sum};
  time_call(result.figure, [&] { return g.apply(rows); });

  const std::vector<double> sums = std::get<device_array<double>>(g.to_csr().weights).to_host();
  result.expect_equal("rows in the sums",
                      static_cast<std::uint64_t>(2 * std::reduce(sums.begin(), sums.end())),
                      rounds * batch_size);
}

void add_cases(update_kind timed, const workload& load, graph_kind batch_kind,
               std::initializer_list<std::size_t> batch_sizes) {
  const std::string prefix = std::string(timed == update_kind::insert ? "insert/" : "erase/") +
                             load.name +
                             (batch_kind == graph_kind::kron ? "/skewed/" : "/uniform/");
  for (const std::size_t batch_size : batch_sizes) {
    const update_case test{timed, load, batch_kind, batch_size};
    add_case(prefix + power_of_ten(batch_size), [test](outcome& result) { measure(test, result); });
  }
}

void add_all() {
  const std::initializer_list<std::size_t> sizes = {1'000, 100'000, 1'000'000, 10'000'000};
  for (const update_kind timed : {update_kind::insert, update_kind::erase}) {
    add_cases(timed, kron21, graph_kind::urand, sizes);
    add_cases(timed, kron21, graph_kind::kron, sizes);
    add_cases(timed, urand22, graph_kind::urand, sizes);
    add_cases(timed, road24, graph_kind::urand, sizes);
  }
  add_cases(update_kind::insert, kron25, graph_kind::urand, {1'000, 1'000'000});
  add_cases(update_kind::insert, kron25, graph_kind::kron, {1'000'000});
  for (const std::size_t batch_size : {1'000, 1'000'000}) {
    add_case("insert/repeats/" + power_of_ten(batch_size),
             [=](outcome& result) { measure_sum(batch_size, true, result); });
    add_case("insert/summed/" + power_of_ten(batch_size),
             [=](outcome& result) { measure_sum(batch_size, false, result); });
  }
}

const family updates(add_all);

}  // namespace
}  // namespace vespid::bench
