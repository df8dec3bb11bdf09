#include "source.hpp"

#include <fmt/core.h>

#include <vespid/datasets/detail/text/fields.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid::app {
namespace {

// Ties go to the smallest label. Nothing if the graph has no vertices.
std::optional<vertex_id> highest_degree(const graph& g, const vertex_labels& labels) {
  const std::vector<std::uint32_t> degree = home().degrees(g);
  std::optional<vertex_id> best;
  for (vertex_id v = 0; v < degree.size(); ++v) {
    const bool better = !best || degree[v] > degree[*best] ||
                        (degree[v] == degree[*best] && labels.precedes(v, *best));
    if (better && (degree[v] > 0 || g.has_vertex(v))) best = v;
  }
  return best;
}

}  // namespace

void source_choice::require_in(const graph& g, const vertex_labels& labels) {
  choose(g, labels);
  if (label_ && !vertex_) {
    throw invalid_input(
        fmt::format("the source {} is not a vertex; --source takes an id as the file has it",
                    detail::quote(*label_)));
  }
}

void source_choice::look_in(const graph& g, const vertex_labels& labels) {
  if (!vertex_ && (label_ || home().counts(g).edges > 0)) choose(g, labels);
}

void source_choice::notice_if_never_seen(std::string_view search) const {
  if (!label_ || vertex_) return;
  print_notice(fmt::format("{} reached nothing, since the source {} never appeared", search,
                           detail::quote(*label_)));
}

void source_choice::save(replay_notes& notes) const {
  if (label_) notes["source"] = *label_;
}

void source_choice::restore(const replay_notes& notes) {
  if (const auto saved = notes.find("source"); !label_ && saved != notes.end())
    label_ = saved->second;
}

fact source_choice::as_fact(const vertex_labels& labels) const {
  return {"source", label_ ? label_value(*label_, labels) : fact::value_type()};
}

void source_choice::choose(const graph& g, const vertex_labels& labels) {
  vertex_ = label_ ? labels.find(*label_) : highest_degree(g, labels);
  if (vertex_ && !g.has_vertex(*vertex_)) vertex_.reset();
  if (vertex_) label_ = labels[*vertex_];
}

}  // namespace vespid::app
