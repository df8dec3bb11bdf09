// Where the program's graph has its edges: in this process, unless the program is vespid-mpi.
//
// There a command's `graph` has the vertices alone. So the commands that both programs have ask the
// home for whatever depends on edges.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <vespid/algorithms/bfs.hpp>
#include <vespid/algorithms/components.hpp>
#include <vespid/algorithms/pagerank.hpp>
#include <vespid/algorithms/shortest_paths.hpp>
#include <vespid/datasets/detail/streams/graph_keeper.hpp>

#include "command.hpp"

namespace vespid::app {

struct edge_counts {
  std::uint64_t edges = 0;
  std::uint64_t loops = 0;
  std::size_t memory_bytes = 0;
};

/// What `info` says of the edges that a file lists.
struct file_survey {
  std::size_t isolated = 0;
  std::optional<std::pair<exact_time, exact_time>> times;  ///< The first and the last.
};

struct weighted_edge {
  vertex_id source = 0;
  vertex_id target = 0;
  double weight = 0;
};

class graph_home : public detail::graph_keeper {
 public:
  /// Called once, before the command.
  virtual void open(const arguments& /*given*/) {}
  /// Nothing if the edges are here.
  [[nodiscard]] virtual std::optional<std::uint32_t> ranks() const { return std::nullopt; }

  /// The result may have only some of the edges. It is what survey() and build() take.
  virtual graph_data read(const std::string& file, const read_options& options);
  virtual file_survey survey(const graph_data& data);

  [[nodiscard]] virtual device device_of(const graph& g) const { return g.device(); }
  virtual edge_counts counts(const graph& g) {
    return {g.num_edges(), g.num_loops(), g.memory().held};
  }
  std::uint64_t num_edges(const graph& g) final { return counts(g).edges; }
  virtual std::vector<std::uint32_t> degrees(const graph& g) { return g.degrees().to_host(); }
  /// The first whose weight is negative or infinite.
  virtual std::optional<weighted_edge> find_bad_weight(const graph& g);
  virtual void validate(const graph& g) { g.validate(); }

  virtual bfs_result bfs(const graph& g, vertex_id source, const bfs_options& options) {
    return vespid::bfs(g, source, options);
  }
  virtual shortest_paths_result shortest_paths(const graph& g, vertex_id source,
                                               const shortest_paths_options& options) {
    return vespid::shortest_paths(g, source, options);
  }
  virtual components_result components(const graph& g) { return connected_components(g); }
  virtual pagerank_result pagerank(const graph& g, const pagerank_options& options) {
    return vespid::pagerank(g, options);
  }
};

/// The running program's.
graph_home& home();
void set_home(graph_home& chosen);

/// The first and the last of the times, if there are any.
std::optional<std::pair<exact_time, exact_time>> time_range(const edge_column& times);
std::optional<weighted_edge> first_bad_weight(const edge_list& edges);

}  // namespace vespid::app
