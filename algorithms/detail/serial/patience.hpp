// When a traversal gives up, so that one thread of the host does the job (serial.hpp).
//
// The engine pays for every step along a chain with the latency of memory, and for every round with
// a barrier; and weights far from their mean can make it visit arcs many times. So a traversal
// keeps an account in nanoseconds, estimated from its counts. It is charged for its own time,
// credited with what the host would have needed for the same arcs, and gives up when it is behind
// by about the cost of copying the graph. The time lost is thus in proportion to the host's own.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>

#include <vespid/algorithms/detail/frontier/traverse.hpp>
#include <vespid/parallel/detail/report_slot.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// Every thread keeps its own copy, and all copies come to the same decision.
class patience {
 public:
  /// What the host needs for each vertex and arc, in nanoseconds.
  static constexpr float plain_search = 10;
  static constexpr float heap_search = 30;

  /// Never runs out.
  patience() = default;

  template <class Graph>
  explicit patience(const Graph& graph, float host_time = plain_search)
      : host_time_(host_time),
        creditable_(static_cast<float>(graph.num_arcs() + graph.id_bound())),
        balance_(least_allowance + copy_time() * creditable_) {}

  [[nodiscard]] VESPID_HOST_DEVICE bool ran_out() const { return balance_ < 0; }

  /// traversal::spread_from, which stops early and returns false if patience runs out. The labels
  /// are then of no use.
  template <class Rule, class Graph, class SeedAt>
  VESPID_DEVICE bool spread(traversal<Rule, Graph>& walk, std::size_t count, SeedAt seed_at,
                            vertex_id until = no_vertex) {
    walk.spread_from(count, seed_at, until,
                     [&](const round_summary& now, const round_policy& policy) {
                       count_round(now, policy.steps(), walk.all.groups());
                       return !ran_out();
                     });
    return !ran_out();
  }

 private:
  static constexpr float least_allowance = 1e6;
  static constexpr float round_time = 2000;
  static constexpr float step_time = group::size == 1 ? 50 : 2000;

  /// For each vertex and arc. A GPU's copy goes as fast as the bus, and a CPU's threads share
  /// theirs.
  static float copy_time() {
    return group::size == 1 ? 1.5F + 60 / static_cast<float>(resident_groups()) : 1.5F;
  }

  /// Books the round that has left `now`.
  VESPID_DEVICE void count_round(const round_summary& now, std::uint32_t most_steps,
                                 std::size_t groups) {
    const auto visited = static_cast<float>(now.arcs_visited);
    // While groups run ahead, the frontier keeps about its width.
    const float steps = minimum{}(visited / width_, static_cast<float>(most_steps));
    width_ = maximum{}(static_cast<float>(now.arcs), 1.0F);
    const float item_time = group::size == 1 ? 15 / static_cast<float>(groups) : 0.2F;
    const float items = visited + static_cast<float>(now.vertices);
    // The host would visit no arc twice.
    const float credited = minimum{}(visited, creditable_);
    creditable_ -= credited;
    balance_ += credited * host_time_ - (round_time + steps * step_time + items * item_time);
  }

  float host_time_ = 0;
  float creditable_ = 0;
  float balance_ = std::numeric_limits<float>::infinity();
  float width_ = 1;  ///< The arcs of the last frontier, or 1 if it had none.
};

/// run_traversal with drive(walk, patience&). Returns the patience that is left.
template <class Graph, class Rule, class Drive>
patience run_patiently(const Graph& graph, const Rule& rule, const patience& limit,
                       const Drive& drive) {
  report_slot<patience> left;
  run_traversal(graph, rule,
                [limit, drive, out = left.place()] VESPID_DEVICE(traversal<Rule, Graph> & walk) {
                  patience own = limit;
                  drive(walk, own);
                  if (walk.all.group_index() == 0 && walk.all.lanes().rank() == 0) *out = own;
                });
  return left.receive();
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
