// Keeps hubs from making the searches for cycles quadratic.
//
// Many rows may each have to read the same hub's list. So the searches add up what each vertex has
// cost them. Once that equals a sweep over all events, further rows wait, and the vertex is swept:
// that finds every row's shortest cycle through it. The searches then pass it over.
#pragma once

#include <cstdint>
#include <span>

#include <vespid/algorithms/temporal/detail/features/columns.hpp>

namespace vespid::detail::events::inline VESPID_BACKEND::patterns {

/// What the sweeps have shown of a row's shortest cycle, in events.
struct cycle_bounds {
  static constexpr std::uint8_t none = 255;

  std::uint8_t found = none;
  /// Less than `found` if a shorter cycle through a hub had events that came too late for the row.
  /// There may be another of that length, so such a row must search the hubs' lists after all.
  std::uint8_t possible = none;
};

class hub_costs {
 public:
  /// A list of up to this many events is read without a charge.
  static constexpr std::uint32_t free_events = 32;

  hub_costs() = default;
  /// `costs` has a zero for each entry of `out` and of `in`, and `due` has as much room.
  hub_costs(std::uint64_t* costs, std::uint64_t sweep_cost, vertex_id* due,
            std::uint32_t* due_count)
      : costs_(costs), sweep_cost_(sweep_cost), due_(due), due_count_(due_count) {}

  /// Whether the search may read `events`, most of them in the list of `hub`. If not, it must wait.
  [[nodiscard]] VESPID_DEVICE bool charge(const side& hub, std::uint32_t events) const {
    const std::uint64_t before = atomic_add(cost_of(hub), events);
    if (before >= sweep_cost_) return false;
    if (before + events >= sweep_cost_) due_[atomic_add(*due_count_, 1)] = hub.vertex;
    return true;
  }

  [[nodiscard]] VESPID_DEVICE bool is_swept(const side& hub) const {
    return atomic_load(cost_of(hub)) == swept;
  }
  VESPID_DEVICE void mark_swept(const side& hub) const {
    if (!hub.find({0, no_rank}).empty()) atomic_store(cost_of(hub), swept);
  }

 private:
  static constexpr std::uint64_t swept = ~std::uint64_t{0};

  /// A list's cost is at the place where it begins, so an empty list has none.
  [[nodiscard]] VESPID_DEVICE std::uint64_t& cost_of(const side& hub) const {
    const timelines_view& lists = hub.lists();
    return costs_[(hub.is_out ? 0 : std::size_t{lists.size}) +
                  lists.place_of(list_of(hub.vertex), 0)];
  }

  std::uint64_t* costs_ = nullptr;
  std::uint64_t sweep_cost_ = 0;
  vertex_id* due_ = nullptr;
  std::uint32_t* due_count_ = nullptr;
};

/// Lowers the bounds of `rows` by their cycles through `hub`. `bounds` has an entry for every row.
void sweep_hub(const window_rows& all, std::span<const std::uint32_t> rows, vertex_id hub,
               std::uint32_t max_cycle, cycle_bounds* bounds);

}  // namespace vespid::detail::events::inline VESPID_BACKEND::patterns
