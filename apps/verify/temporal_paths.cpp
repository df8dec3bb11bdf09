#include "temporal_paths.hpp"

#include <limits>
#include <set>
#include <vector>

#include "plain_graph.hpp"

namespace vespid::app {
namespace {

// A backward search is a forward one with the ends swapped and the times negated.
struct timed_arc {
  vertex_id from;
  vertex_id to;
  exact_time time;
};

std::vector<exact_time> exact_times_of(const column_array& times, const column_spec& spec,
                                       bool negated) {
  std::vector<exact_time> all;
  const auto add = [&](const auto& values) {
    for (const auto time : values)
      all.push_back((negated ? -1 : 1) * static_cast<exact_time>(time));
  };
  spec.type == column_type::float64 ? add(times.to_host<double>())
                                    : add(times.to_host<std::int64_t>());
  return all;
}

std::vector<timed_arc> timed_arcs_of(const event_graph& g, const column_spec& spec,
                                     const temporal_path_options& options, bool backward) {
  const event_table events = g.events({.where = options.where});
  const std::vector<vertex_id> from = (backward ? events.targets : events.sources).to_host();
  const std::vector<vertex_id> to = (backward ? events.sources : events.targets).to_host();
  const std::vector<update_kind> kinds = events.kinds.to_host();
  const std::vector<exact_time> times = exact_times_of(events.times, spec, backward);
  std::vector<timed_arc> arcs;
  for (std::size_t i = 0; i < times.size(); ++i) {
    if (!kinds.empty() && kinds[i] == update_kind::erase) continue;
    arcs.push_back({from[i], to[i], times[i]});
    if (!g.graph().directed()) arcs.push_back({to[i], from[i], times[i]});
  }
  return arcs;
}

}  // namespace

void verify_temporal_paths(const event_graph& g, vertex_id origin,
                           const temporal_path_options& options, const temporal_paths& found) {
  const column_spec& spec = g.graph().columns()[g.graph().column_index(time_column)];
  const time_unit unit = spec.unit.value_or(time_unit::s);
  const exact_time wait =
      options.max_wait
          ? options.max_wait->in(unit, spec.type == column_type::date ? time_unit::s : unit)
          : std::numeric_limits<exact_time>::infinity();
  std::vector<timed_arc> unused = timed_arcs_of(g, spec, options, found.is_backward);
  std::vector<std::set<exact_time>> arrivals(g.graph().id_bound());
  std::vector<std::uint32_t> hops(arrivals.size(), temporal_paths::unreached);
  hops[origin] = 0;

  const auto can_take = [&](const timed_arc& next) {
    const std::set<exact_time>& times = arrivals[next.from];
    const auto after =
        options.inclusive ? times.upper_bound(next.time) : times.lower_bound(next.time);
    return next.from == origin || (after != times.begin() && next.time <= *std::prev(after) + wait);
  };
  for (std::uint32_t hop = 1; hop <= options.max_hops.value_or(no_vertex); ++hop) {
    std::vector<timed_arc> taken;
    std::erase_if(unused, [&](const timed_arc& next) {
      return can_take(next) && (taken.push_back(next), true);
    });
    if (taken.empty()) break;
    for (const timed_arc& next : taken) {
      std::set<exact_time>& times = arrivals[next.to];
      if (next.to != origin && (times.empty() || next.time < *times.begin())) hops[next.to] = hop;
      times.insert(next.time);
    }
  }
  confirm(found.hops.to_host() == hops, "hops");
  const std::vector<exact_time> times = exact_times_of(found.time, spec, found.is_backward);
  for (vertex_id v = 0; v < times.size(); ++v) {
    confirm(v == origin || arrivals[v].empty() || times[v] == *arrivals[v].begin(), "times");
  }
}

}  // namespace vespid::app
