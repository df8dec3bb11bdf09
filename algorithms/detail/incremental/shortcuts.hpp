// Shortcuts: carry a change of distance down the forest of supports by pointer jumping over its
// landmarks (support_forest.hpp), without walking the forest's arcs.
//
// On a road map one change moves every label behind it, for thousands of arcs, and nearly all by
// the same amount. So whatever a landmark's label has moved by is offered at once to all the
// landmarks below it, and the frontier engine has only the few arcs between landmarks to fill in.
//
// Each offer is at least the length of a real path, so it cannot be too low. Where sums are rounded
// that holds only within a binade, the numbers between two powers of two, since there an addition
// rounds the same way wherever it starts. The engine then carries a change from binade to binade.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <utility>

#include <vespid/algorithms/detail/frontier/traverse.hpp>
#include <vespid/algorithms/detail/incremental/support_forest.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// One landmark's jump pointer, which spans the landmarks from there up to `next`.
struct alignas(16) landmark_jump {
  double shift;      ///< The least change of any label that the jump spans.
  landmark_id next;  ///< The first landmark that `shift` leaves out; no_vertex if there is none.
  std::uint32_t has_gained;
};

template <class Rule>
struct landmark_shortcuts {
  /// A pass makes a jump seven times as long. A jump that does not get to the root is still
  /// correct, and only gains less.
  static constexpr int passes = 4;
  static constexpr int jumps_per_pass = 6;

  landmark_id count = 0;  ///< The number of landmarks; 0 if there are no shortcuts.
  const landmark_id* above = nullptr;
  const double* first_values = nullptr;  ///< The landmarks' labels when the forest was made.
  landmark_jump* jumps = nullptr;
  double exact_below = 0;  ///< As in support_forest.

  /// Offers each landmark the change of those above it, and queues the landmarks whose labels fall.
  /// All threads of the grid call this, between two rounds.
  template <class Walker>
  VESPID_DEVICE void propagate(Walker& walk) const {
    for_each_landmark(walk, [&](std::size_t s) {
      const double value =
          Rule::value_of(atomic_load(walk.rule.labels[landmark_set::vertex_of(s)]));
      const double shift = can_shift(s, value) ? value - first_values[s] : no_shift;
      jumps[s] = {shift, above[s] == s ? no_vertex : above[s], 0};
    });
    for (int pass = 0; pass < passes; ++pass) {
      for_each_landmark(walk, [&](std::size_t s) { jump_further(jumps[s]); });
    }
    walk.queue_seeds(count, [&](std::size_t s) {
      const double value = first_values[s] + jumps[s].shift;
      const labelled<typename Rule::label_type> offer{landmark_set::vertex_of(s),
                                                      walk.rule.label_of(value)};
      const bool is_taken = jumps[s].has_gained != 0 && can_shift(s, value) &&
                            walk.rule.lower(offer.vertex, offer.label);
      return is_taken ? offer : decltype(offer){no_vertex, 0};
    });
  }

 private:
  static constexpr double no_shift = std::numeric_limits<double>::infinity();

  [[nodiscard]] VESPID_DEVICE bool can_shift(std::size_t s, double to) const {
    return exact_below > 0 ? to < exact_below : in_one_binade(first_values[s], to);
  }

  template <class Walker, class Visit>
  VESPID_DEVICE void for_each_landmark(const Walker& walk, Visit visit) const {
    walk.for_own_share(count, [&](std::size_t s) {
      if (s < count) visit(s);
    });
    walk.all.sync();
  }

  /// A jump that is read while it changes may leave some landmarks out, which only gains less.
  VESPID_DEVICE void jump_further(landmark_jump& own) const {
    landmark_id next = own.next;
    if (next == no_vertex) return;
    double shift = own.shift;
    for (int jump = 0; jump < jumps_per_pass && next != no_vertex; ++jump) {
      const landmark_jump& other = jumps[next];
      next = atomic_load(other.next);
      shift = minimum{}(shift, atomic_load(other.shift));
    }
    if (shift < own.shift) {
      own.has_gained = 1;
      atomic_store(own.shift, shift);
    }
    atomic_store(own.next, next);
  }
};

/// Owns what the shortcuts need beside the forest.
template <class Rule>
struct shortcut_storage {
  device_array<double> first_values;
  device_array<landmark_jump> jumps;
  landmark_shortcuts<Rule> ref;
};

/// The labels must still be those from which the forest was made.
template <class Rule>
shortcut_storage<Rule> make_shortcuts(const labelling<Rule>& paths, const support_forest& forest) {
  const landmark_id count = forest.landmarks.count;
  const auto& above = forest.exact_below > 0 ? forest.above : forest.shiftable_above;
  auto values = tabulate<double>(count, [paths] VESPID_DEVICE(std::size_t s) {
    return Rule::value_of(paths.label(landmark_set::vertex_of(s)));
  });
  auto jumps = make_array<landmark_jump>(count);
  const landmark_shortcuts<Rule> ref{count, above.data(), values.data(), jumps.data(),
                                     forest.exact_below};
  return {std::move(values), std::move(jumps), ref};
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
