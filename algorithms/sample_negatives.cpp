// A draw is rejected until it is no edge. For a source that has an edge to nearly every candidate,
// the draw counts those that are left and takes one of them.
#include <vespid/algorithms/sample_negatives.hpp>

#include <vespid/algorithms/detail/sampling/random_stream.hpp>
#include <vespid/graph/detail/staged_batch.hpp>
#include <vespid/parallel/detail/backend.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {
namespace {

struct negative_draws {
  graph_ref graph;
  const vertex_id* listed;  ///< If null, the candidates are the ids themselves.
  std::uint32_t candidates;

  /// Candidate i, or no_vertex if it does not suit the source.
  [[nodiscard]] VESPID_DEVICE vertex_id suitable(vertex_id source, std::uint32_t i) const {
    const vertex_id v = listed == nullptr ? i : listed[i];
    const bool exists = listed != nullptr || graph.contains(v);
    return exists && v != source && graph.find(source, v) == no_slot ? v : no_vertex;
  }

  [[nodiscard]] VESPID_DEVICE vertex_id draw(vertex_id source, random_stream random) const {
    constexpr int most_tries = 64;
    for (int tries = 0; tries < most_tries && candidates > 0; ++tries) {
      if (const vertex_id v = suitable(source, random.below(candidates)); v != no_vertex) return v;
    }
    vertex_id chosen = no_vertex;
    for (std::uint32_t i = 0, seen = 0; i < candidates; ++i) {
      const vertex_id v = suitable(source, i);
      if (v != no_vertex && random.below(++seen) == 0) chosen = v;
    }
    return chosen;
  }
};

}  // namespace
}  // namespace VESPID_BACKEND

device_array<vertex_id> run_sample_negatives(this_backend /*on*/, const graph& g,
                                             std::span<const vertex_id> sources,
                                             const negative_options& options) {
  if (options.candidates.size() > no_vertex)
    throw invalid_input("there are 2^32 candidates or more");
  staging copies(g.device());
  const graph_ref graph = g.ref();
  std::span<const vertex_id> listed = copies.bring(options.candidates);
  device_array<vertex_id> present;
  if (listed.empty() && g.num_vertices() < g.id_bound() / 4) {
    listed = present = select<vertex_id>(
        g.id_bound(),
        [=] VESPID_DEVICE(std::size_t v) { return graph.contains(static_cast<vertex_id>(v)); },
        [] VESPID_DEVICE(std::size_t v) { return static_cast<vertex_id>(v); });
  }
  const vertex_id ids = g.num_vertices() == 0 ? 0 : g.id_bound();
  const negative_draws draws{graph, listed.data(),
                             listed.empty() ? ids : static_cast<std::uint32_t>(listed.size())};
  return tabulate<vertex_id>(
      sources.size() * options.count, [draws, source = copies.bring(sources).data(),
                                       count = options.count, random = random_stream(options.seed)]
      VESPID_DEVICE(std::size_t i) { return draws.draw(source[i / count], random.branch(i)); });
}

}  // namespace vespid::detail
