#include "commands.hpp"
#include "support/program.hpp"

int main(int argc, char** argv) {
  using namespace vespid::app;
  vespid::graph_backend this_process;
  return run_program(
      {.name = "vespid",
       .purpose = "Vespid analyses graphs that keep changing: on the GPU if there is one, else on "
                  "the CPU.",
       .first_steps = "  vespid generate road map.graph --scale 16\n"
                      "  vespid bfs map.graph\n"
                      "  vespid cluster map.graph -o communities.csv\n",
       .commands = {info_command(),          bfs_command(),          sssp_command(),
                    path_command(),          eccentricity_command(), diameter_command(),
                    components_command(),    order_command(),        forest_command(),
                    pagerank_command(),      katz_command(),         eigenvector_command(),
                    hits_command(),          betweenness_command(),  closeness_command(),
                    triangles_command(),     cores_command(),        truss_command(),
                    assortativity_command(), reciprocity_command(),  cluster_command(),
                    propagate_command(),     modularity_command(),   jaccard_command(),
                    similar_command(),       multiply_command(),     reach_command(),
                    features_command(),      motifs_command(),       replay_command(),
                    convert_command(),       extract_command(),      generate_command(),
                    mine_command()}},
      this_process, argc, argv);
}
