// Each hop picks arcs for the vertices that the last hop reached, and then numbers the arcs' ends.
#include <vespid/algorithms/sample_neighbors.hpp>

#include <limits>
#include <string>
#include <utility>

#include <vespid/algorithms/detail/checks.hpp>
#include <vespid/algorithms/detail/sampling/growing_sample.hpp>
#include <vespid/graph/detail/columns.hpp>
#include <vespid/graph/detail/moment.hpp>
#include <vespid/graph/detail/staged_batch.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {
namespace {

/// Times of any of time_span's types, on the device.
struct time_array {
  const void* values = nullptr;
  std::uint32_t width = 0;
  time_span::number_kind kind{};
  bool are_dates = false;

  VESPID_DEVICE moment operator[](std::uint64_t i) const {
    const std::uint64_t bits = read_bits(values, width, i);
    if (are_dates && bits == sign_bit) return never;  // Like NaN, no_date is not before any time.
    if (kind == time_span::number_kind::unsigned_integer) return bits;
    if (kind == time_span::number_kind::signed_integer) {
      return bits ^ std::uint64_t{1} << (8 * width - 1);
    }
    return moment_of(width == 4 ? same_bits<float>(static_cast<std::uint32_t>(bits))
                                : same_bits<double>(bits));
  }
};

void check_sampling(const graph& g, std::size_t seeds, const sampling_options& options) {
  const bool is_latest = options.choice == neighbor_choice::latest;
  check_choice(options.choice, options.with_replacement);
  if (is_latest && options.before.width() == 0) {
    throw invalid_input("to take the latest neighbours, give each seed a time in `before`");
  }
  if (options.incoming && !g.ref().has_in_edges()) {
    throw invalid_input("sampling incoming arcs needs a graph made with graph_options::in_edges");
  }
  if (options.before.width() > 0) require_entries("`before`", options.before.size(), seeds, "seed");
}

/// The lists of arcs that a sample's members are sampled from.
struct member_arcs {
  graph_ref lists;
  neighbor_choice choice;
  time_array times;   ///< The arcs' times, by slot; without values if no time is asked for.
  time_array before;  ///< Each seed's time limit.
  arc_key* first_bad_arc;
  const member* members = nullptr;

  [[nodiscard]] VESPID_DEVICE std::uint32_t size(std::size_t m) const {
    return lists.degree(target_of(members[m]));
  }
  [[nodiscard]] VESPID_DEVICE slot_id slot(std::size_t m, std::uint32_t i) const {
    return lists.first_slot(target_of(members[m])) + i;
  }

  VESPID_DEVICE std::uint32_t pick(group lanes, const list_picker& picker, std::size_t m,
                                   random_stream random, pick_room room) const {
    const vertex_id v = target_of(members[m]);
    const slot_id first = lists.first_slot(v);
    const moment limit = before.values == nullptr ? never : before[source_of(members[m])];
    const auto odds_at = [&](std::uint32_t i) -> double {
      if (times.values != nullptr && times[first + i] >= limit) return 0;
      const double weight = choice == neighbor_choice::weighted ? lists.weight(first + i) : 1;
      if (weight >= 0 && weight <= std::numeric_limits<double>::max()) return weight;
      atomic_min(*first_bad_arc, key_of(v, lists.target(first + i)));
      return 0;
    };
    const auto key_at = [&](std::uint32_t i) {
      const double odds = odds_at(i);
      if (odds == 0) return excluded_key;
      if (choice == neighbor_choice::uniform) return random.branch(i).bits() >> 1;
      if (choice == neighbor_choice::latest) return limit - 1 - times[first + i];
      return weighted_key(random.branch(i), odds);
    };
    return picker.pick(lanes, lists.degree(v), random, odds_at, key_at, room);
  }
};

void check_picked_weights(const member_arcs& arcs, bool incoming) {
  const arc_key bad = read_back(arcs.first_bad_arc);
  if (bad == no_key) return;
  const auto weight = evaluate<double>([bad, lists = arcs.lists] VESPID_DEVICE() {
    return lists.weight(lists.find(source_of(bad), target_of(bad)));
  });
  const arc_key edge = incoming ? key_of(target_of(bad), source_of(bad)) : bad;
  refuse_weight(source_of(edge), target_of(edge), weight, "sampling by weight");
}

void gather_values(const graph& g, const graph_ref& lists, const sampling_options& options,
                   const device_array<slot_id>& slots, sampled_hop& hop) {
  const slot_id* const slot = slots.data();
  if (g.weights() != weight_type::none) {
    hop.weights = tabulate<double>(
        slots.size(), [=] VESPID_DEVICE(std::size_t e) { return lists.weight(slot[e]); });
  }
  for (const std::string& name : options.columns) {
    const std::size_t column = g.column_index(name);
    const auto width = static_cast<std::uint32_t>(g.columns()[column].width);
    void* const out = hop.columns.emplace_back(g.device(), slots.size() * width).data();
    for_each(slots.size(), [=] VESPID_DEVICE(std::size_t e) {
      write_bits(out, width, e, read_bits(lists.column<std::byte>(column), width, slot[e]));
    });
  }
}

void take_arcs(const graph& g, const sampling_options& options, member_arcs arcs,
               std::uint32_t fanout, growing_sample& sample) {
  arcs.members = sample.members.data();
  const bool is_plain = options.choice == neighbor_choice::uniform && arcs.times.values == nullptr;
  sampled_hop hop;
  const device_array<slot_id> slots = pick_edges(
      sample, arcs, {fanout, options.with_replacement, is_plain}, options.seed, hop.centers);
  if (options.choice == neighbor_choice::weighted) check_picked_weights(arcs, options.incoming);
  gather_values(g, arcs.lists, options, slots, hop);
  add_hop(sample, std::move(hop),
          [lists = arcs.lists, slot = slots.data()]
          VESPID_DEVICE(std::size_t e) { return lists.target(slot[e]); });
}

column_type type_of(const time_span& times) {
  using enum column_type;
  const bool is_wide = times.width() == 8;
  if (times.kind() == time_span::number_kind::floating_point) return is_wide ? float64 : float32;
  if (times.kind() == time_span::number_kind::signed_integer) return is_wide ? int64 : int32;
  return is_wide ? uint64 : uint32;
}

time_array staged_times(staging& copies, const time_span& given) {
  const time_array times{copies.bring(given.data(), given.width(), 0, given.size()), given.width(),
                         given.kind()};
  if (given.kind() != time_span::number_kind::floating_point) return times;
  const std::size_t count = given.size();
  const std::size_t first_bad = reduce(
      count, count, [=] VESPID_DEVICE(std::size_t i) { return times[i] == never ? i : count; },
      minimum{});
  if (first_bad == count) return times;
  throw invalid_input("entry " + std::to_string(first_bad) + " of `before` is not a number (NaN)");
}

}  // namespace
}  // namespace VESPID_BACKEND

neighbor_sample run_sample_neighbors(this_backend /*on*/, const graph& g,
                                     std::span<const vertex_id> seeds,
                                     const sampling_options& options) {
  check_sampling(g, seeds.size(), options);
  staging copies(g.device());
  seeds = copies.bring(seeds);
  check_vertices(g.ref(), seeds, "seed");

  const graph_ref lists = options.incoming ? g.ref().reversed() : g.ref();
  const bool is_timed = options.before.width() > 0;
  const time_array before = is_timed ? staged_times(copies, options.before) : time_array{};
  time_array times = before;
  if (is_timed) {
    const std::size_t column =
        find_column(g.columns(), options.time_column, before.width, type_of(options.before));
    times.values = lists.column<std::byte>(column);
    times.are_dates = g.columns()[column].type == column_type::date;
  }
  auto first_bad_arc = make_filled(1, no_key);
  const member_arcs arcs{lists, options.choice, times, before, first_bad_arc.data()};
  growing_sample sample = start_sample(seeds, options.disjoint || is_timed);
  for (const std::uint32_t fanout : options.fanouts) take_arcs(g, options, arcs, fanout, sample);
  return finish_sample(std::move(sample));
}

}  // namespace vespid::detail
