// Small tables that name a graph's vertices: two columns, with a header or without, parted by
// commas, semicolons, tabs or spaces. What write_results writes is one.
#pragma once

#include <string>
#include <vector>

#include <vespid/datasets/labels.hpp>
#include <vespid/graph/graph.hpp>

namespace vespid {

// Each of these throws invalid_input, naming the line, if an id is not in `labels`.

/// A finite number for each id; 0 for those that are not listed.
std::vector<double> read_vertex_numbers(const std::string& file, const vertex_labels& labels);
/// For each id, the first that was listed with the same text; no_vertex for those that are not
/// listed.
std::vector<vertex_id> read_vertex_groups(const std::string& file, const vertex_labels& labels);
/// As sources and targets, in the file's order.
edge_list read_vertex_pairs(const std::string& file, const vertex_labels& labels);

}  // namespace vespid
