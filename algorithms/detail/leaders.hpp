// Finds the highest scores from the highest of each block of vertices.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <limits>
#include <vector>

#include <vespid/algorithms/detail/incremental/dirty_blocks.hpp>
#include <vespid/algorithms/incremental/changed_answers.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

struct best_score {
  static constexpr double none = -std::numeric_limits<double>::infinity();

  double score = none;

  VESPID_HOST_DEVICE best_score operator+(best_score other) const {
    return {other.score > score ? other.score : score};
  }
};

// `Candidates` has contains(v), and an array `scores`.

template <class Candidates>
void renew_best(const dirty_blocks& dirty, device_array<best_score>& best, const Candidates& all) {
  renew_totals(dirty, best, [all] VESPID_DEVICE(std::size_t v) {
    return all.contains(v) ? best_score{all.scores[v]} : best_score{};
  });
}

/// The `count` candidates of highest score, and all that tie with the last; best first.
template <class Candidates>
std::vector<scored_vertex> leaders_of(const device_array<best_score>& best, std::size_t vertices,
                                      std::size_t count, const Candidates& all) {
  if (count == 0) return {};
  const std::vector<best_score> of_block = best.to_host();
  std::vector<best_score> highest(std::min(count, of_block.size()));
  std::ranges::partial_sort_copy(of_block, highest, std::greater<>(), &best_score::score,
                                 &best_score::score);
  const double least = highest.size() == count ? highest.back().score : best_score::none;
  std::vector<vertex_id> blocks;
  for (vertex_id b = 0; b < of_block.size(); ++b) {
    if (of_block[b].score >= least) blocks.push_back(b);
  }

  const device_array<vertex_id> chosen(this_device(), blocks);
  const auto vertex_at = [block = chosen.data()] VESPID_DEVICE(std::size_t i) {
    return block[i / block_vertices] * block_vertices + i % block_vertices;
  };
  std::vector<scored_vertex> found =
      select<scored_vertex>(
          blocks.size() * block_vertices,
          [=] VESPID_DEVICE(std::size_t i) {
            const std::size_t v = vertex_at(i);
            return v < vertices && all.contains(v) && !(all.scores[v] < least);
          },
          [=] VESPID_DEVICE(std::size_t i) {
            return scored_vertex{static_cast<vertex_id>(vertex_at(i)), all.scores[vertex_at(i)]};
          })
          .to_host();
  std::ranges::stable_sort(found, std::greater<>(), &scored_vertex::score);
  const double last = found.size() > count ? found[count - 1].score : best_score::none;
  std::erase_if(found, [last](const scored_vertex& one) { return one.score < last; });
  return found;
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
