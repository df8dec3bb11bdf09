#include <vespid/algorithms/detail/incremental/follower.hpp>

#include <fmt/core.h>

#include <vespid/graph/detail/graph_access.hpp>
#include <vespid/parallel/detail/dispatch.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid::detail {

void follower::update(const changes& made, stream work) {
  require_next(made);
  const bool can_repair = !failed_;
  failed_ = true;
  dispatch(graph_->device(), work, [&](auto /*on*/) {
    recomputed_ = !can_repair || !repair(step_of(made));
    if (recomputed_) recompute();
  });
  catch_up();
  failed_ = false;
}

void follower::require_result() const {
  if (failed_) throw error("there is no result, since the last update failed");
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
    throw invalid_input(fmt::format("these are the changes of batch {}, but batch {} comes next",
                                    given.batch, version_.batch + 1));
  }
  if (given.batch != present.batch) {
    throw invalid_input(
        fmt::format("these are the changes of batch {}, but the graph has moved on to batch {}",
                    given.batch, present.batch));
  }
}

graph_step follower::step_of(const changes& made) const {
  graph_step step{
      .edges = {.inserted = made.inserted(), .erased = made.erased(), .changed = made.changed()},
      .old_bound = id_bound_,
      .erased_set_changed = graph_access::vertex_edits(*graph_) != vertex_edits_};
  if (const change_log* const log = graph_access::log(made)) {
    step.keys = log->keys.data();
    step.kinds = log->kinds.data();
    step.arcs = log->count;
  }
  return step;
}

void follower::catch_up() {
  version_ = graph_access::version(*graph_);
  id_bound_ = graph_->id_bound();
  vertex_edits_ = graph_access::vertex_edits(*graph_);
}

}  // namespace vespid::detail
