#include <vespid/algorithms/modularity.hpp>

#include "commands.hpp"
#include "support/analysis.hpp"
#include "support/settings.hpp"
#include "verify/partitions.hpp"

namespace vespid::app {
namespace {

void run_modularity(const arguments& given, graph_backend& backend) {
  const std::string file = given.text("labels").value_or("");
  if (file.empty()) throw bad_option("--labels must name a file of vertices and their communities");
  modularity_options options;
  options.resolution = given.number("resolution").value_or(options.resolution);
  analysis job(given, backend);
  job.build();
  const std::vector<vertex_id> group = job.groups_in(file);
  vertex_id count = 0;
  for (vertex_id v = 0; v < group.size(); ++v) count += group[v] == v ? 1 : 0;
  const double found =
      job.timed("modularity", [&] { return modularity(job.graph(), group, options); });
  job.report(
      {{"communities", count}, {"modularity", found}},
      {{{"community", "community", group, result_column::meaning::vertex}}},
      [&](const edge_list& edges) { verify_modularity(edges, group, options.resolution, found); });
}

}  // namespace

command modularity_command() {
  const option_group own{
      "Modularity",
      {{"labels", "FILE", "Rows of a vertex and its community, which may be any text"},
       {"resolution", "R", "Higher favours smaller communities", modularity_options().resolution}}};
  return {.name = "modularity",
          .operands = {"FILE"},
          .summary = "Measure how well given communities divide a graph",
          .description =
              "The modularity of communities that were found elsewhere, as 'vespid cluster' "
              "defines it.\n"
              "-o writes each vertex's community, named after the first vertex that was listed in "
              "it.\n",
          .examples = "  vespid modularity staff.csv --labels departments.csv\n",
          .groups = {own, reading_options(), result_options(), machine_options()},
          .run = run_modularity};
}

}  // namespace vespid::app
