// What a graph should do, written the slow and obvious way on a std::map.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include <vespid/graph/graph.hpp>

namespace vespid::test {

/// A batch that owns its arrays. Those that are empty are left out.
struct updates {
  std::vector<vertex_id> sources;
  std::vector<vertex_id> targets;
  std::vector<update_kind> kinds;
  std::vector<double> weights;
  std::vector<std::uint32_t> tags;
  std::vector<std::uint64_t> times;
  on_duplicate duplicates = on_duplicate::replace;
  bool drop_loops = false;

  [[nodiscard]] edge_batch batch() const;
};

class graph_model {
 public:
  struct values {
    double weight = 1;
    std::uint32_t tag = 0;
    std::uint64_t time = 0;
    bool operator==(const values&) const = default;
  };
  using edge = std::pair<vertex_id, vertex_id>;

  struct difference {
    std::vector<edge> inserted;
    std::vector<edge> erased;
    std::vector<edge> changed;
  };

  /// The columns, if there are any, must be a 4-byte "tag" and an 8-byte "time".
  explicit graph_model(graph_options options)
      : options_(std::move(options)), id_bound_(options_.num_vertices) {}

  difference apply(const updates& batch);
  difference erase_vertices(const std::vector<vertex_id>& vertices);
  void add_vertices(vertex_id count) { id_bound_ += count; }

  [[nodiscard]] vertex_id id_bound() const { return id_bound_; }
  /// An undirected edge appears once, with source <= target.
  [[nodiscard]] const std::map<edge, values>& edges() const { return edges_; }

  /// Adds a test failure unless `g` is valid and holds exactly this.
  void expect_equal(const graph& g) const;

 private:
  [[nodiscard]] bool directed() const { return options_.directed.value_or(false); }
  [[nodiscard]] double rounded(double weight) const {
    return options_.weights == weight_type::float32 ? static_cast<float>(weight) : weight;
  }
  void insert(const updates& batch, std::size_t i, edge key);

  graph_options options_;
  vertex_id id_bound_;
  std::set<vertex_id> erased_;
  std::map<edge, values> edges_;
};

void expect_equal(const changes& reported, const graph_model::difference& expected);

}  // namespace vespid::test
