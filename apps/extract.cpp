// The part is found on a graph of the rows' ends, and the file's own rows are then kept or dropped.
// So rows that repeat a pair stay apart, each with its time and its columns.
#include <vespid/algorithms/parts.hpp>
#include <vespid/datasets/detail/edge_arrays.hpp>
#include <vespid/datasets/select_rows.hpp>
#include <vespid/parallel/compose.hpp>
#include <vespid/streams/detail/search_tracker.hpp>

#include "commands.hpp"
#include "support/analysis.hpp"
#include "support/event_input.hpp"
#include "support/graph_file.hpp"

namespace vespid::app {
namespace {

/// Nothing stands for the greatest that there is.
std::optional<std::uint32_t> level_from(const arguments& given, std::string_view name) {
  if (given.text(name) == "max") return std::nullopt;
  return given.whole_number(name, 0, no_vertex);
}

ego_options ego_options_from(const arguments& given) {
  ego_options options;
  options.radius = given.whole_number("radius", 0, no_vertex).value_or(options.radius);
  options.direction = given.direction().value_or(options.direction);
  return options;
}

std::optional<std::vector<vertex_id>> vertices_left(const graph& g, const arguments& given,
                                                    const std::string& name,
                                                    const vertex_labels& labels) {
  auto vertices = vertices_named(given, name, labels);
  for (const vertex_id v : vertices.value_or(std::vector<vertex_id>())) {
    if (g.has_vertex(v)) continue;
    throw invalid_input(compose("{} names {}, which an earlier cut has left out", option(name),
                                message::vertex{.id = v}));
  }
  return vertices;
}

graph part_of(graph g, const arguments& given, const vertex_labels& labels) {
  if (const auto vertices = vertices_left(g, given, "vertices", labels)) {
    g = induced_subgraph(g, *vertices).graph;
  }
  if (const auto centers = vertices_left(g, given, "ego", labels)) {
    g = ego_graph(g, *centers, ego_options_from(given)).graph;
  }
  if (given.has("core")) g = k_core(g, level_from(given, "core")).graph;
  if (given.has("truss")) g = k_truss(g, level_from(given, "truss")).graph;
  if (given.has("largest")) g = largest_component(g, given.has("strong")).graph;
  return g;
}

void cut_rows(graph_data& data, const arguments& given) {
  if (data.events) print_notice("only each pair's edge is cut out, and not its events");
  if (given.has("where")) {
    keep_rows_where(data, filters_from(given, detail::specs_of(data.columns)));
  }
  graph_options building = graph_options_from(given);
  building.directed = data.edges.directed;
  building.num_vertices = data.edges.num_vertices;
  graph ends(edge_batch{data.edges.sources, data.edges.targets}, building);
  ends.erase_vertices(data.erased);
  if (given.has("where")) ends = edges_where(ends, {}).graph;
  try {
    keep_rows_within(data, part_of(std::move(ends), given, data.labels));
  } catch (error& failure) {
    failure.set_message(with_labels(failure.message(), data.labels));
    throw;
  }
  if (given.has("reverse")) std::swap(data.edges.sources, data.edges.targets);
}

void run_extract(const arguments& given, graph_backend& backend) {
  const auto needs = [&](std::string_view option, std::string_view other) {
    if (given.has(option) && !given.has(other)) {
      throw bad_option("--" + std::string(option) + " needs --" + std::string(other));
    }
  };
  needs("radius", "ego");
  needs("direction", "ego");
  needs("strong", "largest");
  ego_options_from(given);
  level_from(given, "core");
  level_from(given, "truss");
  copy_graph_file(given, backend, [&](graph_data& data) { cut_rows(data, given); });
}

}  // namespace

command extract_command() {
  const option_group own{
      "Cutting",
      {{"where", "TESTS",
        "The rows that pass, as in coin=eur,coin=chf,weight=100.., and their ends"},
       {"vertices", "IDS", "These vertices"},
       {"ego", "IDS", "These vertices, and those near them"},
       {"radius", "N", "How many edges away that may be", ego_options().radius},
       detail::direction_option,
       {"core", "K", "The K-core; max is the innermost"},
       {"truss", "K", "The K-truss; max is the innermost"},
       {"largest", "", "The largest component"},
       {"strong", "", "Count only components in which paths lead both ways"},
       {"reverse", "", "Turn every arc round"},
       json_option}};
  return {.name = "extract",
          .operands = {"IN", "OUT"},
          .summary = "Write a part of a graph",
          .description =
              "Writes the rows of IN that lie in a part of its graph, as convert writes them all.\n"
              "Each cut works on what those before it in this list have left.\n",
          .examples =
              "  vespid extract friends.csv giant.graphml --largest\n"
              "  vespid extract pay.csv ann.csv --keep coin --where coin=eur --ego ann\n",
          .groups = {own, copying_options(), machine_options()},
          .run = run_extract};
}

}  // namespace vespid::app
