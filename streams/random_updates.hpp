// A made-up future for a graph.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>

#include <vespid/datasets/graph_data.hpp>

namespace vespid {

/// Writes a stream of updates, of which about half erase an edge that is present at that point and
/// the others join two random vertices. Returns how many edges the graph then has. Throws
/// invalid_input if it has fewer than two vertices.
std::uint64_t write_random_updates(const std::filesystem::path& file, const graph_data& start,
                                   std::size_t count, std::uint64_t seed);

}  // namespace vespid
