#include <vespid/streams/tracker.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include <vespid/datasets/detail/text/fields.hpp>
#include <vespid/parallel/compose.hpp>
#include <vespid/streams/detail/summaries.hpp>

namespace vespid {

// Each of these is defined in a file of its own.
namespace trackers {
tracker_kind bfs(), sssp(), components(), pagerank(), triangles(), cores(), cluster();
}

std::span<const tracker_kind> tracker_kinds() {
  static const std::vector<tracker_kind> all{
      trackers::bfs(),       trackers::sssp(),  trackers::components(), trackers::pagerank(),
      trackers::triangles(), trackers::cores(), trackers::cluster()};
  return all;
}

const tracker_kind& tracker_named(std::string_view name) {
  std::vector<std::string_view> names;
  for (const tracker_kind& kind : tracker_kinds()) {
    if (kind.name == name) return kind;
    names.push_back(kind.name);
  }
  throw bad_option(compose("{} takes any of {}, not {}", option("track"),
                           fmt::format("{}", fmt::join(names, ", ")), detail::quote(name)));
}

void refuse_unread_lengths(weight_meaning weights) {
  if (weights != weight_meaning::lengths) return;
  throw invalid_input(compose(
      "a column that may be the weights was left unread; {} names it, as in {}, and {} makes every "
      "edge 1",
      option("columns"), option("columns", "src,dst,weight"), option("unweighted", true)));
}

fact top_vertices(const tracked_graph& g, const device_array<double>& scores, std::uint64_t count) {
  // Without the graph at hand, the search cannot pass over erased vertices, and so lists more.
  const graph_state state = g.backend.state();
  const graph* const local = g.backend.is_local() ? &g.backend.local() : nullptr;
  count = std::min<std::uint64_t>(count, state.vertices);
  const std::size_t wanted = count + (local != nullptr ? 0 : state.id_bound - state.vertices);
  auto leaders = detail::sum_up(scores.device(),
                                [&](auto find) { return find.leaders(scores, wanted, local); });
  if (local == nullptr) {
    std::erase_if(leaders, [&](const auto& one) { return !g.backend.has_vertex(one.vertex); });
  }
  return top_vertices(g.labels, leaders, count);
}

fact top_vertices(const vertex_labels& labels, std::span<const scored_vertex> leaders,
                  std::uint64_t count) {
  std::vector<scored_vertex> best(std::min<std::uint64_t>(count, leaders.size()));
  std::ranges::partial_sort_copy(leaders, best, [&](const auto& a, const auto& b) {
    return a.score != b.score ? a.score > b.score : labels.precedes(a.vertex, b.vertex);
  });
  fact_list top;
  for (const auto [v, score] : best) {
    top.push_back({{"vertex", label_value(labels[v], labels)}, {"value", score}});
  }
  return {"top", top};
}

}  // namespace vespid
