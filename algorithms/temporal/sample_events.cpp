// Two binary searches give each center its events in range. Uniform and latest picks then read only
// the events that they take; weighted picks read all in range.
#include <vespid/algorithms/temporal/sample_events.hpp>

#include <limits>
#include <utility>

#include <vespid/algorithms/detail/sampling/growing_sample.hpp>
#include <vespid/algorithms/temporal/detail/incident_events.hpp>
#include <vespid/algorithms/temporal/detail/time_limits.hpp>
#include <vespid/graph/detail/staged_batch.hpp>

namespace vespid::detail::events {
inline namespace VESPID_BACKEND {
namespace {

/// The lists of events that a hop's centers are sampled from.
struct member_events {
  log_view log;
  neighbor_choice choice;
  std::uint32_t fanout;
  const incident_events* lists;
  std::size_t first_center;
  log_slot* first_bad;

  /// The latest events are all of a list that is cut to the fanout.
  [[nodiscard]] VESPID_DEVICE std::uint32_t size(std::size_t m) const {
    const std::uint32_t all = lists[m - first_center].size();
    return choice == neighbor_choice::latest ? minimum{}(all, fanout) : all;
  }
  [[nodiscard]] VESPID_DEVICE log_slot slot(std::size_t m, std::uint32_t i) const {
    const incident_events& list = lists[m - first_center];
    return choice == neighbor_choice::latest ? list.latest(i) : list.any(i);
  }

  VESPID_DEVICE std::uint32_t pick(group lanes, const list_picker& picker, std::size_t m,
                                   random_stream random, pick_room room) const {
    const auto odds_at = [&](std::uint32_t i) -> double {
      const double weight = choice == neighbor_choice::weighted ? log.weight(slot(m, i)) : 1;
      if (weight >= 0 && weight <= std::numeric_limits<double>::max()) return weight;
      atomic_min(*first_bad, slot(m, i));
      return 0;
    };
    const auto key_at = [&](std::uint32_t i) {
      const double odds = odds_at(i);
      return odds == 0 ? excluded_key : weighted_key(random.branch(i), odds);
    };
    return picker.pick(lanes, size(m), random, odds_at, key_at, room);
  }
};

void check_event_weights(const log_view& log, const log_slot* first_bad) {
  const log_slot bad = read_back(first_bad);
  if (bad == no_log_slot) return;
  refuse_weight(read_back(log.sources + bad), read_back(log.targets + bad),
                read_back(log.weights + bad), "sampling by weight");
}

void describe_events(const store& own, const event_sampling_options& options,
                     const device_array<std::uint64_t>& slots, sampled_hop& hop) {
  const log_view log = own.log.view;
  const std::size_t count = slots.size();
  hop.events = make_array<event_id>(count);
  hop.times = {this_device(), count, sizeof(moment)};
  hop.weights = make_array<double>(log.weights == nullptr ? 0 : count);
  const std::uint64_t* const slot = slots.data();
  for_each(count, [=, type = own.rule.time_type, numbers = hop.events.data(),
                   times = hop.times.bytes.data(), weights = hop.weights.data()]
           VESPID_DEVICE(std::size_t e) {
             numbers[e] = log.number(static_cast<log_slot>(slot[e]));
             write_bits(times, sizeof(moment), e, bits_of(log.times[slot[e]], type));
             if (log.weights != nullptr) weights[e] = log.weights[slot[e]];
           });
  for (const std::string& name : options.columns) {
    const std::size_t column = own.pairs.column_index(name);
    const std::uint32_t width = log.widths[column];
    if (width == 0) throw invalid_input("'" + name + "' is not one of the events' own columns");
    for_each(count, [=, from = log.columns[column],
                     to = hop.columns.emplace_back(this_device(), count * width).data()]
             VESPID_DEVICE(std::size_t e) {
               write_bits(to, width, e, read_bits(from, width, slot[e]));
             });
  }
}

/// `led_here` has the slots of the events that led to the centers, if their times are the limits.
/// Returns the slots of this hop's events.
device_array<std::uint64_t> take_events(const store& own, const event_sampling_options& options,
                                        time_limits_ref since, time_limits_ref before,
                                        const std::uint64_t* led_here, std::uint32_t fanout,
                                        growing_sample& sample) {
  const member* const members = sample.members.data();
  const log_view log = own.log.view;
  const auto lists = tabulate<incident_events>(
      sample.members.size() - sample.first_center,
      [=, all = own.view(), center = members + sample.first_center, direction = options.direction,
       past_limit = options.inclusive ? 1U : 0U] VESPID_DEVICE(std::size_t i) {
        const std::uint32_t seed = source_of(center[i]);
        const moment limit =
            led_here == nullptr ? before[seed] : all.log.times[led_here[i]] + past_limit;
        return incident_events(all, target_of(center[i]), direction, {since[seed], limit});
      });

  const bool by_weight = options.choice == neighbor_choice::weighted;
  auto first_bad = make_filled(by_weight ? 1 : 0, no_log_slot);
  const member_events candidates{log,          options.choice,      fanout,
                                 lists.data(), sample.first_center, first_bad.data()};
  sampled_hop hop;
  device_array<std::uint64_t> slots =
      pick_edges(sample, candidates, {fanout, options.with_replacement, !by_weight}, options.seed,
                 hop.centers);
  if (by_weight) check_event_weights(log, first_bad.data());
  describe_events(own, options, slots, hop);
  const auto end_of = [=, slot = slots.data(), center = hop.centers.data()]
      VESPID_DEVICE(std::size_t e) {
        return log.other_end(static_cast<log_slot>(slot[e]), target_of(members[center[e]]));
      };
  add_hop(sample, std::move(hop), end_of, options.later_hops == hop_time::seed);
  return slots;
}

void require_ordered(time_limits_ref since, time_limits_ref before, std::size_t seeds) {
  const std::size_t first_reversed = detail::reduce(
      seeds, seeds, [=] VESPID_DEVICE(std::size_t i) { return since[i] > before[i] ? i : seeds; },
      minimum{});
  if (first_reversed == seeds) return;
  throw invalid_input("the range of seed " + std::to_string(first_reversed) +
                      " is reversed: `since` is after `before`");
}

}  // namespace
}  // namespace VESPID_BACKEND
}  // namespace vespid::detail::events

namespace vespid::detail {

neighbor_sample run_sample_events(this_backend /*on*/, const event_graph& g,
                                  std::span<const vertex_id> seeds,
                                  const event_sampling_options& options) {
  using namespace events;
  const store& own = access::of(g);
  check_choice(options.choice, options.with_replacement);
  check_direction(options.direction);
  const time_limits upper = limits_of(own, "`before`", options.before, seeds.size(),
                                      options.inclusive ? limit_side::after : limit_side::from);
  const time_limits lower =
      limits_of(own, "`since`", options.since, seeds.size(), limit_side::from);
  const time_limits_ref before = upper.ref(never);
  const time_limits_ref since = lower.ref(first_moment);
  if (since.size > 0 && before.size > 0) require_ordered(since, before, seeds.size());

  const bool by_events = options.later_hops == hop_time::event;
  staging copies(this_device());
  growing_sample sample = start_sample(
      copies.bring(seeds), options.disjoint || by_events || since.size + before.size > 0);
  device_array<std::uint64_t> last_slots;
  for (const std::uint32_t fanout : options.fanouts) {
    last_slots = take_events(own, options, since, before, by_events ? last_slots.data() : nullptr,
                             fanout, sample);
  }
  return finish_sample(std::move(sample));
}

}  // namespace vespid::detail
