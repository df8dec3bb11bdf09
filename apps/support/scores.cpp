#include "scores.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include <vespid/algorithms/detail/summaries.hpp>

namespace vespid::app {

std::string scoring_analysis::cell(vertex_id v, const vertex_labels& /*labels*/) const {
  return number_cell(scores_[v]);
}

fact scoring_analysis::best_of(const graph& g, const device_array<double>& found,
                               const vertex_labels& labels) const {
  const auto leaders =
      detail::sum_up(g, [&](auto find) { return find.leaders(g, found, listed_); });
  std::vector<detail::scored_vertex> best(std::min<std::uint64_t>(listed_, leaders.size()));
  std::ranges::partial_sort_copy(leaders, best, [&](const auto& a, const auto& b) {
    return a.score != b.score ? a.score > b.score : labels.precedes(a.vertex, b.vertex);
  });
  fact_list top;
  for (const auto [v, score] : best) {
    top.push_back({{"vertex", label_value(labels[v], labels)}, {"value", score}});
  }
  return {"top", top};
}

std::string number_cell(double value) { return fmt::format("{}", value); }

std::optional<std::uint32_t> iteration_count(const arguments& given, std::string_view name) {
  return given.whole_number(name, 1, std::numeric_limits<std::uint32_t>::max());
}

facts convergence_facts(std::uint32_t iterations, bool converged, std::string_view advice) {
  if (!converged && !advice.empty()) {
    print_notice(fmt::format("it did not converge in {} iterations; {}", iterations, advice));
  }
  return {{"iterations", iterations}, {"converged", converged}};
}

}  // namespace vespid::app
