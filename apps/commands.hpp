// The program's commands. tracked.cpp defines those that run a tracker.
#pragma once

#include "support/command.hpp"

namespace vespid::app {

command info_command();
command bfs_command();
command components_command();
command cluster_command();
command sssp_command();
command pagerank_command();
command katz_command();
command betweenness_command();
command triangles_command();
command cores_command();
command truss_command();
command propagate_command();
command modularity_command();
command jaccard_command();
command multiply_command();
command path_command();
command closeness_command();
command eccentricity_command();
command diameter_command();
command eigenvector_command();
command hits_command();
command forest_command();
command assortativity_command();
command reciprocity_command();
command order_command();
command similar_command();
command extract_command();
command reach_command();
command features_command();
command motifs_command();
command replay_command();
command convert_command();
command generate_command();
command mine_command();

}  // namespace vespid::app
