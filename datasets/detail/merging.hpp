// What rows that repeat a pair become where nobody has said, and what the user is told of it.
#pragma once

#include <cstdint>
#include <optional>

#include <vespid/datasets/graph_data.hpp>

namespace vespid::detail {

/// As NetworkX treats a multigraph: the least of lengths, and else the sum. Nothing serves both.
std::optional<on_duplicate> rule_for(weight_meaning weights);

/// Returns build(batch). Sums are float64, which `rows` that turn out not to repeat have no need
/// of.
template <class Build>
auto build_narrowly(edge_batch batch, std::optional<weight_type> chosen, std::uint64_t rows,
                    Build build) {
  if (batch.duplicates == on_duplicate::sum && batch.weights.type() == weight_type::float32 &&
      !chosen) {
    batch.duplicates = on_duplicate::keep;
    if (auto built = build(batch); built.num_edges() == rows) return built;
    batch.duplicates = on_duplicate::sum;
  }
  return build(batch);
}

/// Such as ", keeping the least weight". `was_chosen` adds how to choose another rule.
message how_merged(std::optional<on_duplicate> rule, bool was_chosen);
/// Such as "2 repeated edges were merged", and then how. Weights without a rule were mirror images.
message merge_notice(std::uint64_t rows, bool has_weights, std::optional<on_duplicate> rule,
                     bool was_chosen);

}  // namespace vespid::detail
