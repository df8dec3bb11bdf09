// What a replay's window should hold, as a plain list of records, for --verify.
#pragma once

#include <map>
#include <utility>
#include <vector>

#include <vespid/datasets/event_data.hpp>
#include <vespid/streams/graph_backend.hpp>

namespace vespid::app {

class window_model {
 public:
  /// `saved` has the window's events so far. Those of `edges` that no event names have no time.
  window_model(const graph_data& saved, const edge_list& edges);

  /// Takes a batch. Returns the rows that the edges are then to be made of, by the batch's rule.
  edge_list rows_after(const update_batch& batch);
  /// Throws error unless the graph has just the declared vertices and the records' ends.
  void confirm_vertices(const graph_backend& g) const;

 private:
  using edge_ends = std::pair<vertex_id, vertex_id>;
  struct record {
    exact_time time;
    edge_ends ends;
    update_kind kind;
    double weight;
  };

  void add(exact_time time, vertex_id u, vertex_id v, update_kind kind, double weight);

  bool directed_;
  std::vector<vertex_id> declared_;
  std::map<edge_ends, double> without_time_;
  std::vector<record> records_;
};

}  // namespace vespid::app
