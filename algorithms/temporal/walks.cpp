#include <vespid/algorithms/temporal/walks.hpp>

#include <vespid/algorithms/detail/sampling/random_stream.hpp>
#include <vespid/algorithms/temporal/detail/time_limits.hpp>
#include <vespid/algorithms/temporal/detail/time_order.hpp>
#include <vespid/graph/detail/staged_batch.hpp>
#include <vespid/parallel/detail/backend.hpp>

namespace vespid::detail {

temporal_walks_result run_temporal_walks(this_backend /*on*/, const event_graph& g,
                                         std::span<const vertex_id> starts,
                                         const temporal_walk_options& options) {
  using namespace events;
  const store& own = access::of(g);
  const time_order order{options.backward, options.inclusive, longest_wait(own, options.max_wait)};
  const time_limits limits =
      limits_of(own, "`start`", options.start, starts.size(),
                order.backward && order.inclusive ? limit_side::after : limit_side::from);
  const std::size_t steps = options.steps;
  temporal_walks_result result{make_array<vertex_id>(starts.size() * (steps + 1)),
                               make_array<event_id>(starts.size() * steps)};
  staging copies(this_device());
  for_each(starts.size(), [=, all = own.view(), start = copies.bring(starts).data(),
                           limit = limits.ref(order.backward ? never : first_moment),
                           seed = random_stream(options.seed), vertices = result.vertices.data(),
                           numbers = result.events.data()] VESPID_DEVICE(std::size_t walk) {
    random_stream random = seed.branch(walk);
    vertex_id v = vertices[walk * (steps + 1)] = start[walk];
    moment_range range =
        order.backward ? moment_range{.to = limit[walk]} : moment_range{limit[walk]};
    for (std::size_t step = 0; step < steps; ++step) {
      const event_list next = all.list(order.index(all), v, range);
      event_id taken = no_event;
      if (next.size() == 0) {
        v = no_vertex;
      } else {
        const log_slot slot = next.slot(random.below(next.size()));
        taken = all.log.number(slot);
        v = all.log.other_end(slot, v);
        range = order.next(all.log.times[slot]);
      }
      vertices[walk * (steps + 1) + step + 1] = v;
      numbers[walk * steps + step] = taken;
    }
  });
  return result;
}

}  // namespace vespid::detail
