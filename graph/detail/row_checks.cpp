#include <vespid/graph/detail/row_checks.hpp>

#include <vespid/parallel/detail/backend.hpp>

namespace vespid::detail {

template <>
std::size_t run_find_bad_code(this_backend /*on*/, const batch_view& batch, std::size_t column,
                              std::uint32_t greatest) {
  const auto* const codes = static_cast<const std::uint32_t*>(batch.columns[column]);
  return reduce(
      batch.count, batch.count,
      [=] VESPID_DEVICE(std::size_t i) {
        return batch.inserts(i) && codes[i] > greatest ? i : batch.count;
      },
      minimum{});
}

template <>
std::uint64_t run_count_loops(this_backend /*on*/, const batch_view& batch) {
  return reduce(batch.count, std::uint64_t{0},
                [sources = batch.sources, targets = batch.targets]
                VESPID_DEVICE(std::size_t i) { return std::uint64_t{sources[i] == targets[i]}; });
}

template <>
arc_key run_mark_arcs(this_backend /*on*/, const graph_ref& graph, arc_marks& marks,
                      const batch_view& rows, bool both_ways) {
  if (marks.offsets.empty()) {
    marks.offsets = prefix_sums<std::uint64_t>(graph.id_bound(), [=] VESPID_DEVICE(std::size_t v) {
      return graph.degree(static_cast<vertex_id>(v));
    });
    marks.words = make_zeros<std::uint32_t>(divide_up(graph.num_arcs(), 32U));
  }
  const auto mark_row = [=, offsets = marks.offsets.data(), words = marks.words.data()]
      VESPID_DEVICE(std::size_t i) {
        const double weight = graph.weights() == weight_type::float32
                                  ? static_cast<float>(rows.weight(i))
                                  : rows.weight(i);
        const auto mark = [&](vertex_id source, vertex_id target) {
          const slot_id slot = graph.find(source, target);
          if (slot == no_slot) return no_key;  // The row is a loop that was dropped.
          const std::uint64_t arc = offsets[source] + (slot - graph.first_slot(source));
          const std::uint32_t bit = 1U << arc % 32;
          const bool was_marked = (atomic_or(words[arc / 32], bit) & bit) != 0;
          return was_marked || graph.weight(slot) != weight ? key_of(source, target) : no_key;
        };
        const vertex_id u = rows.sources[i];
        const vertex_id v = rows.targets[i];
        return minimum{}(mark(u, v), both_ways && u != v ? mark(v, u) : no_key);
      };
  return reduce(rows.count, no_key, mark_row, minimum{});
}

}  // namespace vespid::detail
