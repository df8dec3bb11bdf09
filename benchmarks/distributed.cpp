// vespid-bench-mpi: what a sharded graph costs in time and in bytes sent, and how evenly it
// spreads.
//
// Usage: mpirun -n RANKS vespid-bench-mpi [SCALE]    The graph is kron21 unless a scale is given.
//
// Rank 0 also times one device doing the same, and checks the results against it.
#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <string>

#include <vespid/datasets/generate.hpp>
#include <vespid/distributed/algorithms.hpp>
#include <vespid/distributed/communicator.hpp>
#include <vespid/distributed/detail/batch_steps.hpp>
#include <vespid/parallel/error.hpp>

#include "cases.hpp"

namespace vespid::bench {
namespace {

constexpr std::uint32_t iterations = 20;

struct cost {
  double ms = 0;
  double bytes = 0;  ///< Sent by all ranks.
};

edge_batch slice(const coo_arrays& pairs, std::size_t count, std::size_t index = 0,
                 std::size_t slices = 1) {
  const std::size_t first = count * index / slices;
  const std::size_t length = count * (index + 1) / slices - first;
  edge_batch batch{.sources = {pairs.sources.data() + first, length},
                   .targets = {pairs.targets.data() + first, length},
                   .duplicates = on_duplicate::least};
  if (const auto* weights = std::get_if<device_array<float>>(&pairs.weights)) {
    batch.weights = std::span(weights->data() + first, length);
  }
  return batch;
}

class bench {
 public:
  bench(const communicator& ranks, int scale)
      : ranks_(ranks), net_(*detail::network_access::of(ranks)), scale_(scale) {}

  void run() {
    say("kron{} on {} rank(s), {}; MPI is handed {} memory\n\n", scale_, ranks_.size(),
        ranks_.device().name(), net_.sends_from_device() ? "device" : "host");
    say("{:24}{:>10}{:>12}{:>14}\n", "", "ms", "one device", "bytes sent");
    for (const bool weighted : {false, true}) {
      const coo_arrays pairs = generate_pairs(
          graph_kind::kron, {.scale = scale_, .weighted = weighted}, ranks_.device());
      edge_batch own = slice(pairs, pairs.sources.size(), ranks_.rank(), ranks_.size());
      edge_batch all = slice(pairs, leads() ? pairs.sources.size() : 0);
      own.drop_loops = all.drop_loops = true;
      own.duplicates = all.duplicates = on_duplicate::replace;
      sharded_graph shards(ranks_, own, {.num_vertices = vertices()});
      graph whole(all, {.num_vertices = vertices(), .device = ranks_.device()});
      const std::vector<std::uint32_t> degrees = whole.degrees().to_host();
      const auto hub = static_cast<vertex_id>(std::ranges::max_element(degrees) - degrees.begin());
      const vertex_id source = net_.all_gather(hub).front();

      if (weighted) {
        compare("shortest paths", shards, whole,
                [&](const auto& g) { return shortest_paths(g, source).distance; });
        count_spread(shards, whole);
        continue;
      }
      compare("BFS", shards, whole, [&](const auto& g) { return bfs(g, source).depth; });
      compare("components", shards, whole,
              [](const auto& g) { return connected_components(g).label; });
      compare(
          "PageRank, an iteration", shards, whole,
          [](const auto& g) { return pagerank(g, {.iterations = iterations}).rank; }, iterations);
      count_iteration(shards);
      time_directed_batches(shards, whole);
      time_batches("undirected", shards, whole, large_batch());
    }
  }

 private:
  [[nodiscard]] bool leads() const { return ranks_.rank() == 0; }
  [[nodiscard]] vertex_id vertices() const { return vertex_id{1} << scale_; }
  [[nodiscard]] std::size_t large_batch() const {
    return std::min<std::size_t>(10'000'000, std::size_t{8} << scale_);
  }

  template <class... Values>
  void say(fmt::format_string<Values...> format, Values&&... values) const {
    if (leads()) fmt::print(format, std::forward<Values>(values)...);
  }

  template <class Call>
  cost measure(Call call) {
    const std::uint64_t before = ranks_.bytes_sent();
    net_.agree();
    const double ms = host_ms(call);
    return {ms, static_cast<double>(net_.sum(ranks_.bytes_sent() - before))};
  }

  template <class Algorithm>
  void compare(const char* name, const sharded_graph& shards, const graph& whole,
               Algorithm algorithm, double parts = 1) {
    decltype(algorithm(whole)) result;
    cost last;
    const double ms = median_of_rounds([&](int) {
      result = {};
      return (last = measure([&] { result = algorithm(shards); })).ms;
    });
    const auto found = shards.gather(result);
    if (!leads()) return;
    double alone = 0;
    const auto expected = time_call(alone, [&] { return algorithm(whole); }).to_host();
    const auto is_close = [](auto a, auto b) {
      return a == b || (std::is_floating_point_v<decltype(a)> && std::abs(1.0 * a - b) < 1e-6 * b);
    };
    if (!std::ranges::equal(found, expected, is_close)) {
      throw error(fmt::format("{}: the result is not that of one device", name));
    }
    say("{:24}{:10.3f}{:12.3f}{:14.0f}\n", name, ms / parts, alone / parts, last.bytes / parts);
  }

  void count_iteration(const sharded_graph& shards) {
    const auto bytes_for = [&](std::uint32_t count) {
      return measure([&] { pagerank(shards, {.iterations = count}); }).bytes;
    };
    const double one = bytes_for(1);
    say("{:46}{:14.0f}\n", "  each further one", bytes_for(2) - one);
  }

  void time_directed_batches(const sharded_graph& symmetric, const graph& symmetric_whole) {
    const coo_arrays own = symmetric.own_arcs();
    const coo_arrays all = symmetric_whole.to_coo();
    sharded_graph shards(ranks_, slice(own, own.sources.size()),
                         {.directed = true, .num_vertices = vertices()});
    graph whole(slice(all, all.sources.size()),
                {.directed = true, .num_vertices = vertices(), .device = ranks_.device()});
    time_batches("directed", shards, whole, 1000);
    time_batches("directed", shards, whole, large_batch());
    if (leads()) time_packing();
  }

  [[nodiscard]] coo_arrays draw_batch(int round) const {
    return generate_pairs(graph_kind::urand, {.scale = scale_, .seed = 100U + round},
                          ranks_.device());
  }

  /// Each round inserts a new batch, of which every rank brings an equal part, and erases it again.
  void time_batches(const char* kind, sharded_graph& shards, graph& whole, std::size_t size) {
    cost last;
    std::vector<std::uint64_t> arcs;
    const double ms = median_of_rounds([&](int round) {
      const coo_arrays pairs = draw_batch(round);
      const edge_batch own = slice(pairs, size, ranks_.rank(), ranks_.size());
      last = measure([&] { shards.insert_edges(own.sources, own.targets); });
      arcs.push_back(shards.num_arcs());
      shards.erase_edges(own.sources, own.targets);
      return last.ms;
    });
    if (!leads()) return;
    const double alone = median_of_rounds([&](int round) {
      const coo_arrays pairs = draw_batch(round);
      const edge_batch all = slice(pairs, size);
      const double took = host_ms([&] { whole.insert_edges(all.sources, all.targets); });
      if (whole.num_arcs() != arcs.at(round)) throw error("a batch left other arcs than it should");
      whole.erase_edges(all.sources, all.targets);
      return took;
    });
    say("{:24}{:10.3f}{:12.3f}{:14.2f} an update\n", fmt::format("{} {}", size, kind), ms, alone,
        last.bytes / static_cast<double>(size));
  }

  /// The sender's side of a batch, which a lone rank is spared.
  void time_packing() {
    const coo_arrays pairs = draw_batch(0);
    const detail::batch_view batch{
        .count = large_batch(), .sources = pairs.sources.data(), .targets = pairs.targets.data()};
    for (const std::uint32_t owners : {8, 64}) {
      double ms = 0;
      time_call(ms, [&] {
        return detail::dispatch(ranks_.device(), nullptr, [&](auto on) {
          return run_pack_arcs(on, batch, {}, vertex_partition(owners), false);
        });
      });
      say("{:24}{:10.3f}\n", fmt::format("  packed for {} ranks", owners), ms);
    }
  }

  /// The balance that this run has, and then by counting what any number of ranks would have.
  void count_spread(const sharded_graph& shards, const graph& whole) {
    const auto mean = static_cast<double>(shards.num_arcs()) / ranks_.size();
    const std::uint64_t most = std::ranges::max(net_.all_gather(shards.own_lists().num_arcs()));
    say("\nThe fullest rank has {:.4f} times the mean of the arcs.\n", double(most) / mean);
    if (!leads()) return;

    say("\n{:>6}{:>18}{:>28}\n", "ranks", "fullest / mean", "bytes in an iteration");
    const csr_arrays csr = whole.to_csr();
    const std::vector<std::uint64_t> offsets = csr.offsets.to_host();
    const std::vector<vertex_id> targets = csr.targets.to_host();
    for (const std::uint32_t count : {2, 3, 4, 8, 64}) {
      const vertex_partition owners(count);
      std::vector<std::uint64_t> arcs(count);
      std::uint64_t copies = 0;
      for (vertex_id v = 0; v < vertices(); ++v) {
        arcs[owners.owner(v)] += offsets[v + 1] - offsets[v];
        std::uint64_t readers = std::uint64_t{1} << owners.owner(v);
        for (std::uint64_t i = offsets[v]; i < offsets[v + 1]; ++i) {
          readers |= std::uint64_t{1} << owners.owner(targets[i]);
        }
        copies += std::popcount(readers) - 1;
      }
      say("{:6}{:18.4f}{:28}\n", count,
          double(std::ranges::max(arcs) * count) / double(targets.size()), copies * sizeof(float));
    }
  }

  const communicator& ranks_;
  detail::network& net_;
  int scale_;
};

}  // namespace
}  // namespace vespid::bench

int main(int argc, char** argv) {
  int threading = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
  int status = 0;
  try {
    const vespid::communicator ranks(MPI_COMM_WORLD);
    ranks.together([&] { vespid::bench::bench(ranks, argc > 1 ? std::stoi(argv[1]) : 21).run(); });
  } catch (const std::exception& problem) {
    std::ignore = std::fprintf(stderr, "vespid-bench-mpi: %s\n", problem.what());
    status = 1;
  }
  MPI_Finalize();
  return status;
}
