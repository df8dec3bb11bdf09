#include <filesystem>

#include <vespid/datasets/detail/merging.hpp>

#include "commands.hpp"
#include "support/graph_file.hpp"
#include "support/input.hpp"
#include "support/result.hpp"

namespace vespid::app {
namespace {

std::uint64_t count_distinct(const edge_list& edges) {
  std::vector<std::uint64_t> keys(edges.sources.size());
  for (std::size_t i = 0; i < keys.size(); ++i) {
    keys[i] = detail::edge_key(edges.sources[i], edges.targets[i], edges.directed);
  }
  detail::sort_distinct(keys);
  return keys.size();
}

void run_convert(const arguments& given) {
  const std::string& file = given.operands[1];
  const std::optional<file_format> format = output_format(given, "to", file);
  if (!format) throw usage_error("the name '" + file + "' suggests no format; --to gives one");
  const read_options reading = read_options_from(given);
  graph_options_from(given);
  std::error_code absent;
  if (file != "-" && std::filesystem::equivalent(given.operands[0], file, absent)) {
    throw usage_error("OUT would be written over IN, and whatever is not read from that be lost");
  }
  check_output(given, file);

  stopwatch clock;
  graph_data data = read_input(given.operands[0], reading);
  if (reading.duplicates) {
    auto [merged, notice] = detail::merge_repeats(data);
    if (!notice.empty()) print_notice(notice);
    data = std::move(merged);
  }
  clock.lap("read");
  print_notices(write_graph(file, data, {.format = format}));
  clock.lap("write");

  const auto vertices = static_cast<vertex_id>(data.labels.size() - data.erased.size());
  facts all = facts_about(vertices, count_distinct(data.edges), data.edges.directed, *format);
  all.push_back(clock.times());
  print_result(given, all, file);
}

}  // namespace

command convert_command() {
  const option_group own{
      "Writing", {{"to", "NAME", "The format of OUT (default: as its name says)"}, json_option}};
  return {
      .name = "convert",
      .operands = {"IN", "OUT"},
      .summary = "Write a graph in another format",
      .description =
          "Reads IN and writes OUT, in the format that its name says: .graph (METIS), .mtx,\n"
          ".gr (DIMACS), .txt, .tsv or .csv (edges), .adj, .e (Graphalytics), .updates, .graphml,\n"
          ".gml, .net (Pajek), .sif or .vespid. A further .gz, .bz2, .xz or .zst compresses it.\n"
          "A notice tells of whatever OUT cannot hold; a .vespid file holds everything, and is\n"
          "the quickest to read.\n",
      .examples =
          "  vespid convert friendster.txt.gz friendster.vespid\n"
          "  vespid convert roads.gr roads.graph --undirected --drop-loops\n",
      .groups = {own, reading_options(), machine_options()},
      .run = run_convert};
}

}  // namespace vespid::app
