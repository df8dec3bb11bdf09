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

}  // namespace vespid::detail

namespace vespid {

std::uint64_t count_pairs(const edge_list& rows) {
  std::vector<std::uint64_t> keys(rows.sources.size());
  for (std::size_t i = 0; i < keys.size(); ++i) {
    keys[i] = detail::edge_key(rows.sources[i], rows.targets[i], rows.directed);
  }
  detail::sort_distinct(keys);
  return keys.size();
}

merged_rows merge_repeats(const graph_data& rows) {
  std::optional<on_duplicate> rule = rows.edges.duplicates;
  const auto build = [&] { return detail::build_by_rule(rows, {.device = device::cpu()}, rule); };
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
    merged.notice = detail::merge_notice(repeats, detail::has_weights(merged.data.edges), rule,
                                         rule != rows.edges.duplicates);
  }
  return merged;
}

}  // namespace vespid
