// Features of events. A call sorts the events that its rows may need once (detail/features/
// history.hpp), and then fills the columns window by window.
#include <vespid/algorithms/temporal/features.hpp>

#include <vespid/algorithms/temporal/detail/features/columns.hpp>
#include <vespid/graph/detail/staged_batch.hpp>

namespace vespid::detail::events {

template <>
device_array<double> run_features(this_backend /*on*/, const store& own, const feature_plan& plan,
                                  event_range range) {
  using namespace patterns;
  const auto rows = static_cast<std::size_t>(range.end - range.first);
  const history past(own, plan, rows, range.first);
  constexpr std::size_t relay_column = side_count * side_columns + pair_columns;
  const std::size_t cycle_column = relay_column + (plan.relays ? 1 : 0);
  const std::size_t window_columns = cycle_column + (plan.max_cycle > 0 ? 1 : 0);
  const std::size_t gap_column = plan.windows.size() * window_columns;
  auto values = make_array<double>(rows * (gap_column + side_count));
  const column_ref table{values.data(), gap_column + side_count};

  for (std::size_t w = 0; w < plan.windows.size(); ++w) {
    const device_array<row_scope> scopes = past.scopes(plan.windows[w]);
    const window_rows all{past.view(), plan.windows[w], scopes.data(), rows};
    const column_ref first = table + w * window_columns;
    fill_sides(all, first, w == plan.longest ? table + gap_column : column_ref{}, plan.gaps);
    if (plan.relays) fill_relays(all, first + relay_column);
    if (plan.max_cycle > 0) fill_cycles(all, plan.max_cycle, first + cycle_column);
  }
  return values;
}

template <>
cycle_evidence run_closed_cycles(this_backend on, const store& own, const feature_plan& plan,
                                 std::span<const event_id> numbers) {
  using namespace patterns;
  if (numbers.empty()) return {make_array<event_id>(0), run_events_in(on, own, {})};
  staging copies(this_device());
  const event_id* const number = copies.bring(numbers).data();
  const history past(own, plan, numbers.size(), 0, number);
  const device_array<row_scope> scopes = past.scopes(plan.windows[0]);
  const device_array<log_slot> cycles =
      trace_cycles({past.view(), plan.windows[0], scopes.data(), numbers.size()}, plan.max_cycle);

  const log_slot* const slot = cycles.data();
  const auto places = select<std::size_t>(
      cycles.size(), [=] VESPID_DEVICE(std::size_t i) { return slot[i] != no_log_slot; },
      [] VESPID_DEVICE(std::size_t i) { return i; });
  auto slots = make_array<log_slot>(places.size());
  auto closed_by = make_array<event_id>(places.size());
  for_each(places.size(),
           [=, place = places.data(), longest = plan.max_cycle, member = slots.data(),
            closing = closed_by.data()] VESPID_DEVICE(std::size_t i) {
             member[i] = slot[place[i]];
             closing[i] = number[place[i] / longest];
           });
  return {std::move(closed_by), run_events_in(on, own, slots)};
}

}  // namespace vespid::detail::events
