// A graph that lives on one device and takes batches of updates.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <vespid/graph/changes.hpp>
#include <vespid/graph/column.hpp>
#include <vespid/graph/edge_batch.hpp>
#include <vespid/graph/edge_list.hpp>
#include <vespid/graph/graph_ref.hpp>
#include <vespid/graph/types.hpp>
#include <vespid/graph/vertex_column.hpp>
#include <vespid/parallel/device.hpp>
#include <vespid/parallel/device_array.hpp>

namespace vespid {
namespace detail {
class graph_engine;
struct graph_attachments;
}  // namespace detail

struct graph_options {
  std::optional<bool> directed;  ///< Unset: as the edge list says, else undirected.
  bool in_edges = false;         ///< Whether a directed graph also keeps its arcs by target.
  /// The type of the weights. Unset: as the first edges have them, or float64 if those are summed.
  /// A graph that is told to have no weights ignores any that it is given.
  std::optional<weight_type> weights;
  std::vector<column_spec> columns;
  vertex_id num_vertices = 0;  ///< Vertices below this exist from the start.
  /// The most that memory().held may reach, in bytes. Scratch space does not count.
  std::optional<std::size_t> max_memory;
  vespid::device device = vespid::device::automatic();
};

/// A graph's memory, in bytes.
struct memory_usage {
  std::size_t used = 0;     ///< What the same graph would take with no gaps.
  std::size_t held = 0;     ///< All that the graph holds, with the copies kept for algorithms.
  std::size_t scratch = 0;  ///< Working space, kept so that the next batch need not allocate.
};

using weight_array = std::variant<std::monostate, device_array<float>, device_array<double>>;

/// The arcs of vertex v are those from offsets[v] up to offsets[v + 1].
struct csr_arrays {
  device_array<std::uint64_t> offsets;
  device_array<vertex_id> targets;
  weight_array weights;
};

struct coo_arrays {
  device_array<vertex_id> sources;
  device_array<vertex_id> targets;
  weight_array weights;
};

/// At most one edge joins an ordered pair; loops are allowed. A call that throws leaves the graph
/// as it was. Any number of threads may read a graph, or one may change it. Spans may be in host or
/// device memory.
class graph {
 public:
  explicit graph(const graph_options& options = {});
  /// Builds a graph from a list, as the constructor from an edge_batch does. It is a template so
  /// that braces, as in graph({.directed = true}), never mean a list.
  template <std::same_as<edge_list> List>
  explicit graph(const List& edges, const graph_options& options = {})
      : graph(from_list(edges, options)) {}
  /// Builds a graph from rows. Rows that repeat a pair become one edge, which has the latest of
  /// their values in time_column. If such rows have weights and `duplicates` is unset, the
  /// constructor throws repeated_edge; but an undirected list without times may give every edge
  /// from both ends, with one weight, and in a list with `kinds` the later row replaces.
  explicit graph(const edge_batch& edges, const graph_options& options = {}, stream work = {});

  /// A graph that has been moved from may only be assigned to or destroyed.
  graph(graph&&) noexcept;
  graph& operator=(graph&&) noexcept;
  ~graph();

  /// Has the effect of making the updates one by one, in order. The vertex set grows to cover the
  /// ids of insertions; erasing an absent edge does nothing.
  changes apply(const edge_batch& batch, stream work = {});
  changes insert_edges(std::span<const vertex_id> sources, std::span<const vertex_id> targets,
                       weight_span weights = {}, stream work = {});
  changes erase_edges(std::span<const vertex_id> sources, std::span<const vertex_id> targets,
                      stream work = {});

  /// Adds `count` vertices without edges, and returns the first one's id.
  vertex_id add_vertices(vertex_id count);
  /// Erases the vertices, their values and their edges, of which there may be max_batch_size.
  /// Inserting an edge brings its ends back. In a directed graph without in-edges this reads every
  /// arc.
  changes erase_vertices(std::span<const vertex_id> vertices, stream work = {});

  /// Gives a category column more texts, whose codes follow its last. The column must not have any
  /// of the texts already.
  void add_categories(std::string_view name, std::span<const std::string> texts);

  /// Gives these vertices, and no others, a value in the column that `values` names. `spec` is for
  /// dates and categories, which the values' own type cannot declare.
  void set_vertex_column(std::span<const vertex_id> vertices, const column_span& values,
                         column_spec spec = {});
  void erase_vertex_column(std::string_view name);

  /// Lays the lists out afresh with the least room, and gives the rest back to the device. While
  /// it runs it needs room for the new copy beside the old. Lists stay put while a snapshot lives.
  void compact();

  /// A read-only graph that stays as this one is now. Any threads may read it while this one goes
  /// on changing, and the snapshot may outlive this graph. A snapshot costs 8 bytes a vertex, and
  /// the lists that have changed since. Taking a snapshot counts as reading this graph.
  [[nodiscard]] graph snapshot() const;
  /// On a snapshot, every call that would change the graph throws invalid_input.
  [[nodiscard]] bool is_snapshot() const noexcept;

  [[nodiscard]] vespid::device device() const noexcept;
  [[nodiscard]] bool directed() const noexcept;
  [[nodiscard]] weight_type weights() const noexcept;
  [[nodiscard]] const std::vector<column_spec>& columns() const noexcept;
  /// The number by which a graph_ref knows a column. Throws invalid_input if no column has this
  /// name.
  [[nodiscard]] std::size_t column_index(std::string_view name) const;
  [[nodiscard]] std::span<const std::shared_ptr<const vespid::vertex_column>> vertex_columns()
      const noexcept;
  /// It lasts until it is set again or erased. Throws invalid_input if no column has this name.
  [[nodiscard]] const vespid::vertex_column& vertex_column(std::string_view name) const;

  /// One past the greatest id. Results have this many entries.
  [[nodiscard]] vertex_id id_bound() const noexcept;
  /// The number of vertices, not counting erased ones.
  [[nodiscard]] vertex_id num_vertices() const noexcept;
  [[nodiscard]] std::uint64_t num_edges() const noexcept;
  /// The sum of the degrees: an undirected edge counts twice, unless it is a loop.
  [[nodiscard]] std::uint64_t num_arcs() const noexcept;
  [[nodiscard]] std::uint64_t num_loops() const noexcept;
  [[nodiscard]] memory_usage memory() const noexcept;

  [[nodiscard]] bool has_vertex(vertex_id v) const;
  /// 1 for each pair that is an edge, else 0.
  [[nodiscard]] device_array<std::uint8_t> has_edges(std::span<const vertex_id> sources,
                                                     std::span<const vertex_id> targets,
                                                     stream work = {}) const;
  /// The number of arcs that leave each vertex.
  [[nodiscard]] device_array<std::uint32_t> degrees() const;

  // Exports list every arc, so an undirected edge appears from both ends, in order of source and
  // then target.
  [[nodiscard]] csr_arrays to_csr() const;
  [[nodiscard]] coo_arrays to_coo() const;
  /// One of the graph's own columns, in the order of the exports. T must suit the column, as in a
  /// column_span.
  template <class T>
  [[nodiscard]] device_array<T> column(std::string_view name) const {
    device_array<T> values(device(), num_arcs());
    export_column(name, sizeof(T), column_type_of<T>, values.data());
    return values;
  }

  [[nodiscard]] graph_ref ref() const noexcept;

  /// Checks the lists, and that the allocator accounts for every page. Throws error on a fault.
  void validate() const;

 private:
  friend struct detail::graph_access;

  graph(const graph& original, std::unique_ptr<detail::graph_engine> frozen);
  changes numbered(changes made);
  static graph from_list(const edge_list& edges, graph_options options);
  void export_column(std::string_view name, std::size_t width, column_type type,
                     void* values) const;

  std::unique_ptr<detail::graph_engine> engine_;
  std::unique_ptr<detail::graph_attachments> attachments_;
  detail::graph_version version_;
};

}  // namespace vespid
