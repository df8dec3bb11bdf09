// The tally job that finds the part in which a node would add most to modularity.
#pragma once

#include <limits>

#include <vespid/algorithms/detail/leiden/leads.hpp>
#include <vespid/algorithms/detail/leiden/partition.hpp>
#include <vespid/algorithms/detail/leiden/tally_table.hpp>
#include <vespid/algorithms/detail/leiden/turn.hpp>

namespace vespid::detail::inline VESPID_BACKEND::clustering {

/// A part's score is the weight of the node's arcs into it, less the weight expected.
struct choice {
  mass score = std::numeric_limits<mass>::min();
  mass own_part_weight = 0;
  vertex_id label = no_vertex;  ///< The best part other than the node's own.

  VESPID_HOST_DEVICE choice operator+(const choice& other) const {
    const bool wins = score > other.score || (score == other.score && label < other.label);
    return {wins ? score : other.score, own_part_weight + other.own_part_weight,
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
  const leads_ref& leads;

  [[nodiscard]] VESPID_DEVICE vertex_id label(vertex_id v, vertex_id target) const {
    const vertex_id part = rule.parts.label[target];
    return rule.may_join(v, target) ? part : no_vertex;
  }

  [[nodiscard]] VESPID_DEVICE choice read(vertex_id v, tally_entry entry) const {
    const bool is_own_part = entry.label == rule.parts.label[v];
    const bool is_other = !is_own_part && entry.label != no_vertex;
    const volume other = is_other ? volume_of_part(entry.label) : volume{};
    const mass score = entry.weight - model.expected<Directed>(volume_of_node(v), other);
    return {is_other ? score : choice{}.score, is_own_part ? entry.weight : 0,
            is_other ? entry.label : no_vertex};
  }

  VESPID_DEVICE void finish(vertex_id v, choice best) const {
    const volume own = volume_of_node(v);
    const volume others = volume_of_part(rule.parts.label[v]) - own;
    const mass own_part_score =
        best.own_part_weight - model.expected<Directed>(own, others) - rule.tolerated_loss(v);
    // A node scores 0 in a part of its own. Only `v` itself can pick its id while no part has that
    // label.
    if (best.score < 0 && own_part_score < 0 && volume_of_part(v).is_zero()) {
      best = {.score = 0, .label = v};
    }
    if (best.score > own_part_score) {
      now.proposal_of(v) = {best.label, best.score - own_part_score};
    } else if (Rule::wakes_neighbors && own_part_score > 0) {
      leads.put_to_sleep(v, own_part_score - maximum{}(best.score, mass{0}));
    }
  }

  [[nodiscard]] VESPID_DEVICE volume volume_of_node(vertex_id v) const {
    return nodes.volumes.at<Directed>(v);
  }
  [[nodiscard]] VESPID_DEVICE volume volume_of_part(vertex_id part) const {
    return rule.parts.volumes.template at<Directed>(part);
  }
};

}  // namespace vespid::detail::inline VESPID_BACKEND::clustering
