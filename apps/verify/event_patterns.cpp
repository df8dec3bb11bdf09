#include "event_patterns.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <set>
#include <string>

#include "plain_graph.hpp"

namespace vespid::app {
namespace {

const column_spec& time_spec_of(const event_graph& g) {
  return g.graph().columns()[g.graph().column_index(time_column)];
}

/// In order of time, and then of number.
std::vector<plain_event> plain_events_of(const event_graph& g, const event_query& query = {}) {
  const event_table table = g.events(query);
  const auto numbers = table.numbers.to_host();
  const auto sources = table.sources.to_host();
  const auto targets = table.targets.to_host();
  const auto weights = table.weights.to_host();
  const auto kinds = table.kinds.to_host();
  std::vector<plain_event> events;
  const auto add = [&](const auto& times) {
    for (std::size_t i = 0; i < times.size(); ++i) {
      events.push_back({numbers[i], sources[i], targets[i], static_cast<exact_time>(times[i]),
                        weights.empty() ? 1 : weights[i],
                        kinds.empty() || kinds[i] == update_kind::insert});
    }
  };
  time_spec_of(g).type == column_type::float64 ? add(table.times.to_host<double>())
                                               : add(table.times.to_host<std::int64_t>());
  return events;
}

/// Times that are doubles are subtracted as doubles.
exact_time time_before(exact_time time, exact_time ticks, bool has_reals) {
  return has_reals ? static_cast<double>(time) - static_cast<double>(ticks)
                   : time - std::floor(ticks);
}

/// A value, and the magnitude of what it was made from.
struct expected_value {
  expected_value(long double exact, long double of = 0)
      : value(static_cast<double>(exact)), scale(static_cast<double>(of)) {}

  [[nodiscard]] bool accepts(double found) const {
    // Where a sum overflows, what is made from it depends on the method.
    if (!std::isfinite(scale * scale)) return true;
    return std::isnan(value) ? std::isnan(found) : std::abs(found - value) <= 1e-12 * scale;
  }

  double value;
  double scale;
};

/// The sum, the mean, the deviation and the greatest of the weights.
std::vector<expected_value> statistics_of(const std::vector<plain_event>& events) {
  if (events.empty()) return {0, 0, 0, 0};
  const auto count = static_cast<long double>(events.size());
  long double sum = 0;
  long double magnitude = 0;
  long double squares = 0;
  for (const plain_event& next : events) sum += next.weight, magnitude += std::abs(next.weight);
  for (const plain_event& next : events)
    squares += (next.weight - sum / count) * (next.weight - sum / count);
  return {{sum, magnitude},
          {sum / count, magnitude / count},
          {std::sqrt(squares / count), magnitude},
          {std::ranges::max(events, {}, &plain_event::weight).weight, magnitude}};
}

}  // namespace

exact_time ticks_of(const event_graph& g, time_length length) {
  const column_spec& spec = time_spec_of(g);
  const time_unit unit = spec.unit.value_or(time_unit::s);
  return length.in(unit, spec.type == column_type::date ? time_unit::s : unit);
}

feature_checker::feature_checker(const event_graph& g, feature_options options)
    : g_(g),
      options_(std::move(options)),
      by_number_(plain_events_of(g)),
      leaving_(g.graph().id_bound()),
      entering_(leaving_.size()) {
  for (plain_event arc : by_number_) {
    const int arcs = !arc.inserts ? 0 : g.graph().directed() || arc.source == arc.target ? 1 : 2;
    for (int i = 0; i < arcs; ++i, std::swap(arc.source, arc.target)) {
      leaving_[arc.source].push_back(arc);
      entering_[arc.target].push_back(arc);
    }
  }
  std::ranges::sort(by_number_, {}, &plain_event::number);
}

feature_checker::event_list feature_checker::earlier(const event_list& list, const plain_event& own,
                                                     time_length window) const {
  const exact_time from =
      time_before(own.time, ticks_of(g_, window), time_spec_of(g_).type == column_type::float64);
  event_list found;
  for (auto next = std::ranges::lower_bound(list, from, {}, &plain_event::time);
       next != list.end() && next->time <= own.time; ++next) {
    if (next->number < own.number) found.push_back(*next);
  }
  return found;
}

std::size_t feature_checker::shortest_cycle(const plain_event& own, time_length window) const {
  if (own.source == own.target || earlier(entering_[own.source], own, window).empty()) return 0;
  std::map<vertex_id, exact_time> arrivals{
      {own.target, -std::numeric_limits<exact_time>::infinity()}};
  for (std::size_t length = 2; length <= options_.max_cycle; ++length) {
    std::map<vertex_id, exact_time> further;
    for (const auto& [v, arrival] : arrivals) {
      for (const plain_event& arc : earlier(leaving_[v], own, window)) {
        if (arc.time <= arrival || arc.time >= own.time) continue;
        if (arc.target == own.source) return length;
        exact_time& best = further.try_emplace(arc.target, arc.time).first->second;
        best = std::min(best, arc.time);
      }
    }
    arrivals = std::move(further);
  }
  return 0;
}

void feature_checker::check_row(const plain_event& own, std::span<const double> found) const {
  std::vector<expected_value> expected;
  std::vector<exact_time> gaps(4, std::numeric_limits<exact_time>::quiet_NaN());
  for (const feature_window& window : options_.windows) {
    std::set<vertex_id> partners[4];
    event_list sides[4];
    for (int side = 0; side < 4; ++side) {
      const bool is_out = side % 2 == 0;
      sides[side] = earlier((is_out ? leaving_ : entering_)[side < 2 ? own.source : own.target],
                            own, window.length);
      for (const plain_event& arc : sides[side])
        partners[side].insert(is_out ? arc.target : arc.source);
      expected.emplace_back(sides[side].size());
      for (const expected_value value : statistics_of(sides[side])) expected.push_back(value);
      expected.emplace_back(partners[side].size());
      if (!sides[side].empty()) gaps[side] = (own.time - sides[side].back().time) / ticks_of(g_, 1);
    }
    std::erase_if(sides[0], [&](const plain_event& arc) { return arc.target != own.target; });
    expected.emplace_back(sides[0].size());
    expected.push_back(statistics_of(sides[0]).front());
    expected.emplace_back(std::ranges::count(sides[1], own.target, &plain_event::source));
    if (options_.relays) {
      expected.emplace_back(std::ranges::count_if(partners[0], [&](vertex_id x) {
        return x != own.source && x != own.target && partners[3].contains(x);
      }));
    }
    if (options_.max_cycle > 0) expected.emplace_back(shortest_cycle(own, window.length));
  }
  for (const exact_time gap : gaps) expected.emplace_back(gap, std::isnan(gap) ? 0 : gap);
  for (std::size_t c = 0; c < found.size(); ++c) {
    if (expected[c].accepts(found[c])) continue;
    confirm(false, "values of " + feature_columns(options_)[c].name + ", first for event " +
                       std::to_string(own.number));
  }
}

void feature_checker::check_rows(event_id first, std::span<const double> values) const {
  const std::size_t width = feature_columns(options_).size();
  for (std::size_t row = 0; row < values.size() / width; ++row) {
    check_row(by_number_.at(first + row), values.subspan(row * width, width));
  }
}

void feature_checker::check_cycles(const cycle_evidence& found, time_length window) const {
  const std::vector<event_id> closed_by = found.closed_by.to_host();
  const std::vector<event_id> members = found.events.numbers.to_host();
  for (std::size_t i = 0; i < members.size(); ++i) {
    const plain_event& own = by_number_.at(closed_by[i]);
    const std::size_t first = i;
    plain_event last{.target = own.target, .time = -std::numeric_limits<exact_time>::infinity()};
    for (; members.at(i) != own.number; ++i) {
      const event_list choices = earlier(leaving_[last.target], own, window);
      const auto arc = std::ranges::find(choices, members[i], &plain_event::number);
      confirm(arc != choices.end() && arc->time > last.time, "cycles");
      last = *arc;
    }
    confirm(last.target == own.source && last.time < own.time &&
                i - first + 1 == shortest_cycle(own, window),
            "cycles");
  }
}

void verify_motifs(const event_graph& g, const motif_options& options, const motif_counts& found) {
  std::vector<plain_event> events = plain_events_of(g, {options.from, options.to, options.where});
  std::erase_if(events, [](const plain_event& e) { return !e.inserts || e.source == e.target; });
  std::vector<std::vector<std::size_t>> lists(g.graph().id_bound());
  for (std::size_t i = 0; i < events.size(); ++i) {
    for (const vertex_id v : {events[i].source, events[i].target}) lists[v].push_back(i);
  }
  // An event is one of nine kinds, by which of a, b and another vertex its two ends are.
  std::size_t motif_at[9][9] = {};
  for (std::size_t motif = 0; motif < motif_count; ++motif) {
    const std::string name = motif_name(motif);
    const auto kind_at = [&](std::size_t i) { return 3 * (name[i] - 'a') + name[i + 1] - 'a'; };
    motif_at[kind_at(3)][kind_at(6)] = motif;
  }

  const exact_time within = ticks_of(g, options.within);
  const bool has_reals = time_spec_of(g).type == column_type::float64;
  std::array<std::uint64_t, motif_count> total{};
  std::vector<std::uint64_t> by_vertex(options.by_vertex ? lists.size() * motif_count : 0);
  for (std::size_t i = 0; i < events.size(); ++i) {
    const plain_event& first = events[i];
    const auto letter = [&](vertex_id v) {
      return v == first.source ? 0 : v == first.target ? 1 : 2;
    };
    std::map<std::size_t, std::pair<int, vertex_id>> by_order;
    for (const vertex_id v : {first.source, first.target}) {
      for (auto j = std::ranges::upper_bound(lists[v], i);
           j != lists[v].end() && time_before(events[*j].time, within, has_reals) <= first.time;
           ++j) {
        const plain_event& next = events[*j];
        const vertex_id other = next.source == v ? next.target : next.source;
        by_order[*j] = {3 * letter(next.source) + letter(next.target),
                        letter(other) == 2 ? other : no_vertex};
      }
    }
    const std::vector<std::pair<std::size_t, std::pair<int, vertex_id>>> later(by_order.begin(),
                                                                               by_order.end());
    for (std::size_t k = 0; k < later.size(); ++k) {
      const auto [third, c] = later[k].second;
      for (std::size_t j = 0; j < k; ++j) {
        const auto [second, d] = later[j].second;
        if (c != d && c != no_vertex && d != no_vertex) continue;
        const std::size_t motif = motif_at[second][third];
        ++total[motif];
        for (const vertex_id v : {first.source, first.target, std::min(c, d)}) {
          if (options.by_vertex && v != no_vertex) ++by_vertex[v * motif_count + motif];
        }
      }
    }
  }
  confirm(found.total == total && found.by_vertex.to_host() == by_vertex, "counts of motifs");
}

}  // namespace vespid::app
