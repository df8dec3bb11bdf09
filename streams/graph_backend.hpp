// The graph that a replay or a command works on. Its edges are in this process, unless another
// backend keeps them elsewhere, as vespid-mpi's does on its ranks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <vespid/algorithms/bfs.hpp>
#include <vespid/algorithms/components.hpp>
#include <vespid/algorithms/pagerank.hpp>
#include <vespid/algorithms/shortest_paths.hpp>
#include <vespid/datasets/graph_data.hpp>
#include <vespid/graph/events/event_graph.hpp>
#include <vespid/streams/facts.hpp>
#include <vespid/streams/update_reader.hpp>

namespace vespid {

/// What every backend knows of its graph without asking its edges.
struct graph_state {
  vertex_id vertices = 0;
  vertex_id id_bound = 0;
  std::uint64_t edges = 0;
  std::uint64_t loops = 0;
  bool directed = false;
  weight_type weights = weight_type::none;
  device where = device::cpu();
  std::size_t memory_bytes = 0;
  std::optional<std::uint32_t> ranks;  ///< Nothing if the edges are in this process.
};

/// Of the rows that a file lists.
struct file_survey {
  std::size_t isolated = 0;
  std::optional<std::pair<exact_time, exact_time>> times;  ///< The first and the last.
};

class graph_backend {
 public:
  graph_backend() = default;
  graph_backend(const graph_backend&) = delete;
  graph_backend& operator=(const graph_backend&) = delete;
  virtual ~graph_backend() = default;

  /// The result may have only some of the rows. It is what the next three take.
  virtual graph_data read(const std::filesystem::path& file, const read_options& options);
  virtual std::uint64_t count_rows(const graph_data& data) { return data.edges.sources.size(); }
  virtual file_survey survey(const graph_data& data);
  virtual void build(const graph_data& data, const graph_options& options);

  /// Builds the graph, without the data's times unless `keeps_times`. If a weighted pair repeats
  /// and the data has no rule, it is given the one that suits `weights`. Returns a notice if rows
  /// were merged.
  message build_merging(graph_data& data, const graph_options& options, weight_meaning weights,
                        bool keeps_times = false);

  /// Whether build() keeps the edges in this process.
  [[nodiscard]] virtual bool builds_here() const { return true; }
  /// Gives up the graph that was built.
  graph release() { return std::exchange(graph_, std::nullopt).value(); }
  /// In place of build(): the graph is these events' graph of pairs, which their owner changes.
  void stand_on(std::shared_ptr<const event_graph> events) { events_ = std::move(events); }

  // All that follow need the graph to have been built.

  /// Throws invalid_input unless the edges are in this process.
  [[nodiscard]] const graph& local() const;
  [[nodiscard]] bool is_local() const { return graph_ || events_; }
  [[nodiscard]] virtual graph_state state() const;
  [[nodiscard]] virtual bool has_vertex(vertex_id v) const { return local().has_vertex(v); }
  /// `vertices`, `edges`, `directed` and `device`, and `ranks` if it has any.
  [[nodiscard]] facts describe() const;

  virtual changes apply(const update_batch& batch) { return batch.apply_to(graph_.value()); }
  virtual void erase_vertices(std::span<const vertex_id> vertices) {
    graph_.value().erase_vertices(vertices);
  }
  virtual graph_data copy_out(vertex_labels labels) {
    return export_graph(local(), std::move(labels));
  }
  virtual void validate() { events_ ? events_->validate() : local().validate(); }

  virtual device_array<std::uint32_t> degrees() { return local().degrees(); }
  virtual bfs_result bfs(vertex_id source, const bfs_options& options) {
    return vespid::bfs(local(), source, options);
  }
  virtual shortest_paths_result shortest_paths(vertex_id source,
                                               const shortest_paths_options& options) {
    return vespid::shortest_paths(local(), source, options);
  }
  virtual components_result components() { return connected_components(local()); }
  virtual pagerank_result pagerank(const pagerank_options& options) {
    return vespid::pagerank(local(), options);
  }

 private:
  std::optional<graph> graph_;
  std::shared_ptr<const event_graph> events_;
};

}  // namespace vespid
