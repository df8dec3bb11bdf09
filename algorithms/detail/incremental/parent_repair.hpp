// Chooses a search's parents again, near the labels and the arcs that changed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <vespid/algorithms/detail/incremental/follower.hpp>
#include <vespid/algorithms/detail/incremental/labelling.hpp>
#include <vespid/algorithms/detail/reduce_lists.hpp>
#include <vespid/parallel/detail/flat_lists.hpp>
#include <vespid/parallel/detail/sort.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// The vertices of `moved`, their out-neighbours, and the targets of the step's arcs; each once.
inline device_array<vertex_id> may_need_parents(const graph_ref& graph, const graph_step& step,
                                                std::span<const vertex_id> moved) {
  const vertex_id* const vertex = moved.data();
  const flat_lists lists = flatten(
      moved.size(), [=] VESPID_DEVICE(std::size_t i) { return graph.degree(vertex[i]) + 1ULL; });
  auto all = make_array<std::uint64_t>(lists.items + step.arcs);
  for_each_item(lists, [=, out = all.data()]
                VESPID_DEVICE(std::size_t item, std::size_t i, std::uint32_t index) {
                  out[item] = index == 0 ? vertex[i] : graph.neighbors(vertex[i])[index - 1];
                });
  for_each(step.arcs, [step, out = all.data() + lists.items]
           VESPID_DEVICE(std::size_t i) { out[i] = target_of(step.keys[i]); });
  sort_array(all, bit_width(graph.id_bound()));
  const std::uint64_t* const sorted = all.data();
  return select<vertex_id>(
      all.size(), [=] VESPID_DEVICE(std::size_t i) { return i == 0 || sorted[i] != sorted[i - 1]; },
      [=] VESPID_DEVICE(std::size_t i) { return static_cast<vertex_id>(sorted[i]); });
}

/// Returns false if a vertex has come to lie only behind arcs that add nothing, since only a fresh
/// choice can order such vertices.
template <class Rule>
bool repair_parents(const labelling<Rule>& paths, const graph_step& step,
                    std::span<const vertex_id> moved, vertex_id* parent) {
  const device_array<vertex_id> open = may_need_parents(paths.graph, step, moved);
  if (open.empty()) return true;
  const auto orphans = reduce_lists<std::size_t>(
      list_set(paths.graph.reversed(), open), no_vertex,
      [paths] VESPID_DEVICE(std::size_t, arc a) {
        const bool supports =
            paths.supports(paths.backward, paths.label(a.target), a.slot, paths.label(a.source));
        return supports ? a.target : no_vertex;
      },
      minimum{},
      [=, vertex = open.data()] VESPID_DEVICE(std::size_t row, vertex_id least) -> std::size_t {
        const vertex_id v = vertex[row];
        parent[v] = paths.is_source(v, paths.label(v)) ? v : least;
        return parent[v] == no_vertex && paths.label(v) != Rule::no_path ? 1 : 0;
      });
  return orphans == 0;
}

/// Whether any vertex has the label of its parent.
template <class Answer>
bool has_level_parents(const device_array<Answer>& labels, const device_array<vertex_id>& parents) {
  return detail::reduce(parents.size(), std::size_t{0},
                        [label = labels.data(), parent = parents.data()]
                        VESPID_DEVICE(std::size_t v) -> std::size_t {
                          const vertex_id above = parent[v];
                          return above != no_vertex && above != v && label[above] == label[v];
                        }) > 0;
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
