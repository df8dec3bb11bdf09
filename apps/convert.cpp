#include <cctype>
#include <filesystem>

#include "commands.hpp"
#include "support/analysis.hpp"
#include "support/graph_file.hpp"
#include "support/result.hpp"

namespace vespid::app {
namespace {

// Here --to is either OUT's format or the end of a range, and a time never starts with a letter.
void run_convert(arguments given, graph_backend& backend) {
  const std::string& file = given.operands[1];
  const std::string to = given.text("to").value_or("");
  const bool ends_range = !to.empty() && std::isalpha(static_cast<unsigned char>(to[0])) == 0;
  if (ends_range) given.texts.erase("to");
  const std::optional<file_format> format = output_format(given, "to", file);
  if (!format) throw bad_option("the name '" + file + "' suggests no format; --to gives one");
  read_options reading = read_options_from(given);
  reading.to = ends_range ? to : "";
  graph_options_from(given);
  std::error_code absent;
  if (file != "-" && std::filesystem::equivalent(given.operands[0], file, absent)) {
    throw bad_option("OUT would be written over IN, and whatever is not read from that be lost");
  }
  check_output(given, file);

  stopwatch clock;
  graph_data data = read_input(backend, given.operands[0], reading);
  if (reading.duplicates) {
    auto [merged, notice] = merge_repeats(data);
    if (!notice.empty()) print_notice(notice);
    data = std::move(merged);
  }
  clock.lap("read");
  print_notices(write_graph(file, data, {.format = format}));
  clock.lap("write");

  const auto vertices = static_cast<vertex_id>(data.labels.size() - data.erased.size());
  facts all = facts_about(vertices, count_pairs(data.edges), data.edges.directed, *format);
  all.push_back(clock.times());
  print_result(given, all, file);
}

}  // namespace

command convert_command() {
  const option_group own{"Writing", {json_option}};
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
      .groups = {own,
                 reworded(reading_options(), "to",
                          "The format of OUT (default: as its name says); or a time, for only the "
                          "rows before it"),
                 machine_options()},
      .run = run_convert};
}

}  // namespace vespid::app
