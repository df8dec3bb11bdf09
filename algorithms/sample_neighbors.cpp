// Each hop picks arcs for the vertices that the last hop reached, and then numbers the arcs' ends:
// a table gives each end's first appearance, and a scan counts the ends that are new.
#include <vespid/algorithms/sample_neighbors.hpp>

#include <string>
#include <utility>

#include <vespid/algorithms/detail/sampling/arc_picker.hpp>
#include <vespid/graph/detail/columns.hpp>
#include <vespid/graph/detail/least_by_key.hpp>
#include <vespid/graph/detail/staged_batch.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {
namespace {

/// A vertex of the sample, packed by key_of: its seed's place (0 unless samples are disjoint), and
/// then its id.
using member = arc_key;

void require_places(std::uint64_t count) {
  require(count <= no_vertex, "the number of a sample's vertices and picks",
          static_cast<double>(count), "below 2^32: take fewer seeds or smaller fanouts");
}

void check_sampling(const graph& g, std::size_t seeds, const sampling_options& options) {
  const bool is_latest = options.choice == neighbor_choice::latest;
  if (options.choice > neighbor_choice::latest) {
    throw invalid_input("`choice` is none of uniform, weighted and latest");
  }
  if (is_latest && options.before.width() == 0) {
    throw invalid_input("to take the latest neighbours, give each seed a time in `before`");
  }
  if (is_latest && options.with_replacement) {
    throw invalid_input("the latest neighbours cannot be taken with replacement");
  }
  if (options.incoming && !g.ref().has_in_edges()) {
    throw invalid_input("sampling incoming arcs needs a graph made with graph_options::in_edges");
  }
  if (options.before.width() > 0) require_entries("`before`", options.before.size(), seeds, "seed");
  require_places(seeds);
}

/// The arcs of one hop, grouped by the vertex that they were sampled from, their *center*.
struct picked_arcs {
  device_array<std::uint64_t> room_starts;
  device_array<std::uint32_t> indices;
  device_array<std::uint64_t> edge_starts;
  std::size_t edges = 0;
};

// The sampler's members are public only because nvcc allows no lambda in a private member.
struct sampler {
  const graph& g;
  const sampling_options& options;
  bool disjoint;
  time_array before;  ///< Each seed's time limit.
  arc_picker picker;
  device_array<member> members;
  std::size_t first_center = 0;  ///< The members from here on are still to be sampled from.

  [[nodiscard]] std::size_t centers() const { return members.size() - first_center; }

  [[nodiscard]] picked_arcs pick_arcs() const {
    const member* const own = members.data() + first_center;
    picked_arcs picked;
    picked.room_starts =
        prefix_sums<std::uint64_t>(centers(), [own, picker = picker] VESPID_DEVICE(std::size_t i) {
          return picker.room(picker.lists.degree(target_of(own[i])));
        });
    const std::uint64_t room = read_back(picked.room_starts.data() + centers());
    require_places(members.size() + room);
    picked.indices = make_array<std::uint32_t>(room);
    auto keys = make_array<std::uint64_t>(picker.may_use_keys() ? room : 0);
    auto counts = make_array<std::uint32_t>(centers());

    for_each_group(
        centers(), [own, picker = picker, before = before, first = first_center,
                    random = random_stream(options.seed), start = picked.room_starts.data(),
                    key = keys.data(), index = picked.indices.data(), count = counts.data()]
        VESPID_DEVICE(group lanes, std::size_t i) {
          const center from{target_of(own[i]),
                            before.values == nullptr ? never : before[source_of(own[i])],
                            random.branch(first + i)};
          const std::uint32_t made =
              picker.pick(lanes, from, key == nullptr ? key : key + start[i], index + start[i]);
          if (lanes.rank() == 0) count[i] = made;
        });
    if (options.choice == neighbor_choice::weighted) check_picked_weights();
    picked.edge_starts = prefix_sums<std::uint64_t>(
        centers(), [count = counts.data()] VESPID_DEVICE(std::size_t i) { return count[i]; });
    picked.edges = read_back(picked.edge_starts.data() + centers());
    return picked;
  }

  void check_picked_weights() const {
    const arc_key bad = read_back(picker.first_bad_arc);
    if (bad == arc_picker::no_bad_arc) return;
    const auto weight = evaluate<double>([bad, lists = picker.lists] VESPID_DEVICE() {
      return lists.weight(lists.find(source_of(bad), target_of(bad)));
    });
    const arc_key edge = options.incoming ? key_of(target_of(bad), source_of(bad)) : bad;
    refuse_weight(source_of(edge), target_of(edge), weight, "sampling by weight");
  }

  /// Fills the hop's centers, and returns the slot of each of its edges.
  device_array<slot_id> list_edges(const picked_arcs& picked, sampled_hop& hop) const {
    hop.centers = make_array<std::uint32_t>(picked.edges);
    auto slots = make_array<slot_id>(picked.edges);
    for_each_group(centers(), [lists = picker.lists, known = members.data(), first = first_center,
                               room = picked.room_starts.data(), index = picked.indices.data(),
                               start = picked.edge_starts.data(), center_of = hop.centers.data(),
                               slot = slots.data()] VESPID_DEVICE(group lanes, std::size_t i) {
      const slot_id list = lists.first_slot(target_of(known[first + i]));
      for (std::uint64_t k = lanes.rank(); k < start[i + 1] - start[i]; k += group::size) {
        center_of[start[i] + k] = static_cast<std::uint32_t>(first + i);
        slot[start[i] + k] = list + index[room[i] + k];
      }
    });
    return slots;
  }

  void gather_values(const device_array<slot_id>& slots, sampled_hop& hop) const {
    const slot_id* const slot = slots.data();
    const graph_ref lists = picker.lists;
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

  /// Fills the hop's neighbors, and makes the new vertices among them the next centers.
  void number_ends(const device_array<slot_id>& slots, sampled_hop& hop) {
    const std::size_t known = members.size();
    const std::size_t edges = slots.size();
    // The members so far, and then the end of each edge.
    const auto member_at = [known, lists = picker.lists, old = members.data(), slot = slots.data(),
                            center_of = hop.centers.data()] VESPID_DEVICE(std::size_t i) {
      return i < known
                 ? old[i]
                 : key_of(source_of(old[center_of[i - known]]), lists.target(slot[i - known]));
    };
    least_by_key table(known + edges);
    const least_by_key_ref appearances = table.ref();
    for_each(known + edges,
             [=] VESPID_DEVICE(std::size_t i) { appearances.offer(member_at(i), i); });
    hop.neighbors = tabulate<std::uint32_t>(edges, [=] VESPID_DEVICE(std::size_t e) {
      return static_cast<std::uint32_t>(appearances.least(member_at(known + e)));
    });

    std::uint32_t* const place = hop.neighbors.data();
    const auto new_before = prefix_sums<std::uint32_t>(
        edges, [=] VESPID_DEVICE(std::size_t e) { return place[e] == known + e; });
    auto grown = make_array<member>(known + read_back(new_before.data() + edges));
    for_each(known + edges,
             [=, rank = new_before.data(), out = grown.data()] VESPID_DEVICE(std::size_t i) {
               const std::size_t first = i < known ? i : place[i - known];
               const std::size_t number = first < known ? first : known + rank[first - known];
               if (first == i) out[number] = member_at(i);
               if (i >= known) place[i - known] = static_cast<std::uint32_t>(number);
             });
    members = std::move(grown);
    first_center = known;
  }

  sampled_hop take_hop(std::uint32_t fanout) {
    picker.fanout = fanout;
    picker.with_replacement = options.with_replacement && fanout != all_neighbors;
    sampled_hop hop;
    const device_array<slot_id> slots = list_edges(pick_arcs(), hop);
    gather_values(slots, hop);
    number_ends(slots, hop);
    return hop;
  }
};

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

neighbor_sample sample(sampler& state, std::span<const vertex_id> seeds) {
  state.members = tabulate<member>(
      seeds.size(), [seed = seeds.data(), disjoint = state.disjoint] VESPID_DEVICE(std::size_t i) {
        return key_of(disjoint ? static_cast<std::uint32_t>(i) : 0, seed[i]);
      });
  neighbor_sample result{.vertices_within = {seeds.size()}};
  for (const std::uint32_t fanout : state.options.fanouts) {
    result.hops.push_back(state.take_hop(fanout));
    result.vertices_within.push_back(state.members.size());
  }
  const member* const members = state.members.data();
  result.vertices = tabulate<vertex_id>(
      state.members.size(), [=] VESPID_DEVICE(std::size_t i) { return target_of(members[i]); });
  result.seed_of =
      tabulate<std::uint32_t>(state.disjoint ? state.members.size() : 0,
                              [=] VESPID_DEVICE(std::size_t i) { return source_of(members[i]); });
  return result;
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
  auto first_bad_arc = make_filled<arc_key>(1, arc_picker::no_bad_arc);
  sampler state{.g = g,
                .options = options,
                .disjoint = options.disjoint || is_timed,
                .before = before,
                .picker = {lists, options.choice, times, first_bad_arc.data()}};
  return sample(state, seeds);
}

}  // namespace vespid::detail
