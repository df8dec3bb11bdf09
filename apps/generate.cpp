#include <fmt/core.h>

#include <filesystem>

#include <vespid/datasets/generate.hpp>
#include <vespid/streams/random_updates.hpp>

#include "commands.hpp"
#include "support/analysis.hpp"
#include "support/graph_file.hpp"
#include "support/result.hpp"

namespace vespid::app {
namespace {

graph_kind kind_named(const std::string& name) {
  if (name == "kron") return graph_kind::kron;
  if (name == "urand") return graph_kind::urand;
  if (name == "road") return graph_kind::road;
  throw bad_option(fmt::format("KIND is kron, urand, road or updates, not '{}'", name));
}

facts write_generated_graph(const arguments& given, stopwatch& clock) {
  const graph_kind kind = kind_named(given.operands[0]);
  if (given.has("graph") || given.has("count")) {
    throw bad_option("--graph and --count are for 'generate updates'");
  }
  generate_options options{.weighted = given.has("weighted")};
  options.scale = static_cast<int>(given.whole_number("scale", 2, 31).value_or(options.scale));
  options.seed = given.whole_number("seed").value_or(options.seed);
  if (kind == graph_kind::road && options.scale % 2 != 0) {
    given.refuse("scale", "an even number for a road graph, which is a square");
  }
  const std::string& file = given.operands[1];
  const file_format format = output_format(given, "format", file).value_or(file_format::edges);

  graph_data data{.edges = generate_graph(kind, options)};
  const bool counts_from_one =
      format == file_format::metis || format == file_format::dimacs || format == file_format::mtx;
  data.labels = {counts_from_one ? 1U : 0U, data.edges.num_vertices};
  clock.lap("generate");
  print_notices(write_graph(file, data, {.format = format}));
  return facts_about(data.edges.num_vertices, data.edges.sources.size(), false, format);
}

facts write_generated_updates(const arguments& given, graph_backend& backend, stopwatch& clock) {
  const std::optional<std::string> start_file = given.text("graph");
  if (!start_file) throw bad_option("'generate updates' needs --graph, the graph to change");
  if (given.has("scale") || given.has("weighted") || given.has("format")) {
    throw bad_option("--scale, --weighted and --format are for graphs, not for updates");
  }
  std::error_code absent;
  if (std::filesystem::equivalent(*start_file, given.operands[1], absent)) {
    throw bad_option("the updates would be written over the graph");
  }
  const std::uint64_t count = given.whole_number("count", 0, max_batch_size).value_or(10'000);
  const graph_data start = read_input(backend, *start_file, {});
  const std::uint64_t edges =
      write_random_updates(given.operands[1], start, count, given.whole_number("seed").value_or(1));
  clock.lap("generate");
  facts all = facts_about(start.labels.size(), edges, start.edges.directed, file_format::updates);
  all.emplace_back("updates", count);
  return all;
}

void run_generate(const arguments& given, graph_backend& backend) {
  graph_options_from(given);
  check_output(given, given.operands[1]);
  stopwatch clock;
  facts all = given.operands[0] == "updates" ? write_generated_updates(given, backend, clock)
                                             : write_generated_graph(given, clock);
  clock.lap("write");
  all.push_back(clock.times());
  print_result(given, all, given.operands[1]);
}

}  // namespace

command generate_command() {
  const option_group own{
      "Generating",
      {{"scale", "N", "The graph has 2^N vertices (default: 16)"},
       {"weighted", "", "Give its edges weights from 1 to 255"},
       {"format", "NAME", "The format of OUT (default: as its name says, else edges)"},
       {"graph", "FILE", "For updates: the graph to change"},
       {"count", "N", "For updates: how many (default: 10000)"},
       json_option}};
  return {
      .name = "generate",
      .operands = {"KIND", "OUT"},
      .summary = "Make a graph, or a stream of updates, to try things on",
      .description =
          "Writes a random graph or stream, the same on every machine. KIND is one of:\n"
          "  kron     like a social network: hubs, and a low diameter\n"
          "  urand    uniformly random pairs\n"
          "  road     like a road map: low degree, and a high diameter\n"
          "  updates  for --graph: half erase one of its edges, half join two of its vertices\n",
      .examples =
          "  vespid generate kron social.graph --scale 18\n"
          "  vespid generate updates changes.txt --graph social.graph --count 100000\n",
      .groups = {own, machine_options()},
      .run = run_generate};
}

}  // namespace vespid::app
