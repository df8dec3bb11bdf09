// Iterations in which only the vertices that are far from their due rank take part, as one resident
// kernel. In each round those vertices take their due rank and pass the difference along their
// arcs; the vertices at the other ends are considered for the next round.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include <vespid/algorithms/detail/incremental/pagerank/ranks.hpp>
#include <vespid/algorithms/detail/incremental/vertex_marks.hpp>
#include <vespid/algorithms/detail/reduce_lists.hpp>
#include <vespid/parallel/detail/grid_loops.hpp>
#include <vespid/parallel/detail/long_list_queue.hpp>

namespace vespid::detail::inline VESPID_BACKEND::ranking {

struct push_tuning {
  /// A vertex's work is its degree plus 1. The vertex takes part if its residual for each unit of
  /// work is this many times the mean that the round expects.
  static constexpr double least_density = 4;
  /// An arc takes 6 to 24 times as long in a push as in a whole iteration, and an iteration also
  /// converges faster. So a round that does more than this share of an iteration's work is the
  /// last.
  static constexpr double widest_round = 1.0 / 32;
  static constexpr unsigned most_rounds = 64;
};

struct changed_share {
  vertex_id vertex;
  double before;
};

struct round_size {
  vertex_id vertices;
  std::uint64_t work;
};

struct outflow {
  slot_id first = 0;
  double before = 0;
  double after = 0;
};

/// The body of the resident kernel.
struct pusher {
  ranks_ref ranks;
  changed_share* frontier;
  round_size* sizes;  ///< The size of each round.
  vertex_marks reached;
  long_list_queue<outflow> long_lists;
  double first_least_residual;  ///< The first round's threshold, for each unit of a vertex's work.
  unsigned rounds;
  std::uint64_t most_work;

  /// Makes the first frontier, as the body of a loop over vertices.
  VESPID_DEVICE void operator()(std::size_t v) const {
    consider(static_cast<vertex_id>(v), first_least_residual, sizes[0]);
  }

  VESPID_DEVICE void operator()(const grid& all, nothing& /*local*/) const {
    double least_residual = first_least_residual;
    for (unsigned round = 0; sizes[round].vertices > 0; ++round) {
      pass_on(all, sizes[round]);
      const bool is_last = round + 1 == rounds || sizes[round].work > most_work;
      least_residual *= ranks.damping;
      const std::size_t words = vertex_marks::words_for(ranks.steps.graph.id_bound());
      distribute_cyclic(all, words, [&](std::size_t i, bool exists) {
        if (!exists || reached.words[i] == 0) return;
        ranks.dirty.mark(i * 32);
        for (std::uint32_t bits = is_last ? 0 : reached.words[i]; bits != 0; bits &= bits - 1) {
          consider(static_cast<vertex_id>(i * 32 + lowest_bit(bits)), least_residual,
                   sizes[round + 1]);
        }
        reached.words[i] = 0;
      });
      if (is_last) return;
      all.sync();
    }
  }

  VESPID_DEVICE void consider(vertex_id v, double least_residual, round_size& size) const {
    const double due = ranks.due(v);
    const double work = ranks.steps.graph.degree(v) + 1.0;
    if (std::fabs(due - ranks.held(v)) <= least_residual * work) return;
    frontier[add_together(size.vertices, 1)] = {v, ranks.share[v]};
    ranks.share.set(v, due / ranks.steps.divisor(v));
  }

  VESPID_DEVICE void pass_on(const grid& all, round_size& size) const {
    const graph_ref& graph = ranks.steps.graph;
    const auto visit = [&](const outflow& own, std::uint64_t index) {
      const slot_id slot = own.first + index;
      const vertex_id target = graph.target(slot);
      atomic_add(ranks.arriving[target],
                 ranks.flow_of(own.after, graph, slot) - ranks.flow_of(own.before, graph, slot));
      reached.mark(target);
    };
    std::uint64_t work = 0;
    distribute_cyclic(all, size.vertices, [&](std::size_t i, bool exists) {
      outflow own;
      std::uint32_t degree = 0;
      if (exists) {
        const auto [v, before] = frontier[i];
        own = {graph.first_slot(v), before, ranks.share[v]};
        degree = graph.degree(v);
        work += degree + 1;
      }
      long_lists.start(all.lanes(), own, degree, visit);
    });
    work = reduce_lanes(all.lanes(), work);
    if (all.lanes().rank() == 0 && work > 0) atomic_add(size.work, work);
    long_lists.complete(all, visit);
  }
};

/// Runs as many rounds as would bring the change well within the tolerance if all vertices took
/// part: each round then multiplies the residuals by the damping, or less. Returns false if the
/// residuals have spread too widely to go on. The first round considers the dirty blocks.
inline bool push(const ranks_ref& ranks, const dirty_blocks& dirty, const rank_totals& now,
                 double tolerance) {
  const graph_ref& graph = ranks.steps.graph;
  const auto whole_work = static_cast<double>(graph.num_arcs() + graph.id_bound());
  const auto rounds = static_cast<unsigned>(
      std::clamp(std::ceil(std::log(tolerance / 2 / now.change()) / std::log(ranks.damping)), 1.0,
                 double{push_tuning::most_rounds}));
  auto frontier = make_array<changed_share>(graph.id_bound());
  auto sizes = make_zeros<round_size>(rounds);
  auto reached = make_marks(graph.id_bound());
  long_list_storage<outflow> long_lists;
  const pusher kernel{ranks,
                      frontier.data(),
                      sizes.data(),
                      {reached.data()},
                      long_lists.reserve(graph.num_arcs() / long_list_queue<outflow>::slice_length),
                      push_tuning::least_density * now.residuals / whole_work,
                      rounds,
                      static_cast<std::uint64_t>(push_tuning::widest_round * whole_work)};
  for_each_dirty(dirty, kernel);
  constexpr std::size_t arcs_per_group = group::size == 1 ? 4096 : 256;
  run_resident<nothing>(graph.num_arcs() / arcs_per_group, kernel);
  return evaluate<bool>([kernel] VESPID_DEVICE() {
    for (unsigned round = 0; round < kernel.rounds; ++round) {
      if (kernel.sizes[round].work > kernel.most_work) return false;
    }
    return true;
  });
}

}  // namespace vespid::detail::inline VESPID_BACKEND::ranking
