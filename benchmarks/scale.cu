// vespid-scale: graphs as large, as lopsided and as long-lived as a GPU allows. Each is chosen so
// that arithmetic gives the right answers. A figure is the time that Vespid's own calls took.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>

#include <vespid/algorithms/bfs.hpp>
#include <vespid/algorithms/components.hpp>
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
  result.expect(most_held[1] <= most_held[0] + (most_held[0] / 20), "memory went on growing");
  result.note = std::to_string(g.num_arcs()) + " arcs; at most " +
                std::to_string(most_held[0] / 1'000'000) + " MB in the first half, " +
                std::to_string(most_held[1] / 1'000'000) + " in the second";
}

void add_all() {
  add_case("scale/star", star);
  add_case("scale/path", path);
  add_case("scale/soak", soak);
  add_case("scale/hypercube", hypercube);
  add_case("scale/full", full_device);
}

const family trials(add_all);

}  // namespace
}  // namespace vespid::bench
