#include <vespid/algorithms/detail/incremental/follower.hpp>

#include <fmt/core.h>

#include <vespid/graph/detail/graph_access.hpp>
#include <vespid/parallel/detail/dispatch.hpp>
#include <vespid/parallel/detail/interruption.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid::detail {

graph_step graph_step::of(const changes& made) {
  const change_log* const log = graph_access::log(made);
  if (log == nullptr) return {};
  return {
      .keys = log->keys.data(),
      .kinds = log->kinds.data(),
      .arcs = log->count,
      .edges = {.inserted = made.inserted(), .erased = made.erased(), .changed = made.changed()},
      .values = log->values.data(),
      .values_per_arc = log->layout.count,
      .weights = log->layout.weights};
}

void follower::update(const changes& made, stream work) {
  require_next(made);
  const uninterruptible whole_update;
  const bool can_repair = !failed_;
  failed_ = true;
  is_whole_ = false;
  dispatch(graph_->device(), work, [&](auto /*on*/) {
    recomputed_ = !can_repair || !repair(step_of(made));
    if (recomputed_) recompute();
    publish();
  });
  catch_up();
  failed_ = false;
}

void follower::require_result() const {
  if (failed_) throw error("there is no result, since the last update failed");
}

void follower::require_whole_result() {
  require_result();
  const std::scoped_lock lock(completing_);
  if (!is_whole_) read([this] { complete_result(); });
  is_whole_ = true;
}

void follower::require_next(const changes& made) const {
  const graph_version given = graph_access::version(made);
  const graph_version present = graph_access::version(*graph_);
  if (present.graph != version_.graph) {
    throw invalid_input("the graph that this result follows has been replaced by another");
  }
  if (given.graph != version_.graph) throw invalid_input("these changes are another graph's");
  if (given.batch <= version_.batch) {
    throw invalid_input(fmt::format("the result already includes batch {}", given.batch));
  }
  // After a failure all is computed afresh, so nothing is lost with a batch that is passed over.
  if (given.batch > version_.batch + 1 && !failed_) {
    throw invalid_input(
        fmt::format("these are the changes of batch {}, but batch {} comes next; an object that "
                    "has missed a batch must be made anew",
                    given.batch, version_.batch + 1));
  }
  if (given.batch != present.batch) {
    throw invalid_input(
        fmt::format("these are the changes of batch {}, but the graph has moved on to batch {}",
                    given.batch, present.batch));
  }
}

graph_step follower::step_of(const changes& made) const {
  graph_step step = graph_step::of(made);
  step.old_bound = id_bound_;
  step.erased_set_changed = graph_access::vertex_edits(*graph_) != vertex_edits_;
  return step;
}

void follower::catch_up() {
  version_ = graph_access::version(*graph_);
  id_bound_ = graph_->id_bound();
  vertex_edits_ = graph_access::vertex_edits(*graph_);
}

}  // namespace vespid::detail
