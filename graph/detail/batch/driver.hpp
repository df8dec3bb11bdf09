// The host's side of a batch: launches its steps for all of a graph's stores, and makes room and
// tries again for as long as a plan runs short of memory.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <vespid/graph/detail/batch/bad_update.hpp>
#include <vespid/graph/detail/batch/counter_pair.hpp>
#include <vespid/graph/detail/batch/store_pass.hpp>
#include <vespid/graph/detail/shared_stores.hpp>
#include <vespid/parallel/detail/report_slot.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

class batch_driver {
 public:
  /// The last step that an attempt runs. A batch that stops after its plan waits for apply_plans()
  /// or give_up_plan().
  enum class stop_after : bool { plan, merge };

  /// `shared` must stay locked until the batch is over.
  void begin(const batch_view& batch, shared_stores& shared, bool directed,
             const graph_counts& counts, std::optional<vertex_id> id_bound) {
    shared_ = &shared;
    counters_.begin_batch();
    for (std::size_t i = 0; i < stores().size(); ++i) {
      passes_[i].begin(batch, orientation_of(i, directed), stores()[i], counts, id_bound,
                       counters_.get(), i);
    }
  }

  batch_status attempt_until_it_fits(const batch_view& batch, stop_after last_step,
                                     const budget_source& budget) {
    std::array<bool, 2> swept{};
    bool skip_shrinking = false;
    // A heap without chunks is sure to run short, so it is not worth an attempt.
    batch_status status =
        stores().front().heap().chunks() > 0 ? attempt(last_step) : ask_for_room();
    while (!status.can_commit(shared_->row_capacity())) {
      throw_if_faulty(status.faults, batch);
      // If only the lists that shrink want new blocks, the batch can do without any new block.
      const bool starts_skipping =
          status.can_plan(shared_->row_capacity()) && !std::exchange(skip_shrinking, true);
      for (store_pass& pass : passes_) pass.set_skip_shrinking(skip_shrinking);
      if (!starts_skipping || status.stores[0].total.erased == 0) make_room(status, swept, budget);
      fill_bytes(counters_.get()->status.short_of_room, 2, 0);
      fill_bytes(counters_.get()->plans, 2, 0);
      status = attempt(last_step);
    }
    return status;
  }

  void apply_plans() {
    for (std::size_t i = 0; i < stores().size(); ++i) passes_[i].run({.apply = true});
  }

  void give_up_plan() {
    fill_bytes(counters_.get()->status.short_of_room, 1, 1);
    apply_plans();
  }

  /// Hands over the log of the changes to the out-edges.
  std::shared_ptr<change_log> take_log() {
    passes_[1].take_log();
    return passes_[0].take_log();
  }

  [[nodiscard]] batch_counters* counters() { return counters_.get(); }
  [[nodiscard]] std::size_t scratch_bytes() const {
    return passes_[0].scratch_bytes() + passes_[1].scratch_bytes();
  }
  void release_scratch() noexcept { passes_ = {}; }

 private:
  [[nodiscard]] std::vector<row_store>& stores() const { return shared_->stores; }

  void bind_store(std::size_t i) {
    passes_[i].bind_to(stores()[i], shared_->row_capacity(), shared_->newest(i));
  }

  /// Takes the stores through `steps`. The in-edges plan first and are applied last, so that each
  /// store knows of the other's plan. In the usual case this is the one place where the host waits.
  batch_status run(step_choice steps) {
    const bool has_in_edges = stores().size() > 1;
    for (std::size_t i = 0; i < stores().size(); ++i) bind_store(i);
    report_slot<batch_status> report;
    steps.report = report.place();
    steps.to_clear = counters_.other();
    if (has_in_edges) passes_[1].run({.plan = steps.plan});
    passes_[0].run(steps);
    if (has_in_edges && steps.apply) passes_[1].run({.apply = true});
    counters_.note_other_cleared();
    return report.receive();
  }

  /// A plan that fits keeps its blocks, and one that does not frees them.
  batch_status attempt(stop_after last_step) {
    const batch_status status = run({.plan = true, .apply = last_step == stop_after::merge});
    if (last_step == stop_after::plan && !status.can_commit(shared_->row_capacity())) apply_plans();
    return status;
  }

  batch_status ask_for_room() {
    batch_status status = run({});
    for (std::size_t i = 0; i < stores().size(); ++i) {
      status.short_of_room[i] = status.stores[i].total.inserted;
    }
    return status;
  }

  /// The first time that a store runs short a sweep may find room within its heap; after that it
  /// must grow.
  void make_room(const batch_status& status, std::array<bool, 2>& swept,
                 const budget_source& budget) {
    for (row_store& store : stores()) store.cover_rows(status.id_bound, budget());
    for (std::size_t i = 0; i < stores().size(); ++i) {
      if (status.short_of_room[i] == 0) continue;
      bind_store(i);
      const std::int64_t words = passes_[i].words_needed(status.stores[i].total.rows);
      if (std::exchange(swept[i], true)) {
        stores()[i].add_room(words, budget());
      } else {
        stores()[i].make_room(words, budget());
      }
    }
  }

  shared_stores* shared_ = nullptr;
  counter_pair counters_;
  std::array<store_pass, 2> passes_;
};

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
