// Measures on Leiden's first level, so that the two agree on what a graph's weights are.
#include <vespid/algorithms/modularity.hpp>

#include <cmath>

#include <vespid/algorithms/detail/bad_input.hpp>
#include <vespid/algorithms/detail/leiden/bad_input.hpp>
#include <vespid/algorithms/detail/leiden/first_level.hpp>
#include <vespid/algorithms/detail/reduce_lists.hpp>
#include <vespid/graph/detail/staged_batch.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {
namespace {

void check_labels(const graph_ref& graph, const vertex_id* label) {
  const auto label_in_use = [=] VESPID_DEVICE(std::size_t v) {
    return graph.contains(static_cast<vertex_id>(v)) ? label[v] : 0;
  };
  const vertex_id greatest = reduce(graph.id_bound(), vertex_id{0}, label_in_use, maximum{});
  require(greatest < graph.id_bound(), "a label", greatest, "below id_bound()");
}

}  // namespace
}  // namespace VESPID_BACKEND

double run_modularity(this_backend /*on*/, const graph& g, std::span<const vertex_id> labels,
                      const modularity_options& options) {
  using clustering::mass;
  check_options({.resolution = options.resolution});
  require_entries("the labels", labels.size(), g.id_bound(), "id");
  if (g.id_bound() == 0) return 0;
  staging copies(g.device());
  const vertex_id* const label = copies.bring(labels).data();
  check_labels(g.ref(), label);

  const clustering::level first =
      clustering::first_level(g.ref(), clustering::choose_scale(g.ref(), options.use_weights));
  const clustering::level_ref nodes = first.ref();
  auto volumes = make_zeros<mass>(g.id_bound());
  mass* const volume = volumes.data();
  const mass cut = sum_lists<mass, mass>(
      list_set(nodes.lists),
      [=] VESPID_DEVICE(std::size_t, arc a) {
        return label[a.source] == label[a.target] ? 0 : nodes.weight(a.slot);
      },
      [=] VESPID_DEVICE(std::size_t v, mass leaving) {
        if (nodes.volume[v] > 0) atomic_add(volume[label[v]], nodes.volume[v]);
        return leaving;
      });
  const mass total = reduce(g.id_bound(), mass{0}, read_from<mass>{volume});
  if (total == 0) return 0;
  const auto whole = static_cast<double>(total);
  const double by_chance = reduce(g.id_bound(), 0.0, [=] VESPID_DEVICE(std::size_t c) {
    const double share = static_cast<double>(volume[c]) / whole;
    return share * share;
  });
  return static_cast<double>(total - cut) / whole - options.resolution * by_chance;
}

}  // namespace vespid::detail
