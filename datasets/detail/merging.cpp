#include <vespid/datasets/detail/merging.hpp>

#include <fmt/core.h>

#include <utility>

#include <vespid/datasets/detail/edge_arrays.hpp>
#include <vespid/parallel/compose.hpp>

namespace vespid::detail {

std::optional<on_duplicate> rule_for(weight_meaning weights) {
  if (weights == weight_meaning::both) return std::nullopt;
  return weights == weight_meaning::lengths ? on_duplicate::least : on_duplicate::sum;
}

graph build_merging(graph_keeper& keeper, graph_data& data, const graph_options& options,
                    std::optional<on_duplicate> fallback) {
  std::optional<on_duplicate>& rule = data.edges.duplicates;
  const bool needs_rule = !rule && fallback && has_weights(data.edges);
  // Rows with times are events, so opposite ones are never one edge that is listed twice.
  if (needs_rule && data.times.spec.type != column_type::untyped) rule = fallback;
  if (fallback) data.times = {};
  try {
    return keeper.build(data, options);
  } catch (const repeated_edge&) {
    if (!needs_rule) throw;
  }
  rule = fallback;
  return keeper.build(data, options);
}

message how_merged(std::optional<on_duplicate> rule, bool was_chosen) {
  if (!rule) return "";
  const auto words = [](on_duplicate used) -> std::string_view {
    if (used == on_duplicate::sum) return "taking the sum of the weights";
    if (used == on_duplicate::least) return "keeping the least weight";
    return used == on_duplicate::keep ? "keeping the first" : "keeping the last";
  };
  return compose(", {}{}", words(*rule),
                 was_chosen ? compose("; {} gives another rule", option("duplicates")) : "");
}

message merge_notice(std::uint64_t rows, bool has_weights, std::optional<on_duplicate> rule,
                     bool was_chosen) {
  const message how = rule ? how_merged(rule, was_chosen)
                           : compose(
                                 ", since every edge is listed from both ends with one weight; "
                                 "{} adds the two",
                                 option("duplicates", "sum"));
  return compose("{} repeated edge{} merged{}", rows, rows == 1 ? " was" : "s were",
                 has_weights ? how : "");
}

merged_rows merge_repeats(const graph_data& rows) {
  std::optional<on_duplicate> rule = rows.edges.duplicates;
  const auto build = [&] { return build_by_rule(rows, {.device = device::cpu()}, rule); };
  const graph simple = [&] {
    try {
      return build();
    } catch (const repeated_edge&) {
      rule = on_duplicate::sum;
      return build();
    }
  }();
  merged_rows merged{.data = export_graph(simple, rows.labels)};
  if (const std::uint64_t repeats = rows.edges.sources.size() - simple.num_edges(); repeats > 0) {
    merged.notice =
        merge_notice(repeats, has_weights(merged.data.edges), rule, rule != rows.edges.duplicates);
  }
  return merged;
}

}  // namespace vespid::detail
