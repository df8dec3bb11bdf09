// -o with the name of a GraphML or GML file: the graph, with the results as its attributes.
#pragma once

#include <string>

#include "analysis.hpp"

namespace vespid::app {

/// Whether -o names such a file. Throws usage_error if it names one that cannot hold the results.
bool wants_result_graph(const arguments& given);

/// Follows the analyses' summarize and fetch.
void write_result_graph(const std::string& file, const graph& g, const vertex_labels& labels,
                        const analysis_list& jobs);

}  // namespace vespid::app
