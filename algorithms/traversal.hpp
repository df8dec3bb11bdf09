// The traversal that BFS and shortest paths run on, for searches of your own. It spreads labels
// from some sources until none can be lowered, in one kernel. A rule says how:
//
//   label_type, labels       an unsigned number of 32 or 64 bits for each id, in device memory
//   extend(label, slot)      the label, no lower, that an arc offers its target
//   lower(vertex, label)     takes an offer atomically; true if the vertex now has that label
//   horizon(level, delta)    a label above `level`; vertices at or past it wait for a later round
//   all_arcs_alike           true if every arc adds 1 to a 32-bit label. Where the frontier is
//                            wide, unreached vertices then look for it, and `slot` is no_slot.
//   takes_minimum            optional: says that lower() is no more than an atomic minimum
//
// least_label_rule has all of these but extend(). operators.hpp says where the code runs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <vespid/algorithms/arc_lists.hpp>
#include <vespid/algorithms/detail/checks.hpp>
#include <vespid/algorithms/detail/operator_scope.hpp>
#include <vespid/algorithms/detail/serial/patience.hpp>
#include <vespid/graph/detail/staged_batch.hpp>
#include <vespid/parallel/detail/report_slot.hpp>

namespace vespid {
namespace detail {
inline namespace VESPID_BACKEND {

struct traversal_end {
  std::uint32_t has_bad_source;
  std::uint32_t gave_up;
};

/// vespid::traverse from sources on the device. Returns false if it ran out of patience.
template <class Rule>
bool traverse_patiently(const graph_ref& graph, const Rule& rule,
                        std::span<const vertex_id> sources, vertex_id until,
                        const patience& limit) {
  using seed = labelled<typename Rule::label_type>;
  report_slot<traversal_end> report;
  traversal_end* const end = report.place();
  *end = {};
  const auto drive = [until, limit, end, source = sources.data(), count = sources.size()]
      VESPID_DEVICE(traversal<Rule> & walk) {
        const auto seed_at = [&](std::size_t i) {
          const bool exists = walk.graph.contains(source[i]);
          if (!exists) atomic_store(end->has_bad_source, 1);
          return seed{exists ? source[i] : no_vertex, 0};
        };
        const bool is_complete = patience(limit).spread(walk, count, seed_at, until);
        if (!is_complete && walk.all.group_index() == 0) atomic_store(end->gave_up, 1);
      };
  run_traversal(graph, rule, drive);
  const auto [has_bad_source, gave_up] = report.receive();
  if (has_bad_source != 0) check_vertices(graph, sources, "the source");
  return gave_up == 0;
}

}  // namespace VESPID_BACKEND
}  // namespace detail

inline namespace VESPID_BACKEND {

/// A vertex keeps the least label that it is offered.
template <class Label>
struct least_label_rule {
  using label_type = Label;
  static constexpr bool all_arcs_alike = false;
  static constexpr bool takes_minimum = true;

  Label* labels;

  [[nodiscard]] VESPID_DEVICE bool lower(vertex_id v, Label label) const {
    return label < atomic_min(labels[v], label);
  }
  [[nodiscard]] VESPID_DEVICE static Label horizon(Label level, std::uint32_t delta) {
    return level + detail::minimum{}(Label{delta}, detail::no_label<Label> - level);
  }
};

/// A label for each id of `g`, with all bits set, which stands for an unreached vertex.
template <class Label>
device_array<Label> unreached_labels(const graph& g) {
  const detail::operator_scope scope(g.device(), {});
  auto labels = detail::make_array<Label>(g.id_bound());
  detail::fill_bytes(labels.data(), labels.size(), 0xFF);
  return labels;
}

/// Gives the sources the label 0, and spreads it. With `until`, it stops once that vertex has its
/// final label; greater labels may then be too high. Throws invalid_input if a source is not a
/// vertex. `until` must be below id_bound().
template <class Rule>
void traverse(const arc_lists& lists, const Rule& rule, std::span<const vertex_id> sources,
              vertex_id until = no_vertex, stream work = {}) {
  const detail::operator_scope scope(lists.device(), work);
  detail::staging copies(lists.device());
  detail::traverse_patiently(lists.ref(), rule, copies.bring(sources), until, {});
}

}  // namespace VESPID_BACKEND
}  // namespace vespid
