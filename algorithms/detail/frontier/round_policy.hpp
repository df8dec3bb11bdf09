// Chooses how to run each round of a traversal. Every thread keeps its own copy of the policy, and
// all copies come to the same choice.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vespid/algorithms/detail/frontier/state.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

class round_policy {
 public:
  VESPID_DEVICE explicit round_policy(std::uint64_t arcs, std::uint32_t most_hops = 64)
      : unvisited_arcs_(arcs), most_hops_(most_hops) {}

  [[nodiscard]] VESPID_DEVICE bool pulls() const { return pulls_; }
  /// How often a push may go on from the vertices that it has just reached.
  [[nodiscard]] VESPID_DEVICE std::uint32_t steps() const { return 2 * hops_; }
  /// How far the horizon lies beyond the least label, in the rule's own steps: the delta of
  /// delta-stepping.
  [[nodiscard]] VESPID_DEVICE std::uint32_t delta() const { return hops_ << widening_; }

  VESPID_DEVICE void choose(const round_summary& now, vertex_id id_bound, bool can_pull,
                            std::size_t groups) {
    unvisited_arcs_ -= minimum{}(unvisited_arcs_, now.arcs_visited);
    // A pull reads every vertex, so it pays only if a push would read about as many arcs.
    pulls_ = pulls_ ? now.vertices >= id_bound / 18
                    : can_pull && now.arcs > unvisited_arcs_ / 15 && now.arcs > id_bound / 4;
    // A round costs more than a hop while the frontier is too narrow to fill the device and is not
    // about to fill it.
    const bool is_narrow = now.arcs < narrow_arcs * groups && now.vertices <= 3 * vertices_;
    hops_ = is_narrow ? minimum{}(2 * hops_, most_hops_) : 1;
    vertices_ = now.vertices;
  }

  /// Where arcs differ in length, a near horizon has most of the frontier queued again untouched,
  /// and a far horizon has vertices expanded too early, and so twice. The delta is adapted to stay
  /// between the two.
  VESPID_DEVICE void adapt_delta(const round_summary& now) {
    const bool did_little = now.arcs_visited < maximum{}(arcs_ / 8, vertices_ * arcs_per_requeue);
    if (now.arcs_visited > arcs_ / 2) {
      if (widening_ > 0) --widening_;
    } else if (did_little && widening_ < most_widening) {
      ++widening_;
    }
    arcs_ = now.arcs;
  }

 private:
  static constexpr std::uint32_t most_widening = 24;
  /// Queueing a vertex again costs about as much as visiting this many arcs.
  static constexpr std::uint64_t arcs_per_requeue = 16;
  /// A frontier with fewer arcs than this for each group is narrow.
  static constexpr std::size_t narrow_arcs = group::size == 1 ? 4096 : 64;

  std::uint64_t unvisited_arcs_;
  std::uint32_t most_hops_;
  std::uint64_t vertices_ = 0;  ///< The vertices of the last round's frontier.
  std::uint64_t arcs_ = 0;      ///< The arcs of the last round's frontier.
  std::uint32_t hops_ = 1;
  std::uint32_t widening_ = 0;
  bool pulls_ = false;
};

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
