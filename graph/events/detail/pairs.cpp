#include <vespid/graph/events/detail/pairs.hpp>

#include <cmath>
#include <utility>

#include <vespid/graph/detail/least_by_key.hpp>
#include <vespid/graph/events/detail/fold.hpp>
#include <vespid/parallel/detail/flat_lists.hpp>

namespace vespid::detail::events {
inline namespace VESPID_BACKEND {
namespace {

constexpr std::uint64_t no_list = least_by_key_ref::none;

/// Decides which pairs must be read again, and from which list. A list is packed by key_of: its
/// index, and then its vertex.
struct rereading {
  events_view events;
  present_edges edges;
  touched_events touched;
  moment latest_erasure;
  least_by_key_ref list_of_pair;
  least_by_key_ref reader_of_list;  ///< The first of the touched events that needs the list.

  [[nodiscard]] VESPID_DEVICE bool is_needed(std::size_t i, arc_key pair) const {
    const pair_rule& rule = edges.rule;
    const log_slot slot = touched.slots[i];
    const slot_id edge = edges.live_edge(pair);
    if (i < touched.expired) {
      return edge != no_slot && events.log.kinds[slot] == event_kind::insert &&
             (rule.duplicates != on_duplicate::replace ||
              rule.count_column != pair_rule::no_column);
    }
    const moment when = events.log.times[slot];
    if (edge == no_slot) return when < latest_erasure;
    if (when < edges.time(edge)) return true;
    if (rule.duplicates != on_duplicate::sum) return false;
    if (rule.weights == weight_type::float32) return true;
    // Each batch that adds to a sum may round it. Reading it again in one of 256 such batches keeps
    // the roundings far below the 9,000 that could add up to 1e-12.
    const double weight = events.log.weight(slot);
    const double sum = edges.graph.weight(edge);
    const bool is_exact = weight == std::floor(weight) && sum == std::floor(sum) &&
                          std::fabs(sum) + std::fabs(weight) < 0x1p53;
    return !is_exact && mix(pair ^ mix(events.log.number(events.log.size))) % 256 == 0;
  }

  [[nodiscard]] VESPID_DEVICE arc_key shorter_list(arc_key pair) const {
    const vertex_id u = source_of(pair);
    const vertex_id v = target_of(pair);
    const index_name other = events.by_target();
    return events.indexes[leaving].row(u).degree <= events.indexes[other].row(v).degree
               ? key_of(leaving, u)
               : key_of(other, v);
  }

  /// Each touched event has two turns to read a list: that of its pair's insertions, and that of
  /// its erasures. Returns no_list unless the turn is the first that needs the list.
  [[nodiscard]] VESPID_DEVICE arc_key list_of_turn(std::size_t turn) const {
    const arc_key pair = events.pair_of(touched.slots[turn / 2]);
    arc_key list = list_of_pair.least(pair);
    if (list == no_list) return no_list;
    if (turn % 2 == 1) list = key_of(erasures, source_of(pair));
    return reader_of_list.least(list) == turn / 2 ? list : no_list;
  }

  /// Whether an event that was found in `list` is one that its pair reads there.
  [[nodiscard]] VESPID_DEVICE bool is_wanted(log_slot slot, arc_key list) const {
    const arc_key pair = events.pair_of(slot);
    const arc_key own = list_of_pair.least(pair);
    return source_of(list) == erasures ? own != no_list && target_of(list) == source_of(pair)
                                       : own == list;
  }
};

struct list_to_read {
  arc_key list = no_list;
  std::uint32_t begin = 0;
  std::uint32_t size = 0;
};

/// The old live events of the pairs that must be read again.
device_array<log_slot> read_again(const rereading& plan) {
  for_each(plan.touched.count, [plan] VESPID_DEVICE(std::size_t i) {
    const arc_key pair = plan.events.pair_of(plan.touched.slots[i]);
    if (!plan.is_needed(i, pair)) return;
    const arc_key list = plan.shorter_list(pair);
    plan.list_of_pair.offer(pair, list);
    plan.reader_of_list.offer(list, i);
    if (plan.latest_erasure > 0) plan.reader_of_list.offer(key_of(erasures, source_of(pair)), i);
  });
  const std::size_t stride = plan.latest_erasure > 0 ? 1 : 2;
  const auto lists =
      tabulate<list_to_read>(2 * plan.touched.count / stride, [=] VESPID_DEVICE(std::size_t i) {
        const arc_key list = plan.list_of_turn(i * stride);
        if (list == no_list) return list_to_read{};
        const event_list all =
            plan.events.whole_list(static_cast<index_name>(source_of(list)), target_of(list));
        const std::uint32_t begin = all.count_before(plan.events.cutoff);
        return list_to_read{list, begin, all.size() - begin};
      });
  const list_to_read* const list_at = lists.data();
  const flat_lists entries =
      flatten(lists.size(), [=] VESPID_DEVICE(std::size_t i) { return list_at[i].size; });

  auto slots = make_array<log_slot>(entries.items);
  log_slot* const found = slots.data();
  for_each_item(entries, [=] VESPID_DEVICE(std::size_t item, std::size_t i, std::uint32_t k) {
    const list_to_read own = list_at[i];
    const log_slot slot =
        plan.events.whole_list(static_cast<index_name>(source_of(own.list)), target_of(own.list))
            .slot(own.begin + k);
    found[item] = plan.is_wanted(slot, own.list) ? slot : no_log_slot;
  });
  return select<log_slot>(
      entries.items, [=] VESPID_DEVICE(std::size_t i) { return found[i] != no_log_slot; },
      [=] VESPID_DEVICE(std::size_t i) { return found[i]; });
}

}  // namespace

pair_updates plan_pairs(const store& own, const events_view& events, const pair_rule& rule,
                        touched_events touched, bool is_late) {
  const bool has_erasures = own.latest_erasure >= events.cutoff;
  least_by_key list_of_pair(touched.count);
  least_by_key reader_of_list(has_erasures ? 2 * touched.count : touched.count);
  const present_edges edges{own.pairs.ref(), rule, events.cutoff, list_of_pair.ref()};
  const device_array<log_slot> old =
      read_again({events, edges, touched, has_erasures ? own.latest_erasure : 0, list_of_pair.ref(),
                  reader_of_list.ref()});

  // Within each pair, the expired events come first, then the old ones and then the new.
  auto slots = tabulate<log_slot>(
      touched.count + old.size(),
      [touched, reread = old.size(), old_slot = old.data()] VESPID_DEVICE(std::size_t i) {
        if (i < touched.expired) return touched.slots[i];
        const std::size_t live = i - touched.expired;
        return live < reread ? old_slot[live] : touched.slots[i - reread];
      });
  if (!old.empty() && (is_late || has_erasures)) sort_by_time_and_number(events.log, slots);
  return fold_pairs(events, edges, own.pairs, std::move(slots));
}

pair_updates pairs_of(const store& own, device_array<log_slot> slots) {
  least_by_key no_pairs(0);
  // No edge is live at `never`, so none of the present values is folded in.
  const present_edges none{own.pairs.ref(), own.rule, never, no_pairs.ref()};
  return fold_pairs(own.view(), none, own.pairs, std::move(slots));
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail::events
