// Reads a graph file on all ranks, so that each keeps a share of the edges.
#pragma once

#include <string>

#include <vespid/datasets/graph_data.hpp>
#include <vespid/datasets/read_options.hpp>
#include <vespid/distributed/detail/network.hpp>
#include <vespid/streams/graph_backend.hpp>

namespace vespid::app {

// Both are collective, within network::together.

/// The file and the options are rank 0's. A pipe is read by rank 0, which passes its bytes on.
graph_data read_share(detail::network& net, const std::string& file, const read_options& options);

/// For rank 0: what the shares come to together.
file_survey survey_shares(detail::network& net, const graph_data& share);

}  // namespace vespid::app
