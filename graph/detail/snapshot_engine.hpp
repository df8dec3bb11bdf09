// The engine of a snapshot: a graph's description at one moment, over records of its own.
#pragma once

#include <memory>
#include <span>
#include <utility>

#include <vespid/graph/detail/graph_engine.hpp>
#include <vespid/graph/detail/shared_stores.hpp>
#include <vespid/graph/detail/validate.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

class snapshot_engine final : public graph_engine {
 public:
  snapshot_engine(const graph_engine& live, std::shared_ptr<const generation> frozen)
      : shape_(live.shape()),
        counts_(live.counts()),
        view_(live.view()),
        memory_{.used = live.memory().used, .held = frozen->bytes()},
        frozen_(std::move(frozen)) {
    view_.out.records = frozen_->records.front().data();
    view_.in.records = frozen_->records.back().data();
    view_.erased = frozen_->erased.view();
  }

  [[nodiscard]] const graph_shape& shape() const noexcept override { return shape_; }
  [[nodiscard]] const graph_counts& counts() const noexcept override { return counts_; }
  [[nodiscard]] graph_view view() const noexcept override { return view_; }
  [[nodiscard]] memory_usage memory() const noexcept override { return memory_; }
  [[nodiscard]] bool is_snapshot() const noexcept override { return true; }

  [[nodiscard]] std::unique_ptr<graph_engine> snapshot() const override {
    return std::make_unique<snapshot_engine>(*this);
  }

  /// Checks only the lists: the live graph accounts for the pages.
  void validate() const override {
    const graph_ref lists(view_);
    validate_lists(lists, shape_, counts_);
    if (shape_.in_edges) validate_lists(lists.reversed(), shape_, counts_);
  }

  void require_live() const override { refuse(); }
  std::span<column_spec> columns() override { refuse(); }
  void replace_columns(std::vector<column_spec> /*columns*/) override { refuse(); }
  changes apply(const batch_view& /*batch*/) override { refuse(); }
  void build(const batch_view& /*batch*/) override { refuse(); }
  std::shared_ptr<change_log> apply_if_agreed(const batch_view& /*batch*/, vertex_id /*id_bound*/,
                                              const std::function<void()>& /*agree*/) override {
    refuse();
  }
  void cover_vertices(vertex_id /*bound*/) override { refuse(); }
  changes erase_vertices(std::span<const vertex_id> /*vertices*/) override { refuse(); }
  std::uint32_t* erased_bits(vertex_id /*bound*/) override { refuse(); }
  void count_erased(vertex_id /*count*/) override { refuse(); }
  void share_budget(std::function<std::size_t()> /*held_by_all*/) override { refuse(); }
  void compact() override { refuse(); }
  void release_scratch() noexcept override {}

 private:
  [[noreturn]] static void refuse() {
    throw invalid_input("a snapshot is read-only: change the graph that it was taken from");
  }

  graph_shape shape_;
  graph_counts counts_;
  graph_view view_;
  memory_usage memory_;
  std::shared_ptr<const generation> frozen_;
};

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
