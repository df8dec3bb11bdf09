// The graph of vespid-mpi. Rank 0 runs a command as `vespid` would, and the others serve it.
//
// Each call is made on all ranks. Rank 0 announces it, the others then make it without arguments,
// and it begins by handing them rank 0's. Results are gathered on rank 0's host.
#pragma once

#include <optional>

#include <vespid/distributed/communicator.hpp>
#include <vespid/distributed/sharded_graph.hpp>

#include "../support/command.hpp"

namespace vespid::app {

class sharded_backend final : public graph_backend {
 public:
  explicit sharded_backend(const communicator& ranks);

  /// For all ranks but 0: makes the calls that it announces, and returns the status it ends with.
  int serve();
  /// For rank 0.
  void dismiss(int status);

  /// Called once, before the command.
  void open(const arguments& given);

  graph_data read(const std::filesystem::path& file, const read_options& options) override;
  std::uint64_t count_rows(const graph_data& /*data*/) override { return rows_read_; }
  file_survey survey(const graph_data& /*data*/) override { return survey_; }
  void build(const graph_data& start, const graph_options& options) override;
  [[nodiscard]] bool builds_here() const override { return false; }

  [[nodiscard]] graph_state state() const override;
  [[nodiscard]] bool has_vertex(vertex_id v) const override { return shards_->has_vertex(v); }

  changes apply(const update_batch& batch) override;
  void erase_vertices(std::span<const vertex_id> vertices) override;
  graph_data copy_out(vertex_labels labels) override;
  void validate() override;

  device_array<std::uint32_t> degrees() override;
  bfs_result bfs(vertex_id source, const bfs_options& options) override;
  shortest_paths_result shortest_paths(vertex_id source,
                                       const shortest_paths_options& options) override;
  components_result components() override;
  pagerank_result pagerank(const pagerank_options& options) override;

 private:
  enum class call : std::uint8_t;

  /// Returns work(), made together by all ranks.
  template <class Work>
  auto announced(call which, Work work);
  void join(call which);

  template <class T>
  [[nodiscard]] device_array<T> gathered(const device_array<T>& by_row) const;
  [[nodiscard]] std::vector<double> scattered(std::span<const double> by_id) const;
  [[nodiscard]] edge_list own_edges() const;
  void count_memory();

  communicator ranks_;
  detail::network& net_;
  bool needs_whole_list_ = false;
  std::optional<std::size_t> max_memory_;

  graph_data share_;  ///< On the other ranks, from read() until build().
  std::uint64_t rows_read_ = 0;
  file_survey survey_;

  std::unique_ptr<sharded_graph> shards_;
  std::size_t memory_bytes_ = 0;
};

}  // namespace vespid::app
