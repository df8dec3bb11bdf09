// A graph is one row_store, or two if it keeps its in-edges. This file takes them through each
// change together, so that all of them change or none does. docs/architecture.md has the picture.
#include <algorithm>
#include <array>
#include <memory>
#include <new>
#include <numeric>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <vespid/graph/detail/batch/driver.hpp>
#include <vespid/graph/detail/columns.hpp>
#include <vespid/graph/detail/compact.hpp>
#include <vespid/graph/detail/erased_vertices.hpp>
#include <vespid/graph/detail/first_batch.hpp>
#include <vespid/graph/detail/graph_engine.hpp>
#include <vespid/graph/detail/shared_stores.hpp>
#include <vespid/graph/detail/snapshot_engine.hpp>
#include <vespid/graph/detail/validate.hpp>
#include <vespid/parallel/detail/cpu/installed_memory.hpp>
#include <vespid/parallel/detail/interruption.hpp>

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
    if (const auto former = former_.lock()) usage.held += former->held_bytes();
    usage.scratch = driver_.scratch_bytes();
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

  std::span<column_spec> columns() override { return shape_.columns; }

  void replace_columns(std::vector<column_spec> columns) override {
    const uninterruptible whole_change;
    graph_shape next = shape_;
    next.columns = std::move(columns);
    start_again(std::move(next), [] {});
  }

  changes apply(const batch_view& batch) override {
    const uninterruptible whole_change;
    if (batch.count == 0) {
      cover_vertices(batch.least_id_bound);
      runtime_of(shape_.where).finish();
      return {};
    }
    const weight_type first = first_weights(batch.given_weights, batch.duplicates);
    changes made =
        shape_.gains_weights(first) ? apply_first_weights(batch, first) : apply_to_stores(batch);
    adopt_types(shape_.columns, batch.column_types);
    return made;
  }

  void build(const batch_view& batch) override {
    if (batch.count == 0) return cover_vertices(batch.least_id_bound);
    for (std::size_t i = 0; i < stores().size(); ++i) {
      counts_ = build_store(stores()[i], batch, orientation_of(i, shape_.directed),
                            [this] { return budget(); });
      stores()[i].release_former_places();
    }
    adopt_types(shape_.columns, batch.column_types);
  }

  std::shared_ptr<change_log> apply_if_agreed(const batch_view& batch, vertex_id id_bound,
                                              const std::function<void()>& agree) override {
    const uninterruptible whole_change;
    const auto guard = shared_->lock();
    batch_status status{};
    const auto has_changes = [&] { return status.stores[0].total.changes() > 0; };
    shrink_if_refused([&] {
      cover_rows(id_bound);
      if (batch.count > 0) status = drive(batch, id_bound, batch_driver::stop_after::plan);
      try {
        agree();
      } catch (...) {
        if (has_changes()) driver_.give_up_plan();
        throw;
      }
    });
    counts_.id_bound = std::max(counts_.id_bound, id_bound);
    if (!has_changes()) return nullptr;
    driver_.apply_plans();
    return record(batch, status);
  }

  void cover_vertices(vertex_id bound) override {
    const uninterruptible whole_change;
    const auto guard = shared_->lock();  // The records may move, and a release reads them.
    shrink_if_refused([&] { cover_rows(bound); });
    counts_.id_bound = std::max(counts_.id_bound, bound);
  }

  changes erase_vertices(std::span<const vertex_id> vertices) override {
    const uninterruptible whole_change;
    if (vertices.empty()) return {};
    vertex_set erased = with_vertices(erased_, vertices, counts_.id_bound);
    const std::size_t count = gather_edges(lists(0), erased.view(), nullptr, nullptr);
    if (count > max_batch_size) {
      throw invalid_input("those vertices have " + std::to_string(count) +
                          " edges, and one call erases at most " + std::to_string(max_batch_size));
    }
    auto sources = make_array<vertex_id>(count);
    auto targets = make_array<vertex_id>(count);
    if (count > 0) gather_edges(lists(0), erased.view(), sources.data(), targets.data());
    changes result = apply({.count = count,
                            .sources = sources.data(),
                            .targets = targets.data(),
                            .only_kind = update_kind::erase,
                            .logs_values = true});
    erased_ = std::move(erased);
    count_erased(count_members(erased_));
    return result;
  }

  std::uint32_t* erased_bits(vertex_id bound) override {
    if (bound > erased_.bound) {
      erased_ = widened(erased_, bound + std::min(bound / 8, no_vertex - bound));
    }
    return erased_.words.data();
  }

  void count_erased(vertex_id count) override {
    counts_.erased_vertices = count;
    ++counts_.vertex_edits;
  }

  void share_budget(std::function<std::size_t()> held_by_all) override {
    held_by_all_ = std::move(held_by_all);
  }

  void compact() override {
    const uninterruptible whole_change;
    release_scratch();
    const auto guard = shared_->lock();
    repack();
    runtime_of(shape_.where).release_cache();
  }

  void release_scratch() noexcept override { driver_.release_scratch(); }

 private:
  [[nodiscard]] std::shared_ptr<shared_stores> empty_stores() const {
    return std::make_shared<shared_stores>(shape_.values(), shape_.in_edges ? 2 : 1);
  }

  [[nodiscard]] std::vector<row_store>& stores() const { return shared_->stores; }

  /// The graph whose out-edges are store `index`.
  [[nodiscard]] graph_ref lists(std::size_t index) const {
    return index == 0 ? graph_ref(view()) : graph_ref(view()).reversed();
  }

  [[nodiscard]] memory_budget budget() const {
    return {shape_.max_memory, held_by_all_ ? held_by_all_() : memory().held};
  }

  void cover_rows(vertex_id bound) {
    for (row_store& store : stores()) store.cover_rows(bound, budget());
  }

  /// Runs `grow`, and undoes the growth if it throws. The scratch space of a refused batch is freed
  /// too, or it would stand in the way of a smaller batch.
  template <class Grow>
  void shrink_if_refused(Grow grow) {
    const std::array before = {stores().front().size(), stores().back().size()};
    try {
      grow();
    } catch (const error&) {
      for (std::size_t i = 0; i < stores().size(); ++i) stores()[i].shrink_to(before[i]);
      runtime_of(shape_.where).finish();
      release_scratch();
      throw;
    }
  }

  /// A snapshot would keep the old copy, so while a snapshot lives a new copy could only add to the
  /// memory.
  void repack() {
    if (shared_->has_snapshots()) return;
    turnover_ = {};
    for (std::size_t i = 0; i < stores().size(); ++i) {
      row_store copy = compact_copy(stores()[i], lists(i));
      runtime_of(shape_.where).finish();
      if (copy.held_bytes() <= stores()[i].held_bytes()) stores()[i] = std::move(copy);
    }
  }

  void repack_if_due(std::uint64_t erased_arcs) {
    ++turnover_.batches;
    turnover_.erased_arcs += erased_arcs;
    if (!turnover_.justifies_copy(counts_.arcs, counts_.id_bound)) return;
    const std::size_t held = memory().held;
    if (budget().left() < held / stores().size()) return;
    if (this_backend::kind == device_kind::cpu && held > installed_memory() / 4) return;
    // If there is no room for the copy, the batch still stands, and the lists can stay where they
    // are.
    try {
      repack();
    } catch (const out_of_memory&) {
      return;
    } catch (const std::bad_alloc&) {
      return;
    }
  }

  /// A graph without edges has nothing to copy, so it can start again with a column of weights.
  changes apply_first_weights(const batch_view& batch, weight_type first) {
    if (counts_.arcs > 0) {
      throw invalid_input(
          "the batch has weights or counts its rows, but the graph's edges have none; set "
          "graph_options::weights");
    }
    graph_shape weighted = shape_;
    weighted.weights = first;
    changes made;
    start_again(std::move(weighted), [&] { made = apply_to_stores(batch); });
    return made;
  }

  /// Gives a graph without edges new stores, and calls `then`. If that throws, the old ones stay.
  template <class Then>
  void start_again(graph_shape shape, Then then) {
    const std::shared_ptr<shared_stores> old = shared_;
    const std::weak_ptr<shared_stores> older = former_;
    std::swap(shape_, shape);
    try {
      shared_ = empty_stores();
      if (const auto guard = old->lock(); old->has_snapshots()) former_ = old;
      cover_vertices(counts_.id_bound);
      then();
    } catch (...) {
      shape_ = std::move(shape);
      shared_ = old;
      former_ = older;
      throw;
    }
  }

  changes apply_to_stores(const batch_view& batch) {
    const auto guard = shared_->lock();
    batch_status status{};
    shrink_if_refused([&] {
      cover_rows(batch.least_id_bound);
      status = drive(batch, std::nullopt, batch_driver::stop_after::merge);
    });
    const auto [arcs, loops] = status.stores[0];
    const auto edges = [&](std::uint64_t arc_count, std::uint64_t loop_count) {
      return shape_.directed ? arc_count : (arc_count + loop_count) / 2;
    };
    return {{edges(arcs.inserted, loops.inserted), edges(arcs.erased, loops.erased),
             edges(arcs.changed, loops.changed)},
            record(batch, status)};
  }

  batch_status drive(const batch_view& batch, std::optional<vertex_id> id_bound,
                     batch_driver::stop_after last_step) {
    driver_.begin(batch, *shared_, shape_.directed, counts_, id_bound);
    return driver_.attempt_until_it_fits(batch, last_step, [this] { return budget(); });
  }

  std::shared_ptr<change_log> record(const batch_view& batch, const batch_status& status) {
    const auto [arcs, loops] = status.stores[0];
    counts_.id_bound = std::max({counts_.id_bound, status.id_bound, batch.least_id_bound});
    counts_.arcs = counts_.arcs + arcs.inserted - arcs.erased;
    counts_.loops = counts_.loops + loops.inserted - loops.erased;
    if (counts_.erased_vertices > 0 && batch.revives_vertices) {
      const vertex_id revived = revive_vertices(erased_, batch, &driver_.counters()->revived);
      if (revived > 0) count_erased(counts_.erased_vertices - revived);
    }

    std::shared_ptr<change_log> log = driver_.take_log();
    log->count = arcs.changes();
    log->directed = shape_.directed;
    if (!shared_->has_snapshots()) {
      for (row_store& store : stores()) store.release_former_places();
    }
    repack_if_due(arcs.erased);
    return log;
  }

  graph_shape shape_;
  graph_counts counts_;
  std::shared_ptr<shared_stores> shared_;
  std::weak_ptr<shared_stores> former_;  ///< What snapshots keep from before start_again.
  vertex_set erased_;
  std::function<std::size_t()> held_by_all_;
  turnover turnover_;  ///< Counted since the lists were last laid out.
  batch_driver driver_;
};

}  // namespace

template <>
std::unique_ptr<graph_engine> make_engine(this_backend /*on*/, const graph_shape& shape) {
  return std::make_unique<engine>(shape);
}

}  // namespace vespid::detail
