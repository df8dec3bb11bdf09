// The commands that run one of the library's trackers.

#include "commands.hpp"
#include "support/settings.hpp"
#include "support/tracker_commands.hpp"

namespace vespid::app {
namespace {

command running_tracker(command described, option_group own) {
  described.operands = {"FILE"};
  described.groups = {reading_options(), result_options(), machine_options()};
  if (!own.options.empty()) described.groups.insert(described.groups.begin(), std::move(own));
  described.run = [name = described.name](const arguments& given, graph_backend& backend) {
    run_tracker(name, given, backend);
  };
  return described;
}

}  // namespace

command bfs_command() {
  return running_tracker(
      {.name = "bfs",
       .summary = "Find how many edges each vertex is from a source",
       .description =
           "Breadth-first search. Prints how many vertices the source reaches, and how far away\n"
           "they are. -o writes each vertex's depth, which is empty if no path leads to it.\n",
       .examples = "  vespid bfs roads.gr\n"
                   "  vespid bfs friends.csv --source 'Ada Lovelace' --max-depth 2 -o near.csv\n"},
      tracker_options("Search", "bfs"));
}

command sssp_command() {
  return running_tracker(
      {.name = "sssp",
       .summary = "Find the shortest weighted paths from a source",
       .description =
           "Shortest paths. Prints how many vertices the source reaches, and how far away they "
           "are.\n"
           "Weights must be finite and not negative; without any, each edge counts 1. -o writes "
           "each\n"
           "vertex's distance, which is empty if no path leads to it.\n",
       .examples = "  vespid sssp roads.gr --source 1 --parents -o routes.csv\n"
                   "  vespid sssp fares.txt --columns src,dst,weight --directed\n"},
      tracker_options("Search", "sssp"));
}

command components_command() {
  return running_tracker(
      {.name = "components",
       .summary = "Find the parts of a graph that hang together",
       .description =
           "Connected components; directions count only with --strong. Prints their number, and "
           "the\n"
           "size of the largest. -o writes each vertex's component, named after its first "
           "vertex.\n",
       .examples = "  vespid components web.mtx\n"
                   "  zcat links.tsv.gz | vespid components - --json\n"},
      tracker_options("Components", "components"));
}

command pagerank_command() {
  option_group own = tracker_options("PageRank", "pagerank");
  own.options.push_back(
      {"personalization", "FILE", "Rows of a vertex and its odds of being jumped to"});
  own.options.push_back({"start", "FILE", "Ranks to start from, as -o writes them"});
  return running_tracker(
      {.name = "pagerank",
       .summary = "Rank the vertices by PageRank",
       .description =
           "The share of its time that a random walk spends at each vertex. It follows edges in\n"
           "proportion to their weights. Prints the best vertices; -o writes every rank.\n",
       .examples = "  vespid pagerank links.txt --directed --top 20\n"
                   "  vespid pagerank today.gr --start yesterday.csv -o today.csv\n"},
      own);
}

command triangles_command() {
  return running_tracker(
      {.name = "triangles",
       .summary = "Count triangles, and measure how clustered a graph is",
       .description =
           "Triangles, with loops and directions ignored. A vertex's clustering coefficient is "
           "the\n"
           "share of the possible edges among its neighbours that exist. -o writes both for each "
           "vertex.\n",
       .examples = "  vespid triangles friends.csv -o clustering.csv\n"},
      {});
}

command cores_command() {
  return running_tracker(
      {.name = "cores",
       .summary = "Find how deep in the graph each vertex lies",
       .description =
           "Core numbers, with loops and directions ignored. The k-core is the largest part in "
           "which\n"
           "every vertex has k neighbours. -o writes the greatest k whose core holds each "
           "vertex.\n",
       .examples = "  vespid cores social.graph -o cores.csv\n"},
      {});
}

command cluster_command() {
  return running_tracker(
      {.name = "cluster",
       .summary = "Find communities, by the Leiden or the spectral method",
       .description =
           "Splits the vertices into connected communities with many edges inside and few "
           "between.\n"
           "Modularity says how well: about 0 is no better than chance, and 1 is the most. "
           "Weights\n"
           "and directions count. -o writes each vertex's community, numbered from 0.\n"
           "The spectral method makes as many as you ask for, which need not be connected.\n",
       .examples = "  vespid cluster mesh.graph -o communities.csv\n"
                   "  vespid cluster ratings.csv --unweighted --resolution 2 --seed 7\n"
                   "  vespid cluster mesh.graph --method spectral --clusters 8\n"},
      tracker_options("Clustering", "cluster"));
}

}  // namespace vespid::app
