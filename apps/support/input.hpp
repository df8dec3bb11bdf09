// From a file's name to its graph, with all that the user should be told on the way.
#pragma once

#include <cstdint>
#include <string>

#include <vespid/datasets/graph_data.hpp>
#include <vespid/datasets/read_options.hpp>

namespace vespid::app {

/// Reads a file with progress, and prints its notices.
graph_data read_input(const std::string& file, read_options options);
/// Builds the graph, with a notice if edges were merged.
graph build_input(const graph_data& data, const graph_options& options);
void note_merged(std::uint64_t edges_listed, const graph& g);

}  // namespace vespid::app
