// Modularity is measured on Leiden's first level, so that modularity() and leiden() agree on what a
// graph's weights are.
#include <vespid/algorithms/modularity.hpp>

#include <cmath>

#include <vespid/algorithms/detail/checks.hpp>
#include <vespid/algorithms/detail/leiden/bad_input.hpp>
#include <vespid/algorithms/detail/leiden/first_level.hpp>
#include <vespid/algorithms/detail/reduce_lists.hpp>
#include <vespid/graph/detail/staged_batch.hpp>

namespace vespid::detail {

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
  clustering::volume_array volumes{make_zeros<mass>(g.id_bound()),
                                   make_zeros<mass>(first.volumes.in.size())};
  const auto by_label = volumes.ref();
  const mass cut = sum_lists<mass, mass>(
      list_set(nodes.lists),
      [=] VESPID_DEVICE(std::size_t, arc a) {
        return label[a.source] == label[a.target] ? 0 : nodes.weight(a.slot);
      },
      [=] VESPID_DEVICE(std::size_t v, mass leaving) {
        if (const auto own = nodes.volumes[v]; !own.is_zero()) by_label.add(label[v], own);
        return leaving;
      });
  const mass total = reduce(g.id_bound(), mass{0}, read_from<mass>{by_label.out});
  if (total == 0) return 0;
  const auto whole = static_cast<double>(total);
  const double by_chance = reduce(g.id_bound(), 0.0, [=] VESPID_DEVICE(std::size_t c) {
    const clustering::volume own = by_label[c];
    return (static_cast<double>(own.out) / whole) * (static_cast<double>(own.in) / whole);
  });
  return static_cast<double>(total - cut) / whole - options.resolution * by_chance;
}

}  // namespace vespid::detail
