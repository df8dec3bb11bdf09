#include <vespid/algorithms/detail/hubs_first.hpp>

#include <utility>

#include <vespid/graph/detail/for_each_arc.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {
namespace {

/// The values of about this many vertices fit in the cache. A hub has at least its share of the
/// arcs among so many.
constexpr std::uint32_t most_hubs = 1 << 17;
/// Renaming costs about one pass over the arcs, and saves a fifth of each later one.
constexpr std::uint32_t least_passes = 8;

struct hub_tally {
  std::uint64_t hubs = 0;
  std::uint64_t arcs = 0;

  VESPID_HOST_DEVICE hub_tally operator+(const hub_tally& other) const {
    return {hubs + other.hubs, arcs + other.arcs};
  }
};

/// Returns no ids unless the hubs have a quarter of the arcs.
device_array<vertex_id> number_hubs_first(const graph_ref& graph) {
  const std::uint64_t least_degree = divide_up(graph.num_arcs(), most_hubs);
  const auto tally = [=] VESPID_DEVICE(std::size_t v) {
    const std::uint32_t degree = graph.degree(static_cast<vertex_id>(v));
    return degree >= least_degree ? hub_tally{1, degree} : hub_tally{};
  };
  const hub_tally all = reduce(graph.id_bound(), hub_tally{}, tally);
  if (all.arcs <= graph.num_arcs() / 4) return {};

  auto ids = make_array<vertex_id>(graph.id_bound());
  scan<hub_tally>(
      ids.size(), tally,
      [all, id = ids.data()] VESPID_DEVICE(std::size_t v, hub_tally before, hub_tally own) {
        id[v] = static_cast<vertex_id>(own.hubs > 0 ? before.hubs : all.hubs + v - before.hubs);
      });
  return ids;
}

/// The new id of each arc's target, by slot.
device_array<vertex_id> renamed_targets(const graph_ref& lists, const vertex_id* id) {
  const auto end_of_list = [=] VESPID_DEVICE(std::size_t i) {
    const auto v = static_cast<vertex_id>(i);
    return lists.first_slot(v) + lists.degree(v);
  };
  const slot_id slots = reduce(lists.id_bound(), slot_id{0}, end_of_list, maximum{});
  auto targets = make_array<vertex_id>(round_up(slots, slots_per_unit));
  for_each_arc(
      lists, [id, target = targets.data()] VESPID_DEVICE(arc a) { target[a.slot] = id[a.target]; });
  return targets;
}

}  // namespace

hubs_first::hubs_first(const graph_ref& graph, const graph_ref& incoming, std::uint32_t passes)
    : view_(view_of(incoming)) {
  // A CPU gains nothing. In a smaller graph, ordinary vertices would pass for hubs.
  if (group::size == 1 || passes < least_passes || graph.id_bound() < 4 * most_hubs) return;
  try {
    device_array<vertex_id> ids = number_hubs_first(graph);
    if (ids.empty()) return;
    targets_ = renamed_targets(incoming, ids.data());
    ids_ = std::move(ids);
  } catch (const out_of_memory&) {
    return;
  }
  view_.out.targets = targets_.data();
  view_.has_in_edges = false;
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
