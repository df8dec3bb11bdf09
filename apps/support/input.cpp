#include "input.hpp"

#include <fmt/core.h>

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

graph build_input(const graph_data& data, const graph_options& options) {
  graph g = home().build(data, options);
  note_merged(home().edges_listed(data), g);
  return g;
}

void note_merged(std::uint64_t edges_listed, const graph& g) {
  if (const std::uint64_t merged = edges_listed - home().counts(g).edges; merged > 0) {
    print_notice(fmt::format("{} repeated edge{} merged{}", merged, merged == 1 ? " was" : "s were",
                             g.weights() == weight_type::none ? "" : ", keeping the least weight"));
  }
}

}  // namespace vespid::app
