// The frame of the incremental/ cases: a workload's graph that takes one batch in each round.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "cases.hpp"
#include "workloads.hpp"

namespace vespid::bench {

/// Half of a batch erases present edges, picked at random. The other half inserts absent ones,
/// drawn as the graph's own were: a road map gains roads, not shortcuts across the country.
changes apply_mixed_batch(graph& g, const workload& load, std::size_t size, std::uint64_t seed);

/// Times live.update() as the figure and fresh() as the baseline. Each is the first call after a
/// batch of its own, since a second call would find the caches warm. Outside the clock, every
/// update goes through check(live.result(), fresh()). Some batches change much more than others, so
/// the note gives the mean and the worst beside the median.
template <class Live, class Fresh, class Check>
void time_updates(outcome& result, graph& g, const workload& load, std::size_t batch_size,
                  Live& live, Fresh fresh, Check check) {
  std::uint64_t seed = 100;
  double total = 0;
  double worst = 0;
  int recomputed = 0;
  result.figure = median_of_rounds([&](int round) {
    const changes made = apply_mixed_batch(g, load, batch_size, seed++);
    const double ms = host_ms([&] { live.update(made); });
    check(live.result(), fresh());
    if (round > 0) {
      total += ms;
      worst = std::max(worst, ms);
      recomputed += live.recomputed() ? 1 : 0;
    }
    return ms;
  });
  result.baseline = median_of_rounds([&](int /*round*/) {
    apply_mixed_batch(g, load, batch_size, seed++);
    std::optional<decltype(fresh())> answer;
    return host_ms([&] { answer.emplace(fresh()); });
  });
  result.note += "mean " + decimal(total / (rounds - 1)) + ", worst " + decimal(worst) + ", " +
                 std::to_string(recomputed) + " afresh";
}

}  // namespace vespid::bench
