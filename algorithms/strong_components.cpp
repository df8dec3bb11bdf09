// Strong components by splitting, on the frontier engine. The vertices start as one part, and each
// has a priority. A pass gives each vertex the least priority that reaches it inside its part, and
// that priority names its new part; no component is ever divided. Passes go forwards and backwards
// in turn. A vertex that keeps its part through a backward pass reaches the part's pivot, the
// vertex of least priority, and is reached by the pivot, so its part is its component. Scrambled
// priorities keep the passes few. On long chains the engine gives up, and the host runs Tarjan's
// method.
#include <vespid/algorithms/strong_components.hpp>

#include <vespid/algorithms/arc_lists.hpp>
#include <vespid/algorithms/detail/serial/host_copy.hpp>
#include <vespid/algorithms/detail/serial/patience.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {
namespace {

constexpr std::uint32_t scrambler = 0x9E3779B1U;
constexpr std::uint32_t unscrambler = 0x0E8B2F51U;
static_assert(scrambler * unscrambler == 1);

/// A bijection: scrambling with `unscrambler` undoes scrambling with `scrambler`. It leaves
/// no_vertex alone, so no label is no_label.
VESPID_DEVICE std::uint32_t scramble(std::uint32_t value, std::uint32_t factor) {
  value = ~value * factor;
  return ~((value ^ value >> 16) * factor);
}

/// A label is a part in its upper half and a priority in its lower.
struct part_rule {
  using label_type = std::uint64_t;
  static constexpr bool all_arcs_alike = false;

  label_type* labels;

  [[nodiscard]] VESPID_DEVICE static label_type extend(label_type label, slot_id /*arc*/) {
    return label;
  }
  [[nodiscard]] VESPID_DEVICE bool lower(vertex_id v, label_type label) const {
    const label_type own = atomic_load(labels[v]);
    return own >> 32 == label >> 32 && label < own && label < atomic_min(labels[v], label);
  }
  [[nodiscard]] VESPID_DEVICE static label_type horizon(label_type /*level*/,
                                                        std::uint32_t /*delta*/) {
    return no_label<label_type>;
  }
};

VESPID_DEVICE bool kept_its_part(std::uint64_t label) {
  return label >> 32 == static_cast<std::uint32_t>(label);
}

/// Runs one pass. Vertices that are `done` keep their labels, since no other vertices share their
/// parts. Returns false if patience has run out.
bool split_parts(const graph_ref& graph, std::uint64_t* labels, const std::uint8_t* done,
                 patience& limit) {
  limit =
      run_patiently(graph, part_rule{labels}, limit,
                    [=] VESPID_DEVICE(traversal<part_rule> & walk, patience & own) {
                      own.spread(walk, walk.graph.id_bound(), [&](std::size_t i) {
                        const auto v = static_cast<vertex_id>(i);
                        return labelled<std::uint64_t>{done[v] != 0 ? no_vertex : v,
                                                       labels[v] << 32 | scramble(v, scrambler)};
                      });
                    });
  return !limit.ran_out();
}

/// For each id, a number below id_bound() that only its component has.
device_array<vertex_id> number_components(const graph_ref& forward, const graph_ref& backward) {
  const vertex_id count = forward.id_bound();
  auto labels = make_zeros<std::uint64_t>(count);
  auto flags = make_zeros<std::uint8_t>(count);
  patience limit(forward);
  for (vertex_id left = count; left > 0;) {
    if (!split_parts(forward, labels.data(), flags.data(), limit) ||
        !split_parts(backward, labels.data(), flags.data(), limit)) {
      const host_copy copy(forward);
      return copy.by_id(serial::strong_components(copy.lists()));
    }
    left = reduce(count, vertex_id{0},
                  [label = labels.data(), done = flags.data()] VESPID_DEVICE(std::size_t v) {
                    done[v] = kept_its_part(label[v]) ? 1 : 0;
                    return vertex_id{done[v] == 0};
                  });
  }
  return tabulate<vertex_id>(count, [label = labels.data()] VESPID_DEVICE(std::size_t v) {
    return scramble(static_cast<std::uint32_t>(label[v]), unscrambler);
  });
}

components_result name_by_smallest(const graph_ref& graph, const vertex_id* number) {
  auto least = make_filled(graph.id_bound(), no_vertex);
  vertex_id* const smallest = least.data();
  for_each(graph.id_bound(), [=] VESPID_DEVICE(std::size_t v) {
    lower_to(smallest[number[v]], static_cast<vertex_id>(v));
  });
  components_result result{.label = make_array<vertex_id>(graph.id_bound())};
  result.count = reduce(
      graph.id_bound(), vertex_id{0}, [=, out = result.label.data()] VESPID_DEVICE(std::size_t v) {
        out[v] = graph.contains(static_cast<vertex_id>(v)) ? smallest[number[v]] : no_vertex;
        return vertex_id{out[v] == v};
      });
  return result;
}

}  // namespace
}  // namespace VESPID_BACKEND

components_result run_strong_components(this_backend on, const graph& g) {
  if (!g.directed()) return run_components(on, g);
  const arc_lists backward(g, arc_direction::in, false);
  return name_by_smallest(g.ref(), number_components(g.ref(), backward.ref()).data());
}

}  // namespace vespid::detail
