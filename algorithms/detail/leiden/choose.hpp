// The tally job that finds the part in which a node would add most to modularity.
#pragma once

#include <limits>

#include <vespid/algorithms/detail/leiden/partition.hpp>
#include <vespid/algorithms/detail/leiden/tally_table.hpp>
#include <vespid/algorithms/detail/leiden/turn.hpp>

namespace vespid::detail::inline VESPID_BACKEND::clustering {

/// A part's score is the weight of the node's arcs into it, less the weight expected.
struct choice {
  mass score = std::numeric_limits<mass>::min();
  mass weight_at_home = 0;
  vertex_id label = no_vertex;  ///< The best part other than the node's own.

  VESPID_HOST_DEVICE choice operator+(const choice& other) const {
    const bool wins = score > other.score || (score == other.score && label < other.label);
    return {wins ? score : other.score, weight_at_home + other.weight_at_home,
            wins ? label : other.label};
  }
};

template <class Rule, bool Directed>
struct choose_part {
  using summary = choice;

  const Rule& rule;
  const level_ref& nodes;
  const null_model& model;
  const turn& now;

  [[nodiscard]] VESPID_DEVICE vertex_id label(vertex_id v, vertex_id target) const {
    const vertex_id part = rule.parts.label[target];
    return rule.may_join(v, target) ? part : no_vertex;
  }

  [[nodiscard]] VESPID_DEVICE choice read(vertex_id v, tally_entry entry) const {
    const bool is_home = entry.label == rule.parts.label[v];
    const bool is_other = !is_home && entry.label != no_vertex;
    const volume other = is_other ? volume_of_part(entry.label) : volume{};
    const mass score = entry.weight - model.expected<Directed>(volume_of_node(v), other);
    return {is_other ? score : choice{}.score, is_home ? entry.weight : 0,
            is_other ? entry.label : no_vertex};
  }

  VESPID_DEVICE void finish(vertex_id v, choice best) const {
    const volume own = volume_of_node(v);
    const volume others = volume_of_part(rule.parts.label[v]) - own;
    const mass at_home = best.weight_at_home - model.expected<Directed>(own, others);
    // Being alone scores 0. Only `v` itself can pick its id while no part has that label.
    if (best.score < 0 && at_home < 0 && volume_of_part(v).is_zero()) {
      best = {.score = 0, .label = v};
    }
    if (best.score > at_home) now.proposal_of(v) = {best.label, best.score - at_home};
  }

  [[nodiscard]] VESPID_DEVICE volume volume_of_node(vertex_id v) const {
    return nodes.volumes.at<Directed>(v);
  }
  [[nodiscard]] VESPID_DEVICE volume volume_of_part(vertex_id part) const {
    return rule.parts.volumes.template at<Directed>(part);
  }
};

}  // namespace vespid::detail::inline VESPID_BACKEND::clustering
