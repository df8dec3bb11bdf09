#include <vespid/streams/detail/search_tracker.hpp>

#include <vespid/datasets/detail/text/fields.hpp>
#include <vespid/parallel/compose.hpp>

namespace vespid::detail {
namespace {

// Ties go to the smallest label. Nothing if the graph has no vertices.
std::optional<vertex_id> highest_degree(const tracked_graph& g) {
  const std::vector<std::uint32_t> degree = g.backend.degrees().to_host();
  std::optional<vertex_id> best;
  for (vertex_id v = 0; v < degree.size(); ++v) {
    const bool better = !best || degree[v] > degree[*best] ||
                        (degree[v] == degree[*best] && g.labels.precedes(v, *best));
    if (better && (degree[v] > 0 || g.backend.has_vertex(v))) best = v;
  }
  return best;
}

}  // namespace

void search_tracker::prepare(const tracked_graph& g) {
  // Only an incremental search keeps an expired source's position from going to another vertex.
  if (vertex_ && g.labels[*vertex_] != label_) vertex_.reset();
  if (vertex_ || (!label_ && g.keeps_changing && g.backend.state().edges == 0)) return;
  vertex_ = label_ ? g.labels.find(*label_) : highest_degree(g);
  const bool is_present = vertex_ && g.backend.has_vertex(*vertex_);
  // A search that was saved had pinned its source, so that position is not among the free ones.
  if (!is_present && !(was_saved_ && g.can_be_followed())) vertex_.reset();
  if (vertex_) label_ = g.labels[*vertex_];
  has_appeared_ = has_appeared_ || vertex_;
  if (label_ && !vertex_ && !g.keeps_changing) {
    throw invalid_input(compose("the source {} is not a vertex; {} takes an id as the file has it",
                                quote(*label_), option("source")));
  }
}

void search_tracker::note_update(const tracked_graph& g, std::optional<changed_table> changed) {
  if (!changed) {
    cache_.blocks.reset();
  } else if (!changed->vertex.empty()) {
    sum_up(g.backend.state().where, [&](auto find) { find.note_changes(changed->vertex, cache_); });
  }
  // Until its source comes, a search that could be followed has no answers to change.
  changed_ = changed || !g.can_be_followed() ? std::move(changed) : changed_table();
}

void search_tracker::finish() {
  if (!label_ || has_appeared_) return;
  notify(compose("{} reached nothing, since the source {} never appeared", name_, quote(*label_)));
}

void search_tracker::save(replay_notes& notes) const {
  if (label_) notes["source"] = *label_;
  if (vertex_ && changed_) notes["source_is_pinned"];
}

void search_tracker::restore(const replay_notes& notes) {
  const auto saved = notes.find("source");
  if (saved == notes.end()) return;
  if (!label_) label_ = saved->second;
  was_saved_ = label_ == saved->second && notes.contains("source_is_pinned");
}

fact search_tracker::source_fact(const vertex_labels& labels) const {
  return {"source", label_ ? label_value(*label_, labels) : fact::value_type()};
}

}  // namespace vespid::detail
