// What every incremental algorithm shares: following one graph from batch to batch. An algorithm
// derives from result_follower in its kernel source, and gives repair() and recompute().
#pragma once

#include <cstddef>
#include <cstdint>

#include <vespid/graph/detail/change_log.hpp>
#include <vespid/graph/graph.hpp>

namespace vespid::detail {

/// All that has happened to a graph since a result was last right. It may be copied into a kernel.
struct graph_step {
  /// The arcs that changed, in order, on the device. An undirected edge is there from both ends.
  const arc_key* keys = nullptr;
  const change_kind* kinds = nullptr;
  std::size_t arcs = 0;
  change_counts edges;
  vertex_id old_bound = 0;  ///< Ids from this one on are new.
  /// Whether a vertex was erased or came back. A vertex without edges leaves no other trace.
  bool erased_set_changed = false;
};

class follower {
 public:
  explicit follower(const graph& g) : graph_(&g) { catch_up(); }
  follower(const follower&) = delete;
  follower& operator=(const follower&) = delete;
  virtual ~follower() = default;

  // repair() and recompute() run with the graph's device current. If either throws, recompute() is
  // the next to be called.

  /// Repairs the result. Returns false, at any point, to have it recomputed instead.
  virtual bool repair(const graph_step& step) = 0;
  /// Computes the result afresh. It must not rely on anything that repair() may have left half
  /// done.
  virtual void recompute() = 0;

  void update(const changes& made, stream work);
  /// Throws error if the last update failed.
  void require_result() const;
  [[nodiscard]] bool recomputed() const noexcept { return recomputed_; }
  [[nodiscard]] const graph& followed() const noexcept { return *graph_; }

 private:
  void require_next(const changes& made) const;
  [[nodiscard]] graph_step step_of(const changes& made) const;
  void catch_up();

  const graph* graph_;
  graph_version version_;
  vertex_id id_bound_ = 0;
  std::uint64_t vertex_edits_ = 0;
  bool recomputed_ = true;
  bool failed_ = false;
};

template <class Result>
class result_follower : public follower {
 public:
  using follower::follower;

  Result result;
};

}  // namespace vespid::detail
