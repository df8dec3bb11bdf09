// Leiden's iterations, for callers that bring their own first level. They are compiled in
// leiden.cpp.
#pragma once

#include <cstdint>

#include <vespid/algorithms/detail/leiden/context.hpp>
#include <vespid/algorithms/detail/leiden/partition.hpp>
#include <vespid/algorithms/leiden.hpp>

namespace vespid::detail::inline VESPID_BACKEND::clustering {

struct outcome {
  partition communities;  ///< The vertices' communities, each labelled by one of its members.
  double modularity = 0;
  std::uint32_t iterations = 0;
};

null_model null_model_of(mass total, bool directed, double resolution);
null_model model_of(const level& first, double resolution);

/// Runs one more iteration from `best`, and returns what that adds to the modularity. Nodes that
/// move at once can spoil each other's gains: then the result is not above 0, and the communities
/// stay.
double improve(context& shared, const level& first, outcome& best, double resolution);

/// Clusters from single vertices. Each community is labelled by its smallest member.
outcome cluster(context& shared, const level& first, const leiden_options& options);

}  // namespace vespid::detail::inline VESPID_BACKEND::clustering
