#include <vespid/algorithms/temporal/recent_events.hpp>

#include <vespid/algorithms/temporal/detail/incident_events.hpp>
#include <vespid/algorithms/temporal/detail/time_limits.hpp>
#include <vespid/graph/detail/staged_batch.hpp>
#include <vespid/parallel/detail/backend.hpp>

namespace vespid::detail {

recent_result run_recent_events(this_backend /*on*/, const event_graph& g,
                                std::span<const vertex_id> vertices,
                                const recent_options& options) {
  using namespace events;
  const store& own = access::of(g);
  check_direction(options.direction);
  const time_limits limits = limits_of(own, "`before`", options.before, vertices.size(),
                                       options.inclusive ? limit_side::after : limit_side::from);
  staging copies(this_device());
  const vertex_id* const vertex = copies.bring(vertices).data();
  const auto lists = tabulate<incident_events>(
      vertices.size(), [vertex, all = own.view(), direction = options.direction,
                        before = limits.ref(never)] VESPID_DEVICE(std::size_t i) {
        return incident_events(all, vertex[i], direction, {.to = before[i]});
      });

  const std::size_t k = options.k;
  const std::size_t count = vertices.size() * k;
  recent_result result{make_array<event_id>(count),
                       make_array<vertex_id>(count),
                       {this_device(), count, sizeof(moment)}};
  for_each(count, [=, log = own.log.view, type = own.clock().type(), list = lists.data(),
                   numbers = result.events.data(), neighbors = result.neighbors.data(),
                   times = result.times.bytes.data()] VESPID_DEVICE(std::size_t i) {
    const auto place = static_cast<std::uint32_t>(i % k);
    const bool exists = place < list[i / k].size();
    const log_slot slot = exists ? list[i / k].latest(place) : no_log_slot;
    numbers[i] = exists ? log.number(slot) : no_event;
    neighbors[i] = exists ? log.other_end(slot, vertex[i / k]) : no_vertex;
    write_bits(times, sizeof(moment), i, result_bits(exists ? log.times[slot] : never, type));
  });
  return result;
}

}  // namespace vespid::detail
