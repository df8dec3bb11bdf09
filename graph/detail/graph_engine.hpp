// The implementation behind a vespid::graph. engine.cpp implements the interface once for each back
// end.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include <vespid/graph/detail/batch_view.hpp>
#include <vespid/graph/graph.hpp>
#include <vespid/parallel/detail/dispatch.hpp>

namespace vespid::detail {

/// A graph's options, with nothing left unset.
struct graph_shape {
  device where = device::cpu();
  bool directed = false;
  bool in_edges = false;  ///< True only for a directed graph.
  weight_type weights = weight_type::none;
  bool weights_chosen = false;  ///< If false, the first edges that bring weights choose their type.
  std::vector<column_spec> columns;
  std::size_t max_memory = 0;
  bool foreign_targets = false;  ///< In a shard, sources are rows but targets are not.

  /// Whether a batch would give the graph its first weights, which are of this type.
  [[nodiscard]] bool gains_weights(weight_type first) const {
    return first != weight_type::none && weights == weight_type::none && !weights_chosen;
  }

  [[nodiscard]] value_layout values() const {
    value_layout layout{.weights = weights};
    if (weights != weight_type::none) {
      layout.widths[layout.count++] = weights == weight_type::float32 ? 4 : 8;
    }
    for (const column_spec& column : columns) {
      if (column.type == column_type::date) layout.dates |= 1U << layout.count;
      layout.widths[layout.count++] = static_cast<std::uint32_t>(column.width);
    }
    return layout;
  }
};

/// Throws invalid_input for bad columns.
graph_shape shape_of(const graph_options& options);

struct graph_counts {
  vertex_id id_bound = 0;
  vertex_id erased_vertices = 0;
  std::uint64_t arcs = 0;
  std::uint64_t loops = 0;
  std::uint64_t vertex_edits = 0;  ///< Rises whenever a vertex is erased or comes back.
};

/// The engine's device must be current during each call, and spans must be in that device's memory.
class graph_engine {
 public:
  virtual ~graph_engine() = default;

  [[nodiscard]] virtual const graph_shape& shape() const noexcept = 0;
  [[nodiscard]] virtual const graph_counts& counts() const noexcept = 0;
  [[nodiscard]] virtual graph_view view() const noexcept = 0;
  [[nodiscard]] virtual memory_usage memory() const noexcept = 0;
  [[nodiscard]] virtual bool is_snapshot() const noexcept = 0;
  [[nodiscard]] virtual std::unique_ptr<graph_engine> snapshot() const = 0;
  virtual void validate() const = 0;
  /// Throws invalid_input if this is a snapshot.
  virtual void require_live() const {}

  /// The columns' specs, for changes that no stored value depends on: categories, and the type of
  /// an untyped column.
  virtual std::span<column_spec> columns() = 0;
  /// Gives a graph without edges other columns, which have been checked.
  virtual void replace_columns(std::vector<column_spec> columns) = 0;
  /// Returns with the device finished.
  virtual changes apply(const batch_view& batch) = 0;
  /// Applies a new graph's first batch, whose weights the shape allows for. If it throws, the graph
  /// must be dropped.
  virtual void build(const batch_view& batch) = 0;
  /// For one of several graphs that change together. Plans the batch, whose insertions' sources are
  /// below `id_bound`, and calls `agree`. If `agree` throws nothing has changed; else nothing can
  /// fail. The call does not give the graph its first weights or column types. Returns null if no
  /// arc changed.
  virtual std::shared_ptr<change_log> apply_if_agreed(const batch_view& batch, vertex_id id_bound,
                                                      const std::function<void()>& agree) = 0;
  /// Makes every id below `bound` exist, unless it has been erased.
  virtual void cover_vertices(vertex_id bound) = 0;
  virtual changes erase_vertices(std::span<const vertex_id> vertices) = 0;
  /// For an owner that decides which vertices exist: a bit for each id below `bound`, set if the
  /// vertex is erased. The call changes nothing. An owner that then flips bits, for isolated
  /// vertices only, says how many are set with count_erased.
  virtual std::uint32_t* erased_bits(vertex_id bound) = 0;
  virtual void count_erased(vertex_id count) = 0;
  /// For one of several stores under one memory limit: held_by_all() is what they hold together.
  virtual void share_budget(std::function<std::size_t()> held_by_all) = 0;
  virtual void compact() = 0;
  virtual void release_scratch() noexcept = 0;
};

template <device_kind Kind>
std::unique_ptr<graph_engine> make_engine(backend<Kind>, const graph_shape& shape);

}  // namespace vespid::detail
