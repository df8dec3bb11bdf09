// What an event graph should do, written the slow and obvious way on a list of events.
#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include <vespid/graph/events/event_graph.hpp>

namespace vespid::test {

struct event {
  vertex_id source = 0;
  vertex_id target = 0;
  std::int64_t time = 0;
  double weight = 1;
  std::uint32_t tag = 0;
  update_kind kind = update_kind::insert;
  event_id number = 0;

  bool operator==(const event&) const = default;
};

/// Options for a graph with weights and the one column "tag".
event_options tagged_events(bool directed, std::optional<time_length> window = {},
                            std::optional<on_duplicate> rule = {});
appended append(event_graph& g, const std::vector<event>& events);
std::vector<event> events_of(const event_table& table);

struct event_recipe {
  std::size_t count = 300;
  vertex_id vertices = 30;
  unsigned lateness = 0;  ///< How far a time may lie behind the clock, which ticks every 10 events.
  bool erases = false;
  unsigned seed = 0;
};

/// Vertex 0 is a hub and (0, 1) a hot pair. Times tie, and there are loops.
std::vector<event> random_events(const event_recipe& recipe);

class event_model {
 public:
  struct values {
    double weight = 0;
    std::uint32_t tag = 0;
    std::uint32_t count = 0;
    std::int64_t time = 0;
    bool operator==(const values&) const = default;
  };
  using edge_map = std::map<std::pair<vertex_id, vertex_id>, values>;

  explicit event_model(const event_options& options);

  /// Returns how many of the events came too old.
  std::uint64_t append(std::vector<event> events);
  void erase_vertex(vertex_id v);

  /// In order of time, and then of number.
  [[nodiscard]] const std::vector<event>& live() const { return live_; }
  [[nodiscard]] edge_map edges_of(const std::vector<event>& events) const;
  /// Adds a test failure unless `g` holds just what these events come to.
  void expect_graph(const graph& g, const std::vector<event>& events) const;
  /// Adds a test failure unless `g` is valid and holds exactly this.
  void expect_equal(const event_graph& g) const;

  std::set<vertex_id> declared;

 private:
  bool directed_;
  on_duplicate rule_;
  std::optional<std::int64_t> window_;
  std::int64_t now_ = std::numeric_limits<std::int32_t>::min();
  event_id next_ = 0;
  std::vector<event> live_;
};

event_model::edge_map edges_of(const graph& g);

}  // namespace vespid::test
