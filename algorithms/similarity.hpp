// How alike two vertices are, by the neighbours that they share. Neighbours are the targets of a
// vertex's arcs, so a loop makes a vertex its own neighbour.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include <vespid/graph/graph.hpp>
#include <vespid/parallel/detail/dispatch.hpp>

namespace vespid {

/// What the number of shared neighbours is divided by.
enum class similarity_measure : std::uint8_t {
  jaccard,  ///< The neighbours that either has.
  overlap,  ///< The lesser degree.
  cosine,   ///< The geometric mean of the degrees.
};

struct most_similar_options {
  std::optional<std::span<const vertex_id>> vertices;  ///< Whose likes to find. Unset: all.
  std::uint32_t k = 10;
  similarity_measure measure = similarity_measure::jaccard;
};

/// Up to k rows for each vertex, in ascending order of `vertices`, and for one vertex from the most
/// similar down, with ties to the smaller id. Only other vertices that share a neighbour are
/// listed.
struct most_similar_result {
  device_array<vertex_id> vertices;
  device_array<vertex_id> similar;
  device_array<double> similarity;
};

namespace detail {
device_array<double> run_similarity(backend<device_kind::cpu>, const graph& g,
                                    std::span<const vertex_id> first,
                                    std::span<const vertex_id> second, similarity_measure measure);
device_array<double> run_similarity(backend<device_kind::cuda>, const graph& g,
                                    std::span<const vertex_id> first,
                                    std::span<const vertex_id> second, similarity_measure measure);
most_similar_result run_most_similar(backend<device_kind::cpu>, const graph& g,
                                     const most_similar_options& options);
most_similar_result run_most_similar(backend<device_kind::cuda>, const graph& g,
                                     const most_similar_options& options);
}  // namespace detail

/// The similarity of each pair first[i], second[i]; 0 if they share no neighbour. Throws
/// invalid_input if a vertex is not in `g`.
inline device_array<double> similarity(const graph& g, std::span<const vertex_id> first,
                                       std::span<const vertex_id> second,
                                       similarity_measure measure = similarity_measure::jaccard,
                                       stream work = {}) {
  return detail::dispatch(g.device(), work, [&](auto on) {
    return detail::run_similarity(on, g, first, second, measure);
  });
}

/// Throws invalid_input if k is 0, or a vertex is not in `g`.
inline most_similar_result most_similar(const graph& g, const most_similar_options& options = {},
                                        stream work = {}) {
  return detail::dispatch(g.device(), work,
                          [&](auto on) { return detail::run_most_similar(on, g, options); });
}

}  // namespace vespid
