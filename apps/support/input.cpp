#include "input.hpp"

#include <vespid/datasets/detail/merging.hpp>

#include "graph_home.hpp"
#include "report.hpp"

namespace vespid::app {

graph_data read_input(const std::string& file, read_options options) {
  options.progress = show_progress();
  graph_data data = home().read(file, options);
  options.progress = {};
  print_notices(data.notices);
  return data;
}

graph build_input(graph_data& data, const graph_options& options, weight_meaning weights) {
  const bool had_rule = data.edges.duplicates.has_value();
  graph g = detail::build_merging(home(), data, options, detail::rule_for(weights));
  if (const std::uint64_t merged = home().edges_listed(data) - home().num_edges(g); merged > 0) {
    print_notice(detail::merge_notice(merged, g.weights() != weight_type::none,
                                      data.edges.duplicates, !had_rule));
  }
  return g;
}

}  // namespace vespid::app
