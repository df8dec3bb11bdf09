// The graph of vespid-mpi. Rank 0 runs a command as `vespid` would, and the others serve it.
//
// Each call is made on all ranks. Rank 0 announces it, the others then make it without arguments,
// and it begins by handing them rank 0's. Results are gathered on rank 0's host.
#pragma once

#include <optional>

#include <vespid/distributed/communicator.hpp>
#include <vespid/distributed/sharded_graph.hpp>

#include "../support/graph_home.hpp"

namespace vespid::app {

class sharded_home final : public graph_home {
 public:
  explicit sharded_home(const communicator& ranks);

  /// For all ranks but 0: makes the calls that it announces, and returns the status it ends with.
  int serve();
  /// For rank 0.
  void dismiss(int status);

  void open(const arguments& given) override;
  [[nodiscard]] std::optional<std::uint32_t> ranks() const override { return ranks_.size(); }

  graph_data read(const std::string& file, const read_options& options) override;
  std::uint64_t edges_listed(const graph_data& /*data*/) override { return edges_listed_; }
  file_survey survey(const graph_data& /*data*/) override { return survey_; }

  graph build(const graph_data& start, const graph_options& options) override;
  changes apply(graph& vertices, const update_batch& batch) override;
  graph_data copy_out(const graph& vertices, vertex_labels labels) override;

  [[nodiscard]] device device_of(const graph& /*g*/) const override { return ranks_.device(); }
  edge_counts counts(const graph& vertices) override;
  std::vector<std::uint32_t> degrees(const graph& vertices) override;
  std::optional<weighted_edge> find_bad_weight(const graph& vertices) override;
  void validate(const graph& vertices) override;

  bfs_result bfs(const graph& vertices, vertex_id source, const bfs_options& options) override;
  shortest_paths_result shortest_paths(const graph& vertices, vertex_id source,
                                       const shortest_paths_options& options) override;
  components_result components(const graph& vertices) override;
  pagerank_result pagerank(const graph& vertices, const pagerank_options& options) override;

 private:
  enum class call : std::uint8_t;

  /// Returns work(), made together by all ranks.
  template <class Work>
  auto announced(call which, Work work);
  void join(call which, graph& nothing);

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
  std::uint64_t edges_listed_ = 0;
  file_survey survey_;

  std::unique_ptr<sharded_graph> shards_;
  std::size_t memory_bytes_ = 0;
};

}  // namespace vespid::app
