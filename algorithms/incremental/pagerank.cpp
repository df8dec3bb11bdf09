// An update corrects the flows along the changed arcs, which leaves residuals at their ends:
// differences between the rank held and the rank due (ranks.hpp). The update pushes those residuals
// on for as long as they are local, and ends with whole iterations if they have spread. Its test of
// convergence is always made on all vertices, from sums that are exact, so errors cannot add up
// from batch to batch.
#include <vespid/algorithms/incremental/pagerank.hpp>

#include <limits>
#include <optional>
#include <utility>

#include <vespid/algorithms/detail/checks.hpp>
#include <vespid/algorithms/detail/derived_graph.hpp>
#include <vespid/algorithms/detail/incremental/pagerank/gather.hpp>
#include <vespid/algorithms/detail/incremental/pagerank/push.hpp>
#include <vespid/algorithms/detail/incremental/vertex_arrays.hpp>
#include <vespid/algorithms/multiply.hpp>
#include <vespid/graph/detail/graph_access.hpp>
#include <vespid/graph/detail/staged_batch.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {
namespace ranking {
namespace {

/// Sets the shares from the ranks `start`, and returns the total rank of the sinks.
double share_out(const ranks_ref& ranks, const distribution& start) {
  return reduce(ranks.steps.graph.id_bound(), 0.0, [=] VESPID_DEVICE(std::size_t i) {
    const auto v = static_cast<vertex_id>(i);
    ranks.share.set(v, start(v) / ranks.steps.divisor(v));
    return ranks.steps.leaving(v) > 0 ? 0 : start(v);
  });
}

/// Makes each vertex hold its due rank. The due ranks sum to `total`, and are scaled to sum to 1.
void take_due_ranks(const ranks_ref& ranks, double total) {
  for_each(ranks.steps.graph.id_bound(), [=] VESPID_DEVICE(std::size_t i) {
    const auto v = static_cast<vertex_id>(i);
    ranks.share.set(v, ranks.due(v) / (total * ranks.steps.divisor(v)));
  });
}

void write_ranks(const ranks_ref& ranks, double total, device_array<double>& out) {
  const vertex_id count = ranks.steps.graph.id_bound();
  if (out.size() != count) out = make_array<double>(count);
  for_each(count, [ranks, scale = 1 / total, rank = out.data()] VESPID_DEVICE(std::size_t v) {
    rank[v] = ranks.due(static_cast<vertex_id>(v)) * scale;
  });
}

class rank_follower final : public result_follower<pagerank_result> {
 public:
  rank_follower(const graph& g, const pagerank_options& options)
      : result_follower(g), options_(options) {
    check_walk(g, options);
    personalization_ = {g.device(), options.personalization};
    std::vector<vertex_id> favoured;
    for (vertex_id v = 0; const double share : personalization_.to_host()) {
      if (share > 0) favoured.push_back(v);
      ++v;
    }
    pin_ = graph_access::pins(g).add(std::move(favoured));
    recompute();
    options_.start = {};
  }

  bool repair(const graph_step& step) override {
    const graph& g = followed();
    // A graph may take on weights with its first edges.
    if (arriving_.empty() || !can_keep_ranks() ||
        uses_weights(g, options_) == out_weight_.empty()) {
      return false;
    }
    cover_vertices();
    if (out_weight_.empty()) {
      follow_unweighted(ranks(), step);
    } else if (step.arcs > 0) {
      if (!reweigh_sources(ranks(), out_weight_.data(), step)) return false;
      follow_weighted(ranks(), step);
    }

    // Pushing goes on while it is local, and leaves at most this much of the change.
    constexpr double most_left = 0.75;
    rank_totals now = sum_ranks(ranks());
    for (bool is_gaining = true;
         is_gaining && now.is_in_range() && now.change() > options_.tolerance;) {
      const double before = now.change();
      const bool is_local = push(ranks(), now, options_.tolerance);
      now = sum_ranks(ranks());
      is_gaining = is_local && now.change() < most_left * before;
    }
    if (!now.is_in_range()) return false;

    if (now.change() <= options_.tolerance) {
      write_ranks(ranks(), now.due, result.rank);
      result.iterations = 0;
      result.converged = true;
    } else {
      // Transposing a graph costs as much as scattering a few times more.
      constexpr std::uint32_t most_scatters = 3;
      take_due_ranks(ranks(), now.due);
      iterate(now.due_to_sinks / now.due, now.jumps, most_scatters);
    }
    return true;
  }

  void recompute() override {
    const graph& g = followed();
    lengthen(personalization_, personalization_.empty() ? 0 : g.id_bound(), {});
    options_.personalization = personalization_;
    arriving_ = {};
    if (!can_keep_ranks()) {
      result = run_pagerank(this_backend{}, g, options_);
      return;
    }

    staging copies(g.device());
    const distribution jump = normalized(g, personalization_, "the personalization");
    const distribution start =
        options_.start.empty() ? jump : normalized(g, copies.bring(options_.start), "the start");
    personalization_total_ = jump.total;
    even_jump_ = jump.even_chance;
    out_weight_ = {};
    if (uses_weights(g, options_)) {
      check_weights(g.ref(), "PageRank");
      out_weight_ = run_multiply(this_backend{}, g, make_filled(g.id_bound(), 1.0), {});
    }
    shares_ = share_array(g.id_bound(), floats_suffice(uses_weights(g, options_), options_));
    arriving_ = make_array<amount>(g.id_bound());
    iterate(share_out(ranks(), start), 1, 0);
  }

 private:
  /// Ranks cannot be repaired with a set number of iterations, nor with a tolerance that the
  /// rounding of flows would hide.
  [[nodiscard]] bool can_keep_ranks() const {
    const graph& g = followed();
    const auto roundings = static_cast<double>(g.num_arcs() + g.id_bound());
    const double noise = 8 * (roundings / amounts_in_one + std::numeric_limits<double>::epsilon());
    return g.num_vertices() > 0 && !options_.iterations && options_.max_iterations > 0 &&
           options_.tolerance > noise;
  }

  void cover_vertices() {
    const auto cover = [bound = followed().id_bound()](auto& array) {
      if (!array.empty()) lengthen(array, bound, {});
    };
    cover(shares_.narrow);
    cover(shares_.wide);
    cover(arriving_);
    cover(out_weight_);
  }

  /// A vertex's chance of being jumped to stays as it is when other vertices come and go.
  ranks_ref ranks() {
    const graph_ref graph = followed().ref();
    const distribution jump{graph, personalization_.empty() ? nullptr : personalization_.data(),
                            personalization_.size(), personalization_total_, even_jump_};
    return {{graph, out_weight_.empty() ? nullptr : out_weight_.data(), jump},
            shares_.ref(),
            arriving_.data(),
            options_.damping,
            jumping_};
  }

  /// Power iteration to the end, from held ranks that sum to 1. A graph without in-edges is
  /// transposed after `most_scatters` iterations.
  void iterate(double in_sinks, double jumps, std::uint32_t most_scatters) {
    const graph_ref graph = followed().ref();
    share_array next(graph.id_bound(), !shares_.narrow.empty());
    std::optional<derived_graph> transpose;
    std::optional<list_set> incoming;
    iteration_sums sums{.due = 1, .due_to_sinks = in_sinks};
    for (result.iterations = 1;; ++result.iterations) {
      if (!incoming && (graph.has_in_edges() || result.iterations > most_scatters)) {
        incoming.emplace(transpose.emplace(transposed(graph, !out_weight_.empty())).ref);
      }
      const double damping = options_.damping;
      jumping_ = ((1 - damping) * sums.due + damping * sums.due_to_sinks) / jumps;
      sums = incoming ? pull_all(ranks(), *incoming, next.ref()) : scatter_all(ranks(), next.ref());
      result.converged = sums.residuals <= options_.tolerance;
      if (result.converged || result.iterations == options_.max_iterations) break;
      std::swap(shares_, next);
    }
    write_ranks(ranks(), sums.due, result.rank);
  }

  pagerank_options options_;
  device_array<double> personalization_;
  pinned_vertices::pin pin_;
  double personalization_total_ = 1;
  double even_jump_ = 0;

  share_array shares_;
  device_array<amount> arriving_;    ///< Empty if there are no ranks to repair.
  device_array<double> out_weight_;  ///< Empty if weights are not used.
  double jumping_ = 0;
};

}  // namespace
}  // namespace ranking
}  // namespace VESPID_BACKEND

std::unique_ptr<result_follower<pagerank_result>> follow_pagerank(this_backend /*on*/,
                                                                  const graph& g,
                                                                  const pagerank_options& options) {
  return std::make_unique<ranking::rank_follower>(g, options);
}

}  // namespace vespid::detail
