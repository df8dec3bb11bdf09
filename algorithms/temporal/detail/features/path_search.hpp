// One group's search for the shortest time-respecting path from a row's target back to its source.
//
// The search runs from both ends, and always extends the one whose lists are shorter. A frontier
// has each vertex that so many events reach, with the earliest arrival or the latest departure. It
// need not know the frontiers before it: were a vertex reached as well by fewer events, a shorter
// path would have been found. No size is known beforehand, so all memory comes from the warp arena.
#pragma once

#include <cstdint>

#include <vespid/algorithms/temporal/detail/features/hubs.hpp>
#include <vespid/memory/warp_arena.hpp>

namespace vespid::detail::events::inline VESPID_BACKEND::patterns {

using search_arena = warp_arena<heap_ref<>, group>;

/// A vertex of a frontier, and the events by which a path can go on from it.
struct waypoint {
  vertex_id vertex;
  interval ranks;
  interval places;
};

/// Every lane holds the same copy.
struct path_frontier {
  static constexpr std::uint64_t vacant = ~std::uint64_t{0};

  bool is_forward = true;
  waypoint* waypoints = nullptr;
  std::uint32_t size = 0;
  std::uint32_t events = 0;  ///< In all the waypoints' lists.
  arc_key longest = 0;       ///< The longest list's size, and its vertex.
  /// A hash table of vertices, each with the best event that reaches it. Null at a path's end.
  std::uint64_t* cells = nullptr;
  std::uint32_t mask = 0;

  /// Turns a rank into a number that is less for a better event, and back.
  [[nodiscard]] VESPID_DEVICE std::uint32_t merit(event_rank rank) const {
    return is_forward ? rank : ~rank;
  }

  /// Returns whether the vertex is new.
  [[nodiscard]] VESPID_DEVICE bool reach(vertex_id v, event_rank rank) const {
    const std::uint64_t entry = key_of(v, merit(rank));
    for (std::uint64_t i = mix(v);; ++i) {
      const std::uint64_t seen = atomic_compare_exchange(cells[i & mask], vacant, entry);
      if (seen == vacant) return true;
      if (source_of(seen) != v) continue;
      if (entry < seen) atomic_min(cells[i & mask], entry);
      return false;
    }
  }

  /// The event that reaches `v`, or no_rank.
  [[nodiscard]] VESPID_DEVICE event_rank via(vertex_id v) const {
    for (std::uint64_t i = mix(v);; ++i) {
      const std::uint64_t seen = atomic_load(cells[i & mask]);
      if (seen == vacant) return no_rank;
      if (source_of(seen) == v) return merit(target_of(seen));
    }
  }
};

enum class search_status : std::uint8_t { done, out_of_room, awaits_sweep };

struct search_result {
  search_status status = search_status::done;
  std::uint32_t events = 0;
};

/// All lanes of the group make each call together.
class path_search {
 public:
  /// With `hubs`, the search is charged for long lists, and may pass over the swept vertices.
  VESPID_DEVICE path_search(group lanes, const search_arena& arena, const history_view& history,
                            const row_scope& row, const hub_costs* hubs = nullptr)
      : lanes_(lanes), arena_(arena), history_(history), row_(row), hubs_(hubs) {}

  /// The fewest events of a path, if those are at most `most`, and else 0.
  [[nodiscard]] VESPID_DEVICE search_result shortest(std::uint32_t most) const {
    path_frontier near = start(true);
    path_frontier far = start(false);
    for (std::uint32_t length = 1;; ++length) {
      if (near.waypoints == nullptr || far.waypoints == nullptr)
        return {search_status::out_of_room};
      if (far.events < near.events) {
        const path_frontier other = near;
        near = far;
        far = other;
      }
      if (near.events == 0) return {};
      const bool has_few_pairs = std::uint64_t{near.size} * far.size <= near.events;
      if (has_few_pairs && link(near, far) != no_rank) return {.events = length};
      if (has_few_pairs && length == most) return {};
      if (!may_read(near)) return {search_status::awaits_sweep};
      if (!has_few_pairs && leads_into(near, far)) return {.events = length};
      if (length == most) return {};
      near = extended(near);
    }
  }

  /// Writes the slots of a shortest path, which has `length` events. It searches from one end only,
  /// so that the path depends on nothing but the row's past.
  [[nodiscard]] VESPID_DEVICE search_status trace(std::uint32_t length, log_slot* slots) const {
    const auto count = [&](const side& end) {
      return end.lists().count_earlier(end.find(ranks()), row_.slot);
    };
    const bool is_forward =
        count({history_, row_.target, true}) <= count({history_, row_.source, false});
    path_frontier trail[max_cycle_limit];
    const path_frontier goal = start(!is_forward);
    for (std::uint32_t hop = 0; hop < length; ++hop) {
      trail[hop] = hop == 0 ? start(is_forward) : extended(trail[hop - 1]);
      if (trail[hop].waypoints == nullptr || goal.waypoints == nullptr) {
        return search_status::out_of_room;
      }
    }
    event_rank rank = link(trail[length - 1], goal);
    vertex_id v = is_forward ? row_.source : row_.target;
    for (std::uint32_t hop = length; hop-- > 0;) {
      const ranked_event& event = history_.events[rank];
      if (lanes_.rank() == 0) slots[is_forward ? hop : length - 1 - hop] = event.slot;
      v = event.other_end(v);
      if (hop > 0) rank = trail[hop].via(v);
    }
    return search_status::done;
  }

 private:
  [[nodiscard]] VESPID_DEVICE interval ranks() const { return {row_.live.begin, row_.ties}; }

  template <class T>
  [[nodiscard]] VESPID_DEVICE T* allocate(std::size_t count) const {
    return once(lanes_, [&] { return static_cast<T*>(arena_.allocate(count * sizeof(T))); });
  }

  [[nodiscard]] VESPID_DEVICE waypoint waypoint_at(vertex_id v, bool is_forward,
                                                   interval onward) const {
    const side own{history_, v, is_forward};
    const interval places = own.find(onward);
    const bool is_swept =
        hubs_ != nullptr && places.size() > hub_costs::free_events && hubs_->is_swept(own);
    return {v, onward, is_swept ? interval{} : places};
  }

  [[nodiscard]] VESPID_DEVICE bool may_read(const path_frontier& from) const {
    if (hubs_ == nullptr || source_of(from.longest) <= hub_costs::free_events) return true;
    const side hub{history_, target_of(from.longest), from.is_forward};
    return any(lanes_, lanes_.rank() == 0 && hubs_->charge(hub, from.events));
  }

  [[nodiscard]] VESPID_DEVICE path_frontier start(bool is_forward) const {
    const waypoint end = waypoint_at(is_forward ? row_.target : row_.source, is_forward, ranks());
    const path_frontier frontier{is_forward, allocate<waypoint>(1), 1, end.places.size(),
                                 key_of(end.places.size(), end.vertex)};
    if (lanes_.rank() == 0 && frontier.waypoints != nullptr) frontier.waypoints[0] = end;
    lanes_.sync();
    return frontier;
  }

  /// The first single event that leads from the forward frontier to the backward one, or no_rank.
  /// It costs a search for each pair of waypoints, however long their lists are.
  [[nodiscard]] VESPID_DEVICE event_rank link(const path_frontier& a,
                                              const path_frontier& b) const {
    const path_frontier& forward = a.is_forward ? a : b;
    const path_frontier& backward = a.is_forward ? b : a;
    event_rank first = no_rank;
    for (std::uint32_t i = lanes_.rank(); i < forward.size * backward.size; i += group::size) {
      const waypoint from = forward.waypoints[i / backward.size];
      const waypoint to = backward.waypoints[i % backward.size];
      first = minimum{}(first, history_.first_between(from.vertex, to.vertex,
                                                      {from.ranks.begin, to.ranks.end}, row_.slot));
    }
    return reduce_lanes(lanes_, first, minimum{});
  }

  /// Calls visit(far end, rank) for each event by which a path can go on, on any lane, and returns
  /// how many of the calls gave true.
  template <class Visit>
  [[nodiscard]] VESPID_DEVICE std::uint32_t count_onward(const path_frontier& from,
                                                         Visit visit) const {
    const totalled_lists& lists = from.is_forward ? history_.out : history_.in;
    std::uint32_t count = 0;
    for (std::uint32_t first = 0; first < from.size; first += group::size) {
      const std::uint32_t own = first + lanes_.rank();
      const std::uint32_t length = own < from.size ? from.waypoints[own].places.size() : 0;
      share_items(lanes_, length, [&](shared_item item) {
        if (!item.exists) return;
        const waypoint& at = from.waypoints[first + item.owner];
        const event_rank rank = lists.ranks[at.places.begin + item.index];
        const ranked_event& event = history_.events[rank];
        if (event.slot < row_.slot && visit(event.other_end(at.vertex), rank)) ++count;
      });
    }
    return reduce_lanes(lanes_, count);
  }

  /// As link, at the cost of the lists of `near`.
  [[nodiscard]] VESPID_DEVICE bool leads_into(const path_frontier& near,
                                              const path_frontier& far) const {
    return 0 < count_onward(near, [&](vertex_id v, event_rank rank) {
             if (far.cells == nullptr) return v == far.waypoints[0].vertex;
             const event_rank other = far.via(v);
             if (other == no_rank) return false;
             const moment own_time = history_.events[rank].time;
             const moment other_time = history_.events[other].time;
             return near.is_forward ? own_time < other_time : other_time < own_time;
           });
  }

  /// The frontier one event further on. Its waypoints are null if the arena has no room.
  [[nodiscard]] VESPID_DEVICE path_frontier extended(const path_frontier& from) const {
    const std::size_t cells = std::size_t{1} << bit_width(from.events + from.events / 2 + 1);
    path_frontier next{.is_forward = from.is_forward,
                       .cells = allocate<std::uint64_t>(cells),
                       .mask = static_cast<std::uint32_t>(cells - 1)};
    if (next.cells == nullptr) return next;
    for (std::size_t i = lanes_.rank(); i < cells; i += group::size) {
      atomic_store(next.cells[i], path_frontier::vacant);
    }
    lanes_.sync();
    const std::uint32_t reached =
        count_onward(from, [&](vertex_id v, event_rank rank) { return next.reach(v, rank); });
    lanes_.sync();
    next.waypoints = allocate<waypoint>(std::size_t{reached} + 1);
    if (next.waypoints == nullptr) return next;

    for (std::size_t first = 0; first < cells; first += group::size) {
      const std::size_t i = first + lanes_.rank();
      const std::uint64_t cell = i < cells ? atomic_load(next.cells[i]) : path_frontier::vacant;
      waypoint own{};
      if (cell != path_frontier::vacant) {
        const event_rank via = next.merit(target_of(cell));
        interval onward = ranks();
        if (next.is_forward) {
          onward.begin = history_.events.after_ties(via);
        } else {
          onward.end = history_.events.first_tie(via);
        }
        own = waypoint_at(source_of(cell), next.is_forward, onward);
      }
      const std::uint32_t going_on = lanes_.ballot(!own.places.empty());
      if (!own.places.empty()) next.waypoints[next.size + rank_among(lanes_, going_on)] = own;
      next.size += count_bits(going_on);
      next.events += own.places.size();
      next.longest = maximum{}(next.longest, key_of(own.places.size(), own.vertex));
    }
    next.events = reduce_lanes(lanes_, next.events);
    next.longest = reduce_lanes(lanes_, next.longest, maximum{});
    lanes_.sync();
    return next;
  }

  group lanes_;
  const search_arena& arena_;
  const history_view& history_;
  row_scope row_;
  const hub_costs* hubs_;
};

}  // namespace vespid::detail::events::inline VESPID_BACKEND::patterns
