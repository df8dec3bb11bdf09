#include <vespid/streams/detail/replay_window.hpp>

#include <algorithm>
#include <utility>

#include <vespid/graph/detail/graph_access.hpp>
#include <vespid/graph/events/detail/store.hpp>

namespace vespid::detail {
namespace {

event_data without_events(const graph_data& start, vertex_id declared) {
  event_data none;
  for (vertex_id v = 0; v < declared; ++v) {
    if (!std::ranges::binary_search(start.erased, v)) none.declared.push_back(v);
  }
  return none;
}

}  // namespace

message replay_window::build(const stream_shape& shape, const replay_options& options,
                             on_duplicate rule, graph_data& start, const graph_options& building,
                             vertex_id declared) {
  // Only a checkpoint needs the window to have the start's edges if the backend has them too.
  const bool takes_edges = backend_.builds_here() || !options.checkpoint.empty();
  graph_data no_edges{
      .edges = {.num_vertices = start.edges.num_vertices, .directed = start.edges.directed}};
  graph_data& base = takes_edges ? start : no_edges;
  graph_options own = building;
  if (!backend_.builds_here()) own.max_memory.reset();

  graph_backend holder;
  message merged;
  if (start.events) {
    holder.build(start, own);
  } else {
    std::erase_if(base.columns, [](const edge_column& c) { return c.spec.name == time_column; });
    base.columns.push_back(stream_window::without_times(shape, base.edges.sources.size()));
    merged = holder.build_merging(base, own, options.weights);
  }
  const event_data none = start.events ? event_data() : without_events(start, declared);
  window_.emplace(shape, options.batches, rule, holder.release(),
                  start.events ? *start.events : none);
  if (backend_.builds_here()) {
    backend_.stand_on(window_->shared_events());
    return merged;
  }
  message merged_there = backend_.build_merging(start, building, options.weights);
  return takes_edges ? merged : merged_there;
}

void replay_window::place(ready_batch& next) {
  if (!std::exchange(next.has_positions, true)) positions_.place(next, events());
}

changes replay_window::apply(update_batch& batch, const ready_batch& cut) {
  const graph& pairs = events().graph();
  const auto vertex_state = [&] {
    return std::pair(pairs.id_bound(), graph_access::vertex_edits(pairs));
  };
  const auto before = vertex_state();
  const changes made = window_.value().apply(batch, cut);
  changed_vertices_ = vertex_state() != before;
  return backend_.builds_here() ? made : mirror(batch, made);
}

changes replay_window::mirror(const update_batch& records, const changes& made) {
  update_batch updates = window_.value().restated(records, made);
  if (!changed_vertices_) return backend_.apply(updates);

  // Only an edge brings a vertex back, so each that returns gets a loop for a moment.
  std::vector<vertex_id> absent = events::access::absent_vertices(events().graph());
  update_batch all{.num_vertices = updates.num_vertices};
  for (vertex_id v = 0; v < backend_.state().id_bound; ++v) {
    if (backend_.has_vertex(v) || std::ranges::binary_search(absent, v)) continue;
    all.sources.insert(all.sources.end(), 2, v);
    all.kinds.insert(all.kinds.end(), {update_kind::insert, update_kind::erase});
  }
  all.targets = all.sources;
  all.weights.assign(all.kinds.size(), 1);
  const auto add = [](auto& to, const auto& more) {
    to.insert(to.end(), more.begin(), more.end());
  };
  add(all.sources, updates.sources);
  add(all.targets, updates.targets);
  add(all.weights, updates.weights);
  add(all.kinds, updates.kinds);
  changes there = backend_.apply(all);
  std::erase_if(absent, [&](vertex_id v) { return !backend_.has_vertex(v); });
  backend_.erase_vertices(absent);
  return there;
}

bool replay_window::was_idle(const changes& made) const {
  if (changed_vertices_) return false;
  if (backend_.builds_here()) return !window_.value().changes_values(made);
  return made.inserted() + made.erased() + made.changed() == 0;
}

}  // namespace vespid::detail
