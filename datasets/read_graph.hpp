// Reads a graph file into host memory, on all cores.
#pragma once

#include <filesystem>

#include <vespid/datasets/graph_data.hpp>
#include <vespid/datasets/read_options.hpp>

namespace vespid {

/// The file "-" is standard input. An update stream gives the graph that it ends with. Throws
/// invalid_input, naming the file, the line and the cause, or file_error if the file cannot be
/// read.
graph_data read_graph(const std::filesystem::path& file, const read_options& options = {});

}  // namespace vespid
