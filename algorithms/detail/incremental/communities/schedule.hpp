// When communities are revised as a whole, and when a revision is worth its disturbance.
//
// The measure of time is the *churn*: the weight that has come and gone, as a share of the whole.
// A revision that finds little makes the next of its kind wait up to twice as long.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace vespid::detail {

struct revision_timer {
  double churn = 0;  ///< Since the last revision.
  double patience = 1;
};

struct revision_schedule {
  /// On a graph with fewer edges a fresh run is quick, and luck alone moves its modularity by 0.01.
  static constexpr std::uint64_t few_edges = 8192;
  static constexpr double clearly_better = 0.002;
  static constexpr double iteration_churn = 0.01;  ///< The least between two iterations.

  revision_timer iteration;
  revision_timer fresh_run;
  double last_churn = 0;  ///< That of the latest step alone.

  void count(double churn) {
    last_churn = churn;
    iteration.churn += churn;
    fresh_run.churn += churn;
  }
  [[nodiscard]] bool iteration_is_due(std::uint64_t edges) const {
    return iteration.churn > iteration_churn * (edges < few_edges ? 1 : iteration.patience);
  }
  [[nodiscard]] bool fresh_run_is_due(std::uint64_t edges) const {
    return fresh_run.churn > (edges < few_edges ? 0.01 : 0.1 * fresh_run.patience);
  }
  /// The gain grows with the churn, so the next iteration is due when it will be clearly better.
  void iterated(double gain) {
    const double waited = iteration.churn / iteration_churn;
    const double patience = gain > 0 ? waited * clearly_better / gain : 2 * iteration.patience;
    iteration = {.patience = std::clamp(patience, 1.0, std::min(2 * iteration.patience, 8.0))};
  }
  /// A gain that is not yet worth taking may be after the same churn again, so it counts as much.
  void ran_afresh(double gain) {
    fresh_run = {.patience =
                     gain > clearly_better / 2 ? 1 : std::min(2 * fresh_run.patience, 16.0)};
  }

  /// The modularity that a revision must add, if it gives this share of the vertices other ids. A
  /// step may well move some times its own share. Past that, a small graph would be renumbered
  /// again and again for what is only luck, which falls with the root of the edges.
  [[nodiscard]] double price(double renumbered, std::uint64_t edges) const {
    const double unprompted = std::max(renumbered - 8 * last_churn, 0.0);
    const double luck = 3 * unprompted / std::sqrt(static_cast<double>(edges) + 1);
    return edges < few_edges ? luck : std::min(luck, +clearly_better);
  }
};

}  // namespace vespid::detail
