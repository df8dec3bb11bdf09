// From a file's name to its graph, with all that the user should be told on the way.
#pragma once

#include <string>

#include <vespid/datasets/graph_data.hpp>
#include <vespid/datasets/read_options.hpp>

namespace vespid::app {

/// Reads a file with progress, and prints its notices.
graph_data read_input(const std::string& file, read_options options);
/// Builds the graph, with a notice if rows were merged. The data then has the rule that was used.
graph build_input(graph_data& data, const graph_options& options, weight_meaning weights);

}  // namespace vespid::app
