// One rank's part of a sharded graph: a single-device store, and what all ranks know of the whole.
//
// Calls that change a shard are collective. They are made within network::together, with the device
// current.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <vespid/distributed/detail/arc_buffer.hpp>
#include <vespid/distributed/detail/shard_ref.hpp>
#include <vespid/distributed/sharded_graph.hpp>
#include <vespid/graph/detail/graph_engine.hpp>
#include <vespid/graph/detail/row_checks.hpp>

namespace vespid::detail {

/// A bit for each id, on the host and on the device. Every rank has all the bits.
struct erased_set {
  std::vector<std::uint32_t> words;
  device_array<std::uint32_t> device_words;
  vertex_id bound = 0;
  vertex_id count = 0;

  [[nodiscard]] bool contains(vertex_id v) const {
    return vertex_set_view{words.data(), bound}.contains(v);
  }
  [[nodiscard]] vertex_set_view view() const { return {device_words.data(), bound}; }

  /// A copy in which `vertices`, all below `id_bound`, are erased or not.
  [[nodiscard]] erased_set with(std::span<const vertex_id> vertices, bool erased,
                                vertex_id id_bound, device where) const;
};

class shard {
 public:
  shard(std::shared_ptr<network> net, const sharded_graph_options& options);

  [[nodiscard]] network& net() const { return *net_; }
  [[nodiscard]] graph_engine& store() const { return *store_; }
  [[nodiscard]] shard_ref ref() const;
  [[nodiscard]] std::uint64_t loops() const { return loops_; }
  [[nodiscard]] std::uint64_t edges() const { return directed_ ? arcs_ : (arcs_ + loops_) / 2; }
  [[nodiscard]] const erased_set& erased() const { return erased_; }

  /// The id bound also grows to `least_bound`, which is the same on all ranks.
  changes apply(const batch_view& batch, vertex_id least_bound = 0);
  changes erase_vertices(std::span<const vertex_id> vertices);
  void add_categories(std::string_view name, std::span<const std::string> texts);

  /// run_mark_arcs for those arcs of all ranks' `rows` that this rank owns. The key returned holds
  /// ids, not rows.
  arc_key mark_arcs(arc_marks& marks, const batch_view& rows, bool both_ways) const;

 private:
  [[nodiscard]] std::unique_ptr<graph_engine> store_for_first_weights(weight_type weights) const;
  changes record(std::shared_ptr<change_log> log);

  std::shared_ptr<network> net_;
  bool directed_;
  std::unique_ptr<graph_engine> store_;
  vertex_id id_bound_ = 0;
  std::uint64_t arcs_ = 0;
  std::uint64_t loops_ = 0;
  erased_set erased_;
};

struct shard_access {
  static const shard& of(const sharded_graph& g) { return *g.shard_; }
};

}  // namespace vespid::detail
