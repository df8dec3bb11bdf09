#include <vespid/algorithms/reciprocity.hpp>

#include <utility>

#include <vespid/algorithms/degrees.hpp>
#include <vespid/algorithms/detail/bad_input.hpp>
#include <vespid/algorithms/detail/reduce_lists.hpp>

namespace vespid::detail {

reciprocity_result run_reciprocity(this_backend on, const graph& g) {
  require_directed(g.directed(), "reciprocity");
  const auto ends = run_degrees(on, g, arc_direction::both);
  auto shares = make_array<double>(g.id_bound());
  const auto with_opposite = sum_lists<std::uint32_t, std::uint64_t>(
      list_set(g.ref()),
      [graph = g.ref()] VESPID_DEVICE(std::size_t, arc a) {
        return graph.find(a.target, a.source) != no_slot ? 1U : 0U;
      },
      [degree = ends.data(), share = shares.data()]
      VESPID_DEVICE(std::size_t v, std::uint32_t own) {
        share[v] = own == 0 ? 0 : 2.0 * own / degree[v];
        return std::uint64_t{own};
      });
  const auto mutual = static_cast<double>(with_opposite - g.num_loops());
  return {mutual == 0 ? 0 : mutual / static_cast<double>(g.num_arcs()), std::move(shares)};
}

}  // namespace vespid::detail
