// snapshot/: taking one, releasing it, and a batch of 10^5 uniform edges right after it was taken.
// The baseline is such a batch without a snapshot.
#include <optional>
#include <string>

#include "cases.hpp"
#include "workloads.hpp"

namespace vespid::bench {
namespace {

enum class step : std::uint8_t { take, insert, release };

double insert_ms(graph& g, const workload& load, std::uint64_t seed) {
  const pairs batch = draw_pairs({graph_kind::urand, seed, load.scale, 100'000});
  return host_ms([&] { g.insert_edges(batch.sources, batch.targets); });
}

void measure(const workload& load, step timed, outcome& result) {
  graph g = build_undirected(load, pairs_of(load));
  result.figure = median_of_rounds([&](int round) {
    const std::uint64_t arcs = g.num_arcs();
    std::optional<graph> past;
    const double take = host_ms([&] { past = g.snapshot(); });
    const double insert = insert_ms(g, load, 100U + round);
    if (past) past->validate();
    result.expect(past && past->num_arcs() == arcs, "the snapshot has changed");
    const double release = host_ms([&] { past.reset(); });
    return timed == step::take ? take : timed == step::insert ? insert : release;
  });
  g.validate();
  if (timed != step::insert) return;
  result.baseline = median_of_rounds([&](int round) { return insert_ms(g, load, 200U + round); });
}

void add_all() {
  for (const workload& load : {kron21, road24}) {
    const auto add = [&](const char* what, step timed) {
      add_case(std::string("snapshot/") + load.name + what,
               [=](outcome& result) { measure(load, timed, result); });
    };
    add("/take", step::take);
    add("/insert", step::insert);
    add("/release", step::release);
  }
}

const family snapshots(add_all);

}  // namespace
}  // namespace vespid::bench
