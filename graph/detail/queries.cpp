#include <vespid/graph/detail/queries.hpp>

#include <limits>

#include <vespid/graph/detail/for_each_arc.hpp>
#include <vespid/parallel/detail/backend.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {
namespace {

/// The old (`side` 0) or the new (1) values of the listed changes. A change of the kind `absent`
/// has no edge on that side.
edge_values logged_values(const change_log& log, const device_array<std::uint32_t>& listed,
                          std::uint32_t side, change_kind absent) {
  const std::size_t count = listed.size();
  const std::size_t stride = std::size_t{2} * log.layout.count;
  const std::uint32_t* const at = listed.data();
  edge_values values;
  for (std::uint32_t c = 0; c < log.layout.count; ++c) {
    const std::uint64_t* const bits = log.values.data() + 2 * c + side;
    const std::uint32_t width = log.layout.widths[c];
    if (c == 0 && log.layout.weights != weight_type::none) {
      values.weights =
          tabulate<double>(count, [=, kinds = log.kinds.data()] VESPID_DEVICE(std::size_t i) {
            if (kinds[at[i]] == absent) return std::numeric_limits<double>::quiet_NaN();
            const std::uint64_t own = bits[at[i] * stride];
            return width == 4 ? same_bits<float>(static_cast<std::uint32_t>(own))
                              : same_bits<double>(own);
          });
    } else {
      void* const out = values.columns.emplace_back(this_device(), count, width).bytes.data();
      for_each(count, [=]
               VESPID_DEVICE(std::size_t i) { write_bits(out, width, i, bits[at[i] * stride]); });
    }
  }
  return values;
}

}  // namespace
}  // namespace VESPID_BACKEND

template <>
device_array<std::uint64_t> run_export(this_backend /*on*/, const graph_ref& graph,
                                       const arc_outputs& outputs) {
  auto offsets = prefix_sums<std::uint64_t>(graph.id_bound(), [=] VESPID_DEVICE(std::size_t v) {
    return graph.degree(static_cast<vertex_id>(v));
  });
  for_each_arc(graph, [out = outputs, offset = offsets.data()] VESPID_DEVICE(arc a) {
    const std::uint64_t place = offset[a.source] + a.index;
    if (out.sources != nullptr) out.sources[place] = a.source;
    if (out.targets != nullptr) out.targets[place] = a.target;
    if (out.values != nullptr) {
      write_bits(out.values, out.width, place, read_bits(out.column, out.width, a.slot));
    }
  });
  return offsets;
}

template <>
device_array<std::uint32_t> run_degrees(this_backend /*on*/, const graph_ref& graph) {
  return tabulate<std::uint32_t>(graph.id_bound(), [=] VESPID_DEVICE(std::size_t v) {
    return graph.degree(static_cast<vertex_id>(v));
  });
}

template <>
bool run_has_vertex(this_backend /*on*/, const graph_ref& graph, vertex_id v) {
  return evaluate<bool>([=] VESPID_DEVICE() { return graph.contains(v); });
}

template <>
device_array<std::uint8_t> run_has_edges(this_backend /*on*/, const graph_ref& graph,
                                         std::span<const vertex_id> sources,
                                         std::span<const vertex_id> targets) {
  return tabulate<std::uint8_t>(
      sources.size(),
      [graph, source = sources.data(), target = targets.data()] VESPID_DEVICE(std::size_t i) {
        return static_cast<std::uint8_t>(graph.find(source[i], target[i]) != no_slot);
      });
}

template <>
edge_pairs run_list_changes(this_backend /*on*/, const change_log& log, change_kind kind) {
  const arc_key* const keys = log.keys.data();
  const auto listed = select<arc_key>(
      log.count,
      [=, kinds = log.kinds.data(), directed = log.directed] VESPID_DEVICE(std::size_t i) {
        return kinds[i] == kind && (directed || source_of(keys[i]) <= target_of(keys[i]));
      },
      [=] VESPID_DEVICE(std::size_t i) { return keys[i]; });
  const arc_key* const key = listed.data();
  return {tabulate<vertex_id>(listed.size(),
                              [=] VESPID_DEVICE(std::size_t i) { return source_of(key[i]); }),
          tabulate<vertex_id>(listed.size(),
                              [=] VESPID_DEVICE(std::size_t i) { return target_of(key[i]); })};
}

template <>
change_table run_tabulate_changes(this_backend /*on*/, const change_log& log) {
  const arc_key* const keys = log.keys.data();
  const change_kind* const kinds = log.kinds.data();
  const auto listed = select<std::uint32_t>(
      log.count,
      [=, directed = log.directed]
      VESPID_DEVICE(std::size_t i) { return directed || source_of(keys[i]) <= target_of(keys[i]); },
      [] VESPID_DEVICE(std::size_t i) { return static_cast<std::uint32_t>(i); });
  const std::size_t count = listed.size();
  const std::uint32_t* const at = listed.data();
  change_table table{
      tabulate<vertex_id>(count,
                          [=] VESPID_DEVICE(std::size_t i) { return source_of(keys[at[i]]); }),
      tabulate<vertex_id>(count,
                          [=] VESPID_DEVICE(std::size_t i) { return target_of(keys[at[i]]); }),
      tabulate<change_kind>(count, [=] VESPID_DEVICE(std::size_t i) { return kinds[at[i]]; })};
  table.before = logged_values(log, listed, 0, change_kind::inserted);
  table.after = logged_values(log, listed, 1, change_kind::erased);
  return table;
}

}  // namespace vespid::detail
