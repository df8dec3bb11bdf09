// A graph is one row_store, or two if it keeps its in-edges. This file takes them through each
// change together, so that all of them change or none does. docs/architecture.md has the picture.
#include <algorithm>
#include <array>
#include <memory>
#include <numeric>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <vespid/graph/detail/batch/bad_update.hpp>
#include <vespid/graph/detail/batch/counter_pair.hpp>
#include <vespid/graph/detail/batch/store_pass.hpp>
#include <vespid/graph/detail/compact.hpp>
#include <vespid/graph/detail/erased_vertices.hpp>
#include <vespid/graph/detail/graph_engine.hpp>
#include <vespid/graph/detail/shared_stores.hpp>
#include <vespid/graph/detail/snapshot_engine.hpp>
#include <vespid/graph/detail/validate.hpp>
#include <vespid/parallel/detail/report_slot.hpp>

namespace vespid::detail {
namespace {

class engine final : public graph_engine {
 public:
  explicit engine(graph_shape shape) : shape_(std::move(shape)), shared_(empty_stores()) {
    budget().require(0);
  }

  [[nodiscard]] const graph_shape& shape() const noexcept override { return shape_; }
  [[nodiscard]] const graph_counts& counts() const noexcept override { return counts_; }

  [[nodiscard]] graph_view view() const noexcept override {
    return {.out = stores().front().view(),
            .in = stores().back().view(),
            .erased = erased_.view(),
            .arcs = counts_.arcs,
            .id_bound = counts_.id_bound,
            .weights = shape_.weights,
            .directed = shape_.directed,
            .has_in_edges = !shape_.directed || shape_.in_edges};
  }

  [[nodiscard]] memory_usage memory() const noexcept override {
    const value_layout& layout = stores().front().layout();
    const std::size_t arc_bytes =
        std::accumulate(layout.widths, layout.widths + layout.count, sizeof(vertex_id));
    memory_usage usage{.used = stores().size() *
                               (counts_.id_bound * sizeof(row_record) + counts_.arcs * arc_bytes),
                       .held = shared_->held_bytes()};
    if (const auto unweighted = unweighted_.lock()) usage.held += unweighted->held_bytes();
    for (const store_pass& pass : passes_) usage.scratch += pass.scratch_bytes();
    return usage;
  }

  [[nodiscard]] bool is_snapshot() const noexcept override { return false; }

  [[nodiscard]] std::unique_ptr<graph_engine> snapshot() const override {
    return std::make_unique<snapshot_engine>(
        *this, shared_->freeze(counts_.id_bound, erased_, [this] { return budget(); }));
  }

  void validate() const override {
    const auto guard = shared_->lock();
    for (std::size_t i = 0; i < stores().size(); ++i) {
      validate_blocks(stores()[i], counts_.id_bound, shared_->history(i));
      validate_lists(lists(i), shape_, counts_);
    }
  }

  changes apply(const batch_view& batch) override {
    if (batch.count == 0) return {};
    const bool brings_weights =
        batch.given_weights != weight_type::none && shape_.weights == weight_type::none;
    return brings_weights ? apply_first_weights(batch) : apply_to_stores(batch);
  }

  std::shared_ptr<change_log> apply_if_agreed(const batch_view& batch, vertex_id id_bound,
                                              const std::function<void()>& agree) override {
    const auto guard = shared_->lock();
    batch_status status{};
    const auto has_changes = [&] { return status.stores[0].total.changes() > 0; };
    shrink_if_refused([&] {
      cover_rows(id_bound);
      if (batch.count > 0) {
        begin(batch, id_bound);
        status = attempt_until_it_fits(batch, extent::plan);
      }
      try {
        agree();
      } catch (...) {
        if (has_changes()) give_up_plan();
        throw;
      }
    });
    counts_.id_bound = std::max(counts_.id_bound, id_bound);
    if (!has_changes()) return nullptr;
    apply_plans();
    return record(batch, status);
  }

  void cover_vertices(vertex_id bound) override {
    shrink_if_refused([&] { cover_rows(bound); });
    counts_.id_bound = std::max(counts_.id_bound, bound);
  }

  changes erase_vertices(std::span<const vertex_id> vertices) override {
    if (vertices.empty()) return {};
    vertex_set erased = with_vertices(erased_, vertices, counts_.id_bound);
    const std::size_t count = gather_edges(lists(0), erased.view(), nullptr, nullptr);
    if (count > max_batch_size) {
      throw invalid_input("those vertices have " + std::to_string(count) +
                          " edges, and one call erases at most " + std::to_string(max_batch_size));
    }
    auto sources = make_array<vertex_id>(count);
    auto targets = make_array<vertex_id>(count);
    gather_edges(lists(0), erased.view(), sources.data(), targets.data());
    changes result = apply({.count = count,
                            .sources = sources.data(),
                            .targets = targets.data(),
                            .only_kind = update_kind::erase});
    erased_ = std::move(erased);
    counts_.erased_vertices = count_members(erased_);
    return result;
  }

  void compact() override {
    release_scratch();
    const auto guard = shared_->lock();
    repack();
    runtime_of(shape_.where).release_cache();
  }

  void release_scratch() noexcept override { passes_ = {}; }

 private:
  enum class extent : bool { plan, whole };

  [[nodiscard]] std::shared_ptr<shared_stores> empty_stores() const {
    return std::make_shared<shared_stores>(shape_.values(), shape_.in_edges ? 2 : 1);
  }

  [[nodiscard]] std::vector<row_store>& stores() const { return shared_->stores; }

  /// The graph whose out-edges are store `index`.
  [[nodiscard]] graph_ref lists(std::size_t index) const {
    return index == 0 ? graph_ref(view()) : graph_ref(view()).reversed();
  }

  [[nodiscard]] memory_budget budget() const { return {shape_.max_memory, memory().held}; }

  [[nodiscard]] std::size_t row_capacity() const {
    return std::min(stores().front().row_capacity(), stores().back().row_capacity());
  }

  void cover_rows(vertex_id bound) {
    for (row_store& store : stores()) store.cover_rows(bound, budget());
  }

  template <class Grow>
  void shrink_if_refused(Grow grow) {
    const std::array before = {stores().front().size(), stores().back().size()};
    try {
      grow();
    } catch (const error&) {
      for (std::size_t i = 0; i < stores().size(); ++i) stores()[i].shrink_to(before[i]);
      runtime_of(shape_.where).finish();
      throw;
    }
  }

  /// A snapshot would keep the old copy, so while one lives a new one could only add to it.
  void repack() {
    if (shared_->has_snapshots()) return;
    wear_ = {};
    for (std::size_t i = 0; i < stores().size(); ++i) {
      row_store copy = compact_copy(stores()[i], lists(i));
      if (copy.held_bytes() <= stores()[i].held_bytes()) stores()[i] = std::move(copy);
    }
  }

  void repack_if_worn(std::uint64_t erased_arcs) {
    ++wear_.batches;
    wear_.erased_arcs += erased_arcs;
    if (!wear_.pays_for_copy(counts_.arcs, counts_.id_bound)) return;
    try {
      if (budget().left() >= memory().held / stores().size()) repack();
    } catch (const out_of_memory&) {
      return;  // The batch stands, and the lists can stay where they are.
    }
  }

  /// A graph without edges has nothing to copy, so it can start again with a column of weights.
  changes apply_first_weights(const batch_view& batch) {
    if (counts_.arcs > 0) {
      throw invalid_input(
          "the batch has weights, but the graph's edges have none; set graph_options::weights");
    }
    const std::shared_ptr<shared_stores> unweighted = shared_;
    try {
      shape_.weights = batch.given_weights;
      shared_ = empty_stores();
      cover_vertices(counts_.id_bound);
      changes made = apply_to_stores(batch);
      unweighted_ = unweighted;
      return made;
    } catch (...) {
      shape_.weights = weight_type::none;
      shared_ = unweighted;
      throw;
    }
  }

  changes apply_to_stores(const batch_view& batch) {
    const auto guard = shared_->lock();
    begin(batch, std::nullopt);
    batch_status status{};
    shrink_if_refused([&] { status = attempt_until_it_fits(batch, extent::whole); });
    const auto [arcs, loops] = status.stores[0];
    const auto edges = [&](std::uint64_t arc_count, std::uint64_t loop_count) {
      return shape_.directed ? arc_count : (arc_count + loop_count) / 2;
    };
    return {{edges(arcs.inserted, loops.inserted), edges(arcs.erased, loops.erased),
             edges(arcs.changed, loops.changed)},
            record(batch, status)};
  }

  void begin(const batch_view& batch, std::optional<vertex_id> id_bound) {
    counters_.begin_batch();
    for (std::size_t i = 0; i < stores().size(); ++i) {
      const orientation way = i == 1            ? orientation::backward
                              : shape_.directed ? orientation::forward
                                                : orientation::both;
      passes_[i].begin(batch, way, stores()[i], counts_, id_bound, counters_.get(), i);
    }
  }

  batch_status attempt_until_it_fits(const batch_view& batch, extent reach) {
    std::array<bool, 2> swept{};
    bool is_thrifty = false;
    // A heap without chunks is sure to run short, so it is not worth an attempt.
    batch_status status = stores().front().heap().chunks() > 0 ? attempt(reach) : ask_for_room();
    while (!status.can_commit(row_capacity())) {
      throw_if_faulty(status.faults, batch);
      // If only the lists that shrink want new blocks, the batch can do without any.
      const bool turns_thrifty =
          status.can_plan(row_capacity()) && !std::exchange(is_thrifty, true);
      for (store_pass& pass : passes_) pass.set_thrifty(is_thrifty);
      if (!turns_thrifty || status.stores[0].total.erased == 0) make_room(status, swept);
      fill_bytes(counters_.get()->status.short_of_room, 2, 0);
      fill_bytes(counters_.get()->plans, 2, 0);
      status = attempt(reach);
    }
    return status;
  }

  /// Takes the stores through `steps`. The in-edges plan first and are applied last, so that each
  /// store knows of the other's plan. In the usual case this is the one place where the host waits.
  batch_status run(step_choice steps) {
    const bool has_in_edges = stores().size() > 1;
    for (std::size_t i = 0; i < stores().size(); ++i) {
      passes_[i].aim_at(stores()[i], row_capacity(), shared_->newest(i));
    }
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
  batch_status attempt(extent reach) {
    const batch_status status = run({.plan = true, .apply = reach == extent::whole});
    if (reach == extent::plan && !status.can_commit(row_capacity())) apply_plans();
    return status;
  }

  void apply_plans() {
    for (std::size_t i = 0; i < stores().size(); ++i) passes_[i].run({.apply = true});
  }

  void give_up_plan() {
    fill_bytes(counters_.get()->status.short_of_room, 1, 1);
    apply_plans();
  }

  batch_status ask_for_room() {
    batch_status status = run({});
    for (std::size_t i = 0; i < stores().size(); ++i) {
      status.short_of_room[i] = status.stores[i].total.inserted;
    }
    return status;
  }

  /// The first time that a store runs short it may find room within; after that it must grow.
  void make_room(const batch_status& status, std::array<bool, 2>& swept) {
    cover_rows(status.id_bound);
    for (std::size_t i = 0; i < stores().size(); ++i) {
      if (status.short_of_room[i] == 0) continue;
      passes_[i].aim_at(stores()[i], row_capacity(), shared_->newest(i));
      const std::int64_t words = passes_[i].words_needed(status.stores[i].total.rows);
      if (std::exchange(swept[i], true)) {
        stores()[i].add_room(words, budget());
      } else {
        stores()[i].make_room(words, budget());
      }
    }
  }

  std::shared_ptr<change_log> record(const batch_view& batch, const batch_status& status) {
    const auto [arcs, loops] = status.stores[0];
    counts_.id_bound = std::max(counts_.id_bound, status.id_bound);
    counts_.arcs = counts_.arcs + arcs.inserted - arcs.erased;
    counts_.loops = counts_.loops + loops.inserted - loops.erased;
    if (counts_.erased_vertices > 0) {
      counts_.erased_vertices -= revive_vertices(erased_, batch, &counters_.get()->revived);
    }

    passes_[1].take_log();
    std::shared_ptr<change_log> log = passes_[0].take_log();
    log->count = arcs.changes();
    log->directed = shape_.directed;
    repack_if_worn(arcs.erased);
    return log;
  }

  graph_shape shape_;
  graph_counts counts_;
  std::shared_ptr<shared_stores> shared_;
  std::weak_ptr<shared_stores> unweighted_;  ///< What snapshots keep from before the first weights.
  vertex_set erased_;
  wear wear_;  ///< Since the lists were last laid out.
  counter_pair counters_;
  std::array<store_pass, 2> passes_;
};

}  // namespace

template <>
std::unique_ptr<graph_engine> make_engine(this_backend /*on*/, const graph_shape& shape) {
  return std::make_unique<engine>(shape);
}

}  // namespace vespid::detail
