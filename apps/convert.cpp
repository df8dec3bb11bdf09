#include "commands.hpp"
#include "support/graph_file.hpp"

namespace vespid::app {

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
      .groups = {own, copying_options(), machine_options()},
      .run = [](const arguments& given, graph_backend& backend) {
        copy_graph_file(given, backend);
      }};
}

}  // namespace vespid::app
