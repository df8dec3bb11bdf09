// What every incremental algorithm shares: following one graph from batch to batch. An algorithm
// derives from result_follower in its kernel source, and gives repair(), recompute() and publish().
#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>

#include <vespid/algorithms/incremental/changed_answers.hpp>
#include <vespid/graph/detail/change_log.hpp>
#include <vespid/graph/graph.hpp>
#include <vespid/parallel/detail/dispatch.hpp>
#include <vespid/parallel/detail/forks.hpp>
#include <vespid/parallel/detail/interruption.hpp>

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
  const std::uint64_t* values = nullptr;  ///< As in change_log.
  std::uint32_t values_per_arc = 0;
  weight_type weights = weight_type::none;

  /// The arcs of a batch. The step knows nothing of vertices.
  static graph_step of(const changes& made);

  // An absent arc has the weight 0.
  [[nodiscard]] VESPID_HOST_DEVICE double weight_before(std::size_t i) const {
    return kinds[i] == change_kind::inserted ? 0 : logged_weight(2 * i * values_per_arc);
  }
  [[nodiscard]] VESPID_HOST_DEVICE double weight_after(std::size_t i) const {
    return kinds[i] == change_kind::erased ? 0 : logged_weight(2 * i * values_per_arc + 1);
  }
  [[nodiscard]] VESPID_HOST_DEVICE double logged_weight(std::size_t place) const {
    if (weights == weight_type::none) return 1;
    if (weights == weight_type::float64) return same_bits<double>(values[place]);
    return same_bits<float>(static_cast<std::uint32_t>(values[place]));
  }
};

class follower {
 public:
  explicit follower(const graph& g) : graph_(&g) { catch_up(); }
  follower(const follower&) = delete;
  follower& operator=(const follower&) = delete;
  virtual ~follower() = default;

  // The next four run with the graph's device current. If an update throws, recompute() is the next
  // to be called.

  /// Repairs the result. Returns false, at any point, to have it recomputed instead.
  virtual bool repair(const graph_step& step) = 0;
  /// Computes the result afresh. It must not rely on anything that repair() may have left half
  /// done.
  virtual void recompute() = 0;
  /// Ends an update, and finds what has changed since the last one that succeeded.
  virtual void publish() = 0;
  /// Writes the parts of the result that take a pass over all vertices. It must not read the graph,
  /// which may have moved on.
  virtual void complete_result() {}

  void update(const changes& made, stream work);
  /// Throws error if the last update failed.
  void require_result() const;
  /// The same, and completes the result. Several threads may call it at once.
  void require_whole_result();
  /// Returns ask(), which runs with the graph's device current, if there is a result.
  template <class Ask>
  auto read(Ask ask) const {
    require_result();
    const uninterruptible ask_may_fill_caches;
    return dispatch(graph_->device(), nullptr, [&](auto /*on*/) { return ask(); });
  }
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
  fork_aware_mutex completing_;
  bool is_whole_ = false;
};

template <class Result, class Answer>
class result_follower : public follower {
 public:
  using follower::follower;

  Result result;
  changed_answers<Answer> changed;
};

}  // namespace vespid::detail
