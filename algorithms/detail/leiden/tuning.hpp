// Leiden's constants.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vespid/parallel/detail/group.hpp>

namespace vespid::detail::inline VESPID_BACKEND::clustering {

struct tuning {
  // These constants shape the result, so they are the same on every back end.

  /// More turns in a sweep come closer to moving one node at a time, and cost more barriers.
  static constexpr unsigned least_turn_bits = 2;
  static constexpr unsigned most_turn_bits = 4;
  static constexpr unsigned most_move_sweeps = 20;
  /// Local moving ends after a sweep that adds less modularity than this.
  static constexpr double least_sweep_gain = 4e-3;
  /// least_sweep_gain is multiplied by this factor on each further level, where sweeps are cheaper
  /// and moves last.
  static constexpr double sweep_gain_decay = 0.5;
  /// The same bound on the way back down the levels, where few nodes stay awake for a second sweep.
  static constexpr double least_descent_gain = 1e-4;
  static constexpr unsigned annealing_sweeps = 8;
  /// The greatest loss in the first of those sweeps, in units of what is due to chance.
  static constexpr double first_temperature = 0.7;
  /// An iteration over the whole graph is followed by another if it adds this much modularity for
  /// each arc, within the two bounds below. Otherwise later ones revisit only what has changed.
  static constexpr double whole_gain_per_arc = 2e-11;
  static constexpr double least_whole_gain = 1e-5;
  static constexpr double most_whole_gain = 5e-4;
  /// A vertex is revisited if the changed edges have more than one part in this many of its weight.
  static constexpr int disturbed_one_in = 20;
  /// An iteration that adds less modularity than this shows that the result is stable.
  static constexpr double least_iteration_gain = 1e-6;
  /// Every division of a directed star has modularity 0. Multiplying the resolution by this settles
  /// such ties in favour of joining, where rounding would settle them at random.
  static constexpr double directed_tie_break = 1 - 0x1p-40;

  // These constants change only the speed.

  /// One lane tallies a list up to this long.
  static constexpr std::uint32_t short_list = 8;
  /// The most arcs that a group tallies at once in shared memory.
  static constexpr std::uint32_t slice_length = 128;
  /// One group tallies a list up to this long. A longer list, a hub's, would keep the other groups
  /// waiting.
  static constexpr std::uint32_t long_list = 336;
  /// How many arcs a lane has under way at once.
  static constexpr unsigned batch_width = 4;
  /// The nodes and arcs between two barriers that make one more group worth having.
  static constexpr std::size_t work_per_group = group::size == 1 ? 4096 : 32;
};

}  // namespace vespid::detail::inline VESPID_BACKEND::clustering
