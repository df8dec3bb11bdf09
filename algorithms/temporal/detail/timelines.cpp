#include <vespid/algorithms/temporal/detail/timelines.hpp>

#include <vespid/parallel/detail/sort.hpp>

namespace vespid::detail::events::inline VESPID_BACKEND::patterns {
namespace {

void sort_into_lists(ranked_events events, listed_by order, std::size_t ways, vertex_id id_bound,
                     device_array<arc_key>& keys, device_array<event_rank>& ranks) {
  keys = make_array<arc_key>(ways * events.size);
  ranks = make_array<event_rank>(keys.size());
  for_each(keys.size(), [=, key = keys.data(), rank = ranks.data()] VESPID_DEVICE(std::size_t i) {
    rank[i] = static_cast<event_rank>(ways == 2 ? i / 2 : i);
    const ranked_event& event = events[rank[i]];
    const bool is_second = ways == 2 && i % 2 == 1;
    const vertex_id v = is_second != (order == listed_by::target) ? event.target : event.source;
    key[i] = is_second && event.source == event.target ? no_key
             : order == listed_by::pair                ? key_of(v, event.other_end(v))
                                                       : list_of(v);
  });
  sort_arrays(keys, ranks, 32 + bit_width(id_bound));
}

device_array<std::uint32_t> bucket_starts(const timelines_view& lists) {
  return tabulate<std::uint32_t>(lists.last_bucket + 2, [=] VESPID_DEVICE(std::size_t bucket) {
    if (bucket > lists.last_bucket) return lists.size;
    return partition_point(0U, lists.size, [&](std::uint32_t i) {
      return source_of(lists.keys[i]) >> lists.shift < bucket;
    });
  });
}

}  // namespace

device_array<ranked_event> rank_events(const log_view& log, device_array<log_slot> slots) {
  sort_by_time(log, slots);
  return tabulate<ranked_event>(slots.size(),
                                [=, in_order = slots.data()] VESPID_DEVICE(std::size_t i) {
                                  const log_slot slot = in_order[i];
                                  return ranked_event{log.times[slot], log.weight(slot),
                                                      log.sources[slot], log.targets[slot], slot};
                                });
}

timelines::timelines(ranked_events events, listed_by order, bool both_ways, vertex_id id_bound) {
  constexpr std::uint32_t keys_in_bucket = 8;
  sort_into_lists(events, order, both_ways ? 2 : 1, id_bound, keys_, ranks_);
  view_ = {keys_.data(), ranks_.data(), static_cast<std::uint32_t>(keys_.size())};
  while (id_bound >> view_.shift > view_.size / keys_in_bucket + 1) ++view_.shift;
  view_.last_bucket = id_bound >> view_.shift;
  buckets_ = bucket_starts(view_);
  view_.buckets = buckets_.data();
}

}  // namespace vespid::detail::events::inline VESPID_BACKEND::patterns
