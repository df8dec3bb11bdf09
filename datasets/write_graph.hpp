// Writes a graph file. It appears whole or not at all: a failure leaves the old one as it was.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <vespid/datasets/graph_data.hpp>

namespace vespid {

/// A named value for each vertex, such as a result.
struct vertex_attribute {
  edge_column values;
  std::vector<bool> missing;  ///< Empty, or whether each vertex goes without its value.
};

struct write_options {
  std::optional<file_format> format;                ///< Unset: as the file's extension says.
  std::vector<vertex_attribute> vertex_attributes;  ///< Only GraphML and GML can have any.
};

/// The file "-" is standard output, and a name that ends in .gz, .bz2, .xz or .zst is compressed.
/// Returns a notice for each thing that the format cannot hold; `.vespid` holds everything. Throws
/// invalid_input if the file would mean another graph, and file_error if it cannot be written.
std::vector<message> write_graph(const std::filesystem::path& file, const graph_data& data,
                                 const write_options& options = {});

}  // namespace vespid
