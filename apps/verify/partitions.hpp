// Serial checks of components and communities. Each throws error, saying what is wrong.
#pragma once

#include <span>
#include <vector>

#include <vespid/graph/graph.hpp>

namespace vespid::app {

void verify_components(const edge_list& edges, std::span<const vertex_id> label, vertex_id count);
void verify_strong_components(const edge_list& edges, std::span<const vertex_id> label,
                              vertex_id count);
/// Each community's number is below the number of vertices.
void verify_modularity(const edge_list& edges, std::span<const vertex_id> community,
                       double resolution, double modularity);
/// Communities are connected, numbered without gaps, and have this modularity.
void verify_communities(const edge_list& edges, std::span<const vertex_id> community,
                        vertex_id count, double resolution, double modularity);
/// Just the vertices with edges of positive weight have communities, which are numbered in order
/// and have this modularity.
void verify_partition(const edge_list& edges, std::vector<vertex_id> community, vertex_id count,
                      double modularity);

}  // namespace vespid::app
