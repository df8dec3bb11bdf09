#include <algorithm>

#include "commands.hpp"
#include "support/analysis.hpp"
#include "support/settings.hpp"
#include "verify/plain_graph.hpp"

namespace vespid::app {
namespace {

std::string weights_name(weight_type type) {
  if (type == weight_type::none) return "none";
  return type == weight_type::float32 ? "float32" : "float64";
}

facts types_of(const std::vector<column_spec>& columns) {
  facts types;
  for (const column_spec& column : columns) {
    types.emplace_back(column.name, std::string(type_name(column.type)));
  }
  return types;
}

void run_info(const arguments& given, graph_backend& backend) {
  analysis job(given, backend);
  const file_survey survey = backend.survey(job.rows());
  job.build();
  const auto degrees = job.timed("info", [&] { return backend.degrees(); }).to_host();
  const graph_state state = backend.state();
  facts all{{"format", std::string(format_name(job.rows().format))},
            {"weights", weights_name(state.weights)},
            {"loops", state.loops},
            {"isolated", survey.isolated}};
  if (const auto& times = survey.times) {
    append(all,
           {{"first_time", time_value(times->first)}, {"last_time", time_value(times->second)}});
  }
  if (backend.is_local() && !job.graph().columns().empty()) {
    all.emplace_back("columns", types_of(job.graph().columns()));
  }
  all.emplace_back("max_degree", degrees.empty() ? 0 : std::ranges::max(degrees));
  all.emplace_back("memory_bytes", state.memory_bytes);
  if (const auto& position = job.rows().position) all.emplace_back("position", *position);
  job.report(all, {{{"degree", "degree", degrees}}}, [&](const edge_list& edges) {
    const auto degree = [](const auto& list) { return list.size(); };
    confirm(std::ranges::equal(degrees, arcs_of(edges), {}, {}, degree), "degrees");
  });
}

}  // namespace

command info_command() {
  return {
      .name = "info",
      .operands = {"FILE"},
      .summary = "Say how a file is read, and what its graph is like",
      .description =
          "Reads a graph, and prints its format, size and kind. Try it first on a new file: the\n"
          "notices say what was merged or left unread. -o writes each vertex's degree.\n",
      .examples =
          "  vespid info wiki-Vote.txt.gz\n"
          "  vespid info calls.csv --columns time,src,dst --directed\n",
      .groups = {reading_options(), result_options(), machine_options()},
      .run = run_info};
}

}  // namespace vespid::app
