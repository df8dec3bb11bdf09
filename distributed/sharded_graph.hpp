// A graph whose vertices are spread over MPI ranks, each of which keeps the arcs that leave its own
// vertices.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <vespid/distributed/partition.hpp>
#include <vespid/graph/graph.hpp>

namespace vespid {

class communicator;

namespace detail {
class shard;
struct shard_access;
}  // namespace detail

/// The options mean what those of graph_options do. All but `max_memory` must be the same on every
/// rank.
struct sharded_graph_options {
  bool directed = false;
  std::optional<weight_type> weights;
  std::vector<column_spec> columns;
  vertex_id num_vertices = 0;
  std::optional<std::size_t> max_memory;  ///< The limit for this rank's shard.
};

/// A sharded graph follows the rules of vespid::graph. A collective call must be made by all ranks,
/// in the same order. If a call fails on one rank it throws the same error on all ranks, and the
/// graph is as it was.
///
/// Results and other arrays "by row" have an entry for each vertex that this rank owns.
class sharded_graph {
 public:
  /// Collective. Makes a graph without edges.
  explicit sharded_graph(const communicator& ranks, const sharded_graph_options& options = {});
  /// Collective. Each rank brings any of the edges, and any number of them. Rows that repeat a
  /// pair are treated as graph's constructor treats them.
  sharded_graph(const communicator& ranks, const edge_batch& edges,
                const sharded_graph_options& options = {}, stream work = {});

  sharded_graph(sharded_graph&&) noexcept;
  sharded_graph& operator=(sharded_graph&&) noexcept;
  ~sharded_graph();

  /// Collective. Each rank brings any updates, or none: the batch is rank 0's, then rank 1's, and
  /// so on. The ranks that bring updates must agree on `duplicates`, and on which values they give.
  ///
  /// The counts of the result are the whole graph's. The result lists the edges whose source this
  /// rank owns.
  changes apply(const edge_batch& batch, stream work = {});
  changes insert_edges(std::span<const vertex_id> sources, std::span<const vertex_id> targets,
                       weight_span weights = {}, stream work = {});
  changes erase_edges(std::span<const vertex_id> sources, std::span<const vertex_id> targets,
                      stream work = {});

  /// Collective, with the same count on all ranks. Returns the first new id.
  vertex_id add_vertices(vertex_id count);
  /// Collective. Each rank brings any vertices. The call reads every arc.
  changes erase_vertices(std::span<const vertex_id> vertices, stream work = {});
  /// Collective, with the same texts on all ranks.
  void add_categories(std::string_view name, std::span<const std::string> texts);
  /// Collective. Compacts every rank's shard.
  void compact();
  /// Collective. Checks each shard, and that they agree. Throws error on a fault.
  void validate() const;

  /// Collective. Rank `root` gets the values of all ranks by id, and the others get none.
  template <class T>
  [[nodiscard]] std::vector<T> gather(const device_array<T>& by_row, std::uint32_t root = 0) const {
    std::vector<T> by_id;
    gather_bytes(by_row.data(), by_row.size(), sizeof(T), root, [&] {
      by_id.resize(id_bound());
      return by_id.data();
    });
    return by_id;
  }

  // The whole graph, as every rank knows it.
  [[nodiscard]] bool directed() const noexcept;
  [[nodiscard]] weight_type weights() const noexcept;
  [[nodiscard]] const std::vector<column_spec>& columns() const noexcept;
  [[nodiscard]] vertex_id id_bound() const noexcept;
  [[nodiscard]] vertex_id num_vertices() const noexcept;
  [[nodiscard]] std::uint64_t num_edges() const noexcept;
  [[nodiscard]] std::uint64_t num_arcs() const noexcept;
  [[nodiscard]] std::uint64_t num_loops() const noexcept;
  [[nodiscard]] bool has_vertex(vertex_id v) const noexcept;
  [[nodiscard]] vertex_partition partition() const noexcept;

  // This rank's shard.
  [[nodiscard]] vespid::device device() const noexcept;
  [[nodiscard]] vertex_id num_rows() const noexcept;
  [[nodiscard]] vertex_id vertex_at(vertex_id row) const noexcept;
  [[nodiscard]] memory_usage memory() const noexcept;
  /// The degree of each of this rank's rows.
  [[nodiscard]] device_array<std::uint32_t> degrees() const;
  /// The arcs that leave this rank's vertices, in order of source and then target.
  [[nodiscard]] coo_arrays own_arcs() const;
  /// This rank's arcs, for kernels of your own. The graph_ref takes rows where a graph's takes
  /// vertices, its targets are ids, and it knows nothing of erased vertices.
  [[nodiscard]] graph_ref own_lists() const noexcept;

 private:
  friend struct detail::shard_access;

  void gather_bytes(const void* by_row, std::size_t rows, std::size_t width, std::uint32_t root,
                    const std::function<void*()>& make_room) const;

  std::unique_ptr<detail::shard> shard_;
};

}  // namespace vespid
