// vespid-scale: graphs as large, as lopsided and as long-lived as a GPU allows. Each is chosen so
// that arithmetic gives the right answers. A figure is the time that Vespid's own calls took.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include <vespid/algorithms/bfs.hpp>
#include <vespid/algorithms/components.hpp>
#include <vespid/graph/events/event_graph.hpp>
#include <vespid/graph/ids/id_map.hpp>
#include <vespid/parallel/detail/backend.hpp>
#include <vespid/parallel/error.hpp>

#include "cases.hpp"

namespace vespid::bench {
namespace {

using detail::mix;
using std::size_t;
using std::uint32_t;
using std::uint64_t;

struct update {
  vertex_id source;
  vertex_id target;
  update_kind kind = update_kind::insert;
};

/// Applies update_at(i) for each i below `count`, and returns the milliseconds.
template <class UpdateAt>
double apply_each(graph& g, size_t count, UpdateAt update_at) {
  const auto sources =
      detail::tabulate<vertex_id>(count, [=] __device__(size_t i) { return update_at(i).source; });
  const auto targets =
      detail::tabulate<vertex_id>(count, [=] __device__(size_t i) { return update_at(i).target; });
  const auto kinds =
      detail::tabulate<update_kind>(count, [=] __device__(size_t i) { return update_at(i).kind; });
  detail::runtime_of(g.device()).finish();
  return host_ms([&] { g.apply({.sources = sources, .targets = targets, .kinds = kinds}); });
}

/// `most_held` is for each half of a run.
void expect_level_memory(outcome& result, const std::string& size,
                         std::span<const size_t, 2> most_held) {
  result.expect(most_held[1] <= most_held[0] + (most_held[0] / 20), "memory went on growing");
  result.note = size + "; at most " + std::to_string(most_held[0] / 1'000'000) +
                " MB in the first half, " + std::to_string(most_held[1] / 1'000'000) +
                " in the second";
}

void record(outcome& result, const std::string& step, double ms) {
  result.figure += ms;
  result.note += (result.note.empty() ? "" : ", ") + step + " " + decimal(ms, 1);
}

template <class DepthOf>
void expect_depths(outcome& result, const graph& g, vertex_id source, DepthOf depth_of) {
  bfs_result found;
  record(result, "BFS", host_ms([&] { found = bfs(g, source); }));
  const size_t wrong =
      detail::reduce(g.id_bound(), size_t{0}, [=, depth = found.depth.data()] __device__(size_t v) {
        return size_t{depth[v] != depth_of(static_cast<vertex_id>(v))};
      });
  result.expect_equal("wrong depths", wrong, 0);
}

void expect_components(outcome& result, const graph& g, uint64_t count) {
  components_result found;
  record(result, "components", host_ms([&] { found = connected_components(g); }));
  result.expect_equal("components", found.count, count);
}

uint64_t checksum_of(const graph& g) {
  return detail::reduce(g.id_bound(), uint64_t{0}, [lists = g.ref()] __device__(size_t v) {
    uint64_t sum = 0;
    for (const vertex_id w : lists.neighbors(static_cast<vertex_id>(v))) sum += mix(v << 32 | w);
    return sum;
  });
}

/// Ids that differ in one bit are joined, so a distance is the number of bits that differ.
void hypercube(outcome& result) {
  constexpr uint32_t bits = 28;
  constexpr vertex_id corners = 1U << bits;
  constexpr vertex_id part = 1U << 22;
  graph g({.directed = true, .num_vertices = corners});
  double ms = 0;
  for (vertex_id first = 0; first < corners; first += part) {
    ms += apply_each(g, size_t{part} * bits, [=] __device__(size_t i) {
      const auto v = static_cast<vertex_id>(first + (i / bits));
      return update{v, v ^ (1U << (i % bits))};
    });
  }
  record(result, std::to_string(g.num_arcs()) + " arcs: build", ms);
  result.expect_equal("arcs", g.num_arcs(), uint64_t{corners} * bits);
  expect_depths(result, g, 0, [] __device__(vertex_id v) -> uint32_t { return __popc(v); });

  record(result, "cut in two", apply_each(g, corners, [] __device__(size_t i) {
           const auto v = static_cast<vertex_id>(i);
           return update{v, v ^ 1U, update_kind::erase};
         }));
  expect_components(result, g, 2);
  apply_each(g, 1, [] __device__(size_t) { return update{0, corners - 1}; });
  expect_depths(result, g, 0, [] __device__(vertex_id v) -> uint32_t {
    return v % 2 == 0 ? __popc(v) : 1 + bits - __popc(v);
  });
}

/// Each part is some vertices with lists of their own. Parts go in until one is refused.
void full_device(outcome& result) {
  constexpr size_t degree = 1024;
  constexpr size_t part = size_t{1} << 26;
  // With weights, an H100's memory ends before the graph's addresses do.
  graph g({.directed = true, .weights = weight_type::float64});
  const auto apply_part = [&](size_t number, update_kind kind) {
    result.figure += apply_each(g, part, [=] __device__(size_t i) {
      return update{static_cast<vertex_id>(((number * part) + i) / degree),
                    static_cast<vertex_id>(i % degree), kind};
    });
  };
  const auto expect_parts = [&](size_t first, size_t end) {
    result.expect_equal("arcs", g.num_arcs(), (end - first) * part);
    const uint64_t checksum =
        detail::reduce((end - first) * part, uint64_t{0}, [=] __device__(size_t i) {
          return mix((((first * part) + i) / degree) << 32 | (i % degree));
        });
    result.expect_equal("checksum", checksum_of(g), checksum);
  };

  size_t parts = 0;
  try {
    for (;; ++parts) apply_part(parts, update_kind::insert);
  } catch (const out_of_memory& refusal) {
    result.note = std::to_string(g.num_arcs()) + " arcs in " +
                  decimal(static_cast<double>(g.memory().held) / 1e9, 1) +
                  " GB, then: " + refusal.what();
  }
  expect_parts(0, parts);
  apply_part(0, update_kind::erase);
  apply_part(1, update_kind::erase);
  apply_part(parts, update_kind::insert);
  expect_parts(2, parts + 1);
}

void star(outcome& result) {
  constexpr vertex_id leaves = 100'000'000;
  graph g;
  record(result, "insert", apply_each(g, leaves, [] __device__(size_t i) {
           return update{0, static_cast<vertex_id>(i + 1)};
         }));
  record(result, "erase a tenth", apply_each(g, leaves / 10, [] __device__(size_t i) {
           return update{static_cast<vertex_id>(10 * (i + 1)), 0, update_kind::erase};
         }));
  record(result, "insert one", apply_each(g, 1, [] __device__(size_t) { return update{0, 10}; }));
  expect_depths(result, g, 1, [] __device__(vertex_id v) -> uint32_t {
    if (v <= 1) return 1 - v;
    return v % 10 == 0 && v != 10 ? unreached : 2;
  });
  expect_components(result, g, leaves / 10);
}

void path(outcome& result) {
  constexpr vertex_id length = 10'000'000;
  graph g;
  record(result, "insert", apply_each(g, length - 1, [] __device__(size_t i) {
           return update{static_cast<vertex_id>(i), static_cast<vertex_id>(i + 1)};
         }));
  expect_components(result, g, 1);
  expect_depths(result, g, length / 2, [] __device__(vertex_id v) -> uint32_t {
    return v < length / 2 ? (length / 2) - v : v - (length / 2);
  });
  record(result, "cut", apply_each(g, 999, [] __device__(size_t i) {
           const auto v = static_cast<vertex_id>((i + 1) * (length / 1000));
           return update{v - 1, v, update_kind::erase};
         }));
  expect_components(result, g, 1000);
}

/// Random updates to a fixed set of possible arcs, of which about half are present in the end.
struct soak_stream {
  static constexpr uint32_t vertex_bits = 22;
  static constexpr uint32_t choice_bits = 6;
  static constexpr size_t possible = size_t{1} << (vertex_bits + choice_bits);

  static __device__ size_t arc_at(uint64_t position) { return mix(position) % possible; }
  static __device__ bool inserts_at(uint64_t position) { return mix(position) >> 63 != 0; }

  /// The choices of one vertex differ in their lowest bits.
  static __device__ update ends_of(size_t arc) {
    const auto high = static_cast<vertex_id>(mix(~arc) >> (64 - vertex_bits + choice_bits));
    return {static_cast<vertex_id>(arc >> choice_bits),
            high << choice_bits | static_cast<vertex_id>(arc % (1U << choice_bits))};
  }
};

/// The count beside the graph keeps only the position of each possible arc's last update.
void soak(outcome& result) {
  constexpr size_t batch = 10'000'000;
  constexpr size_t batches = 1000;
  auto last_positions = detail::make_zeros<uint64_t>(soak_stream::possible);
  uint64_t* const last = last_positions.data();
  graph g({.directed = true, .num_vertices = 1U << soak_stream::vertex_bits});
  size_t most_held[2] = {};  // In each half of the stream.
  for (size_t number = 0; number < batches; ++number) {
    const uint64_t first = 1 + (number * batch);
    result.figure += apply_each(g, batch, [=] __device__(size_t i) {
      update next = soak_stream::ends_of(soak_stream::arc_at(first + i));
      if (!soak_stream::inserts_at(first + i)) next.kind = update_kind::erase;
      return next;
    });
    detail::for_each(batch, [=] __device__(size_t i) {
      detail::atomic_max(last[soak_stream::arc_at(first + i)], first + i);
    });
    size_t& most = most_held[2 * number / batches];
    most = std::max(most, g.memory().held);
  }

  const uint64_t checksum =
      detail::reduce(soak_stream::possible, uint64_t{0}, [=] __device__(size_t arc) -> uint64_t {
        if (last[arc] == 0 || !soak_stream::inserts_at(last[arc])) return 0;
        const update ends = soak_stream::ends_of(arc);
        return mix(uint64_t{ends.source} << 32 | ends.target);
      });
  result.expect_equal("checksum", checksum_of(g), checksum);
  g.validate();
  expect_level_memory(result, std::to_string(g.num_arcs()) + " arcs", most_held);
}

/// The names of `count` accounts from number `first` on, as 16 hexadecimal digits each.
id_array account_names(uint64_t first, size_t count) {
  constexpr size_t length = 16;
  return {id_kind::text,
          detail::tabulate<std::int64_t>(
              count + 1, [] __device__(size_t i) { return std::int64_t(i * length); }),
          detail::tabulate<char>(count * length, [first] __device__(size_t i) {
            const auto digit = static_cast<char>(mix(first + i / length) >> i % length * 4 & 15);
            return static_cast<char>(digit < 10 ? '0' + digit : 'a' + digit - 10);
          })};
}

/// Gives the positions of the expired accounts back to the map, once they are enough.
void forget_expired(id_map& names, const event_graph& g) {
  const device_array<vertex_id> free = g.reusable_positions(names.bound() - names.size());
  if (free.empty()) return;
  const auto kept = detail::select<vertex_id>(
      names.bound(),
      [live = g.graph().ref()] __device__(size_t v) {
        return live.contains(static_cast<vertex_id>(v));
      },
      [] __device__(size_t v) { return static_cast<vertex_id>(v); });
  names =
      id_map::placed(names.kind(), names.device(), names.ids_at(kept), kept, names.bound(), free);
}

/// Each account is paid by the one before it, and pays the next, so the window is always one path.
void ever_new_names(outcome& result) {
  constexpr size_t batch = 2'000'000;
  constexpr size_t batches = 500;
  constexpr size_t live_batches = 4;
  event_graph g(
      {.window = live_batches - 1, .graph = {.directed = true, .device = device::cuda()}});
  id_map names(id_kind::text, device::cuda());
  size_t most_held[2] = {};
  for (size_t b = 0; b < batches; ++b) {
    const id_array payers = account_names(b * batch, batch);
    const id_array payees = account_names(b * batch + 1, batch);
    const auto times = detail::make_filled(batch, static_cast<std::int64_t>(b));
    result.figure += host_ms([&] {
      forget_expired(names, g);
      const id_proposal ends = names.propose(payers, payees);
      g.append({ends.sources(), ends.targets()}, times);
      names.commit(ends);
    });
    size_t& most = most_held[2 * b / batches];
    most = std::max(most, g.memory().held);
  }
  result.expect_equal("events", g.num_events(), live_batches * batch);
  result.expect_equal("accounts", g.graph().num_vertices(), live_batches * batch + 1);
  result.expect_equal("components", connected_components(g).count, 1);
  g.validate();
  result.expect(names.bound() <= 3 * live_batches * batch, "the positions went on growing");
  expect_level_memory(result, std::to_string(names.bound()) + " positions", most_held);
}

void add_all() {
  add_case("scale/star", star);
  add_case("scale/path", path);
  add_case("scale/soak", soak);
  add_case("scale/names", ever_new_names);
  add_case("scale/hypercube", hypercube);
  add_case("scale/full", full_device);
}

const family trials(add_all);

}  // namespace
}  // namespace vespid::bench
