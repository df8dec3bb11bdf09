#include <vespid/graph/events/detail/indexing.hpp>

#include <string>

#include <vespid/graph/edge_batch.hpp>
#include <vespid/parallel/detail/flat_lists.hpp>
#include <vespid/parallel/detail/sort.hpp>

namespace vespid::detail::events {
inline namespace VESPID_BACKEND {
namespace {

/// What happens to one list. Its old entries from `kept` on are merged with the new ones.
struct list_edit {
  std::uint32_t dropped = 0;  ///< Expired entries that leave the front.
  std::uint32_t kept = 0;
  std::uint32_t moved = 0;      ///< How many old entries there are from `kept` on.
  std::uint32_t first_new = 0;  ///< Among the sorted keys.
  std::uint32_t added = 0;

  /// The old entries that move, the new ones, and an erasure for each place that falls empty.
  [[nodiscard]] VESPID_DEVICE std::uint64_t updates() const {
    return std::uint64_t{moved} + maximum{}(added, dropped);
  }
};

/// A key for each list that an event is in: the list's vertex, and the event's place in `touched`.
device_array<arc_key> sorted_by_list(const events_view& events, index_name index,
                                     touched_events touched, vertex_id id_bound) {
  const std::size_t ends = index == erasures || !events.directed ? 2 : 1;
  const event_kind wanted = index == erasures ? event_kind::erase : event_kind::insert;
  auto keys =
      tabulate<arc_key>(ends * touched.count, [=, log = events.log] VESPID_DEVICE(std::size_t i) {
        const auto place = static_cast<std::uint32_t>(i / ends);
        const log_slot slot = touched.slots[place];
        const bool is_second = i % ends == 1;
        if (log.kinds[slot] != wanted) return no_key;
        if (is_second && log.sources[slot] == log.targets[slot]) return no_key;
        return key_of(is_second || index == entering ? log.targets[slot] : log.sources[slot],
                      place);
      });
  sort_array(keys, 32 + bit_width(id_bound));
  return keys;
}

/// `first` is the first of the sorted keys of its list.
VESPID_DEVICE list_edit edit_of(const events_view& events, index_name index, touched_events touched,
                                const arc_key* keys, std::uint32_t first, std::uint32_t count) {
  const vertex_id v = source_of(keys[first]);
  const event_list old = events.whole_list(index, v);
  const std::uint32_t end = gallop(first, count, [&](auto i) { return source_of(keys[i]) == v; });
  list_edit edit{.kept = old.size()};
  edit.first_new =
      partition_point(first, end, [&](auto i) { return target_of(keys[i]) < touched.expired; });
  edit.added = end - edit.first_new;

  if (edit.first_new > first) {
    // An entry has only 32 bits of its event's number, so it must not long outlive the event's
    // slot.
    const std::uint32_t expired = old.count_before(events.cutoff);
    if (expired >= old.size() - expired || old.time(0) == 0) edit.dropped = edit.kept = expired;
  }
  if (edit.dropped == 0 && edit.added > 0) {
    const log_slot earliest = touched.slots[target_of(keys[edit.first_new])];
    edit.kept = old.count_before(events.log.times[earliest] + 1);
  }
  edit.moved = old.size() - edit.kept;
  return edit;
}

}  // namespace

void require_one_batch(std::uint64_t updates) {
  if (updates <= 2 * max_batch_size) return;
  throw invalid_input("with the events that it moves and lets expire, the batch has " +
                      std::to_string(updates) + " updates, and the most is " +
                      std::to_string(2 * max_batch_size) + "; go on in smaller steps");
}

index_updates plan_index(const events_view& events, index_name index, touched_events touched,
                         vertex_id id_bound) {
  const device_array<arc_key> sorted = sorted_by_list(events, index, touched, id_bound);
  const arc_key* const keys = sorted.data();
  const auto count = static_cast<std::uint32_t>(sorted.size());
  const auto edits = tabulate<list_edit>(count, [=] VESPID_DEVICE(std::size_t i) {
    const bool starts_list =
        keys[i] != no_key && (i == 0 || source_of(keys[i - 1]) != source_of(keys[i]));
    if (!starts_list) return list_edit{};
    return edit_of(events, index, touched, keys, static_cast<std::uint32_t>(i), count);
  });
  const list_edit* const edit_at = edits.data();
  const flat_lists updates =
      flatten(count, [=] VESPID_DEVICE(std::size_t i) { return edit_at[i].updates(); });
  require_one_batch(updates.items);

  index_updates out{make_array<vertex_id>(updates.items), make_array<std::uint32_t>(updates.items),
                    make_array<update_kind>(updates.items),
                    make_array<std::uint32_t>(updates.items)};
  for_each_item(updates, [=, rows = out.rows.data(), places = out.places.data(),
                          kinds = out.kinds.data(), entries = out.entries.data()]
                VESPID_DEVICE(std::size_t item, std::size_t list, std::uint32_t k) {
                  const list_edit edit = edit_at[list];
                  const vertex_id v = source_of(keys[list]);
                  const event_list old = events.whole_list(index, v);
                  const event_list tail = old.part(edit.kept, old.size());
                  const auto new_slot = [&](std::uint32_t i) {
                    return touched.slots[target_of(keys[edit.first_new + i])];
                  };
                  // On a tie in time the old event has the lower number, and comes first.
                  std::uint32_t place = k;
                  std::uint32_t entry = 0;
                  if (k < edit.moved) {
                    entry = tail.entry(k);
                    place += partition_point(0U, edit.added, [&](std::uint32_t i) {
                      return events.log.times[new_slot(i)] < tail.time(k);
                    });
                  } else if (k - edit.moved < edit.added) {
                    const log_slot slot = new_slot(k - edit.moved);
                    entry = static_cast<std::uint32_t>(events.log.number(slot));
                    place = k - edit.moved + tail.count_before(events.log.times[slot] + 1);
                  }
                  rows[item] = v;
                  places[item] = edit.kept - edit.dropped + place;
                  kinds[item] =
                      k < edit.moved + edit.added ? update_kind::insert : update_kind::erase;
                  entries[item] = entry;
                });
  return out;
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail::events
