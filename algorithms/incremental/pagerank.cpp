// An update corrects the flows along the changed arcs, which leaves residuals at their ends:
// differences between the rank held and the rank due (ranks.hpp). Once all residuals together pass
// the tolerance, it pushes them on: first near the changes, then wherever they are dense, and at
// last by whole iterations. The flows are exact, so errors cannot add up from batch to batch.
#include <vespid/algorithms/incremental/pagerank.hpp>

#include <limits>
#include <optional>
#include <utility>

#include <vespid/algorithms/detail/checks.hpp>
#include <vespid/algorithms/detail/derived_graph.hpp>
#include <vespid/algorithms/detail/incremental/graph_copies.hpp>
#include <vespid/algorithms/detail/incremental/pagerank/faded_copy.hpp>
#include <vespid/algorithms/detail/incremental/pagerank/gather.hpp>
#include <vespid/algorithms/detail/incremental/pagerank/push.hpp>
#include <vespid/algorithms/detail/incremental/presence_watch.hpp>
#include <vespid/algorithms/detail/leaders.hpp>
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

device_array<double> with_absent_marked(const graph_ref& graph, const device_array<double>& ranks) {
  return tabulate<double>(ranks.size(), [graph, rank = ranks.data()] VESPID_DEVICE(std::size_t v) {
    return graph.contains(static_cast<vertex_id>(v)) ? rank[v] : no_rank;
  });
}

void mark_dirty(const device_array<vertex_id>& vertices, dirty_ref dirty) {
  for_each(vertices.size(), [dirty, vertex = vertices.data()]
           VESPID_DEVICE(std::size_t i) { dirty.mark(vertex[i]); });
}

struct ranked_vertices {
  const double* scores;

  [[nodiscard]] VESPID_DEVICE bool contains(std::size_t v) const { return scores[v] != no_rank; }
};

/// The numbers of a saved state, which its arrays follow.
struct saved_ranks {
  std::uint64_t arcs;
  double jumping;
  double even_jump;
  double personalization_total;
};

class live_ranks final : public rank_follower {
 public:
  live_ranks(const graph& g, const pagerank_options& options, const saved_state& saved)
      : rank_follower(g),
        given_(options),
        options_(options.half_life ? for_faded_copy(options) : options) {
    check_walk(g, options);
    require(options.report_above >= 0, "report_above", options.report_above, "at least 0");
    personalization_ = {g.device(), options.personalization};
    std::vector<vertex_id> favoured;
    for (vertex_id v = 0; const double share : personalization_.to_host()) {
      if (share > 0) favoured.push_back(v);
      ++v;
    }
    pin_ = graph_access::pins(g).add(std::move(favoured));
    if (saved.bytes.empty() || !restore(saved)) recompute();
    publish();
    options_.start = {};
    // A set number of iterations begins from the start every time.
    if (options.iterations) options_.start = start_ = {g.device(), options.start};
  }

  bool repair(const graph_step& given) override {
    const graph_step step = faded_ ? faded_->follow(followed(), given, given_) : given;
    // A graph may take on weights with its first edges.
    if (arriving_.empty() || !can_keep_ranks() ||
        uses_weights(walked(), options_) == out_weight_.empty()) {
      return false;
    }
    graph_ = in_edges_.after(walked(), step).value_or(walked().ref());
    cover_vertices();
    mark_dirty(presence_.flips(followed(), given), dirty_.ref());
    follow_arcs(ranks(), step);
    if (!out_weight_.empty() && step.arcs > 0 &&
        !reweigh_sources(ranks(), out_weight_.data(), step)) {
      return false;
    }
    return converge();
  }

  void recompute() override {
    start_afresh();
    const graph& g = walked();
    if (!can_keep_ranks()) {
      result = run_pagerank(this_backend{}, g, options_);
      due_ = with_absent_marked(graph_, result.rank);
      scale_ = 1;
      return;
    }

    staging copies(g.device());
    const distribution jump = normalized(g, personalization_, "the personalization");
    const distribution start =
        options_.start.empty() ? jump : normalized(g, copies.bring(options_.start), "the start");
    personalization_total_ = jump.total;
    even_jump_ = jump.even_chance;
    if (uses_weights(g, options_)) {
      check_weights(graph_, "PageRank");
      out_weight_ = run_multiply(this_backend{}, g, make_filled(g.id_bound(), 1.0), {});
    }
    shares_ = share_array(g.id_bound(), floats_suffice(uses_weights(g, options_), options_));
    arriving_ = make_array<amount>(g.id_bound());
    iterate(share_out(ranks(), start), 1);
  }

  void publish() override {
    renew_best(dirty_, best_, ranked_vertices{due_.data()});
    changed = report_.publish({due_.data(), scale_}, options_.report_above, dirty_);
  }

  void complete_result() override {
    result.rank = tabulate<double>(due_.size(), scaled_ranks{due_.data(), scale_});
  }

  [[nodiscard]] std::vector<scored_vertex> leaders(std::size_t count) const override {
    std::vector<scored_vertex> found =
        leaders_of(best_, due_.size(), count, ranked_vertices{due_.data()});
    for (scored_vertex& one : found) one.score *= scale_;
    return found;
  }

  [[nodiscard]] saved_state save() const override {
    state_writer out(state_kind::pagerank);
    out.write(saved_ranks{graph_.num_arcs(), jumping_, even_jump_, personalization_total_});
    out.write(report_.reported);
    out.write(shares_.narrow);
    out.write(shares_.wide);
    out.write(out_weight_);
    return std::move(out.state);
  }

 private:
  [[nodiscard]] const graph& walked() const { return faded_ ? faded_->faded() : followed(); }

  /// Ranks cannot be repaired with a set number of iterations, nor with a tolerance that the
  /// rounding of flows would hide.
  [[nodiscard]] bool can_keep_ranks() const {
    const graph& g = walked();
    const auto roundings = static_cast<double>(g.num_arcs() + g.id_bound());
    const double noise = 8 * (roundings / amounts_in_one + std::numeric_limits<double>::epsilon());
    return g.num_vertices() > 0 && !options_.iterations && options_.max_iterations > 0 &&
           options_.tolerance > noise;
  }

  void start_afresh() {
    shares_ = {};
    arriving_ = {};
    out_weight_ = {};
    if (given_.half_life) faded_.emplace(followed(), given_);
    graph_ = walked().ref();
    lengthen(personalization_, personalization_.empty() ? 0 : graph_.id_bound(), {});
    options_.personalization = personalization_;
    presence_.start_from(followed());
    cover_vertices();
    dirty_.mark_all();
  }

  /// Returns false unless the state has ranks that fit the graph and the options.
  bool restore(const saved_state& saved) {
    start_afresh();
    const graph& g = walked();
    state_reader state(saved, state_kind::pagerank);
    const auto numbers = state.read<saved_ranks>();
    report_.reported = state.read_array<double>(g.device());
    require(report_.reported.size() <= g.id_bound(), "the length of the saved ranks",
            static_cast<double>(report_.reported.size()), "at most id_bound()");
    shares_.narrow = state.read_array<float>(g.device());
    shares_.wide = state.read_array<double>(g.device());
    out_weight_ = state.read_array<double>(g.device());
    const bool weighted = uses_weights(g, options_);
    const bool is_narrow = floats_suffice(weighted, options_);
    const auto fits = [&](const auto& array, bool is_used) {
      return array.size() == (is_used ? g.id_bound() : 0);
    };
    if (!can_keep_ranks() || numbers.arcs != g.num_arcs() || !fits(shares_.narrow, is_narrow) ||
        !fits(shares_.wide, !is_narrow) || !fits(out_weight_, weighted)) {
      return false;
    }
    if (weighted) check_weights(graph_, "PageRank");
    jumping_ = numbers.jumping;
    even_jump_ = numbers.even_jump;
    personalization_total_ = numbers.personalization_total;
    arriving_ = make_array<amount>(g.id_bound());
    share_array unused(g.id_bound(), is_narrow);
    pull_all(ranks(), list_set(transposed(graph_, weighted).ref), unused.ref());
    return converge();
  }

  void cover_vertices() {
    const vertex_id bound = followed().id_bound();
    const auto cover = [bound](auto& array) {
      if (!array.empty()) lengthen(array, bound, {});
    };
    cover(shares_.narrow);
    cover(shares_.wide);
    cover(arriving_);
    cover(out_weight_);
    lengthen(due_, bound, no_rank);
    dirty_.cover(bound);
  }

  /// A vertex's chance of being jumped to stays as it is when other vertices come and go.
  ranks_ref ranks() {
    const distribution jump{graph_, personalization_.empty() ? nullptr : personalization_.data(),
                            personalization_.size(), personalization_total_, even_jump_};
    return {{graph_, out_weight_.empty() ? nullptr : out_weight_.data(), jump},
            shares_.ref(),
            arriving_.data(),
            options_.damping,
            jumping_,
            dirty_.ref()};
  }

  rank_totals sum_up() {
    const rank_totals now = sum_ranks(ranks(), dirty_, totals_, due_.data());
    scale_ = 1 / now.due;
    return now;
  }

  [[nodiscard]] bool needs_work(const rank_totals& now) const {
    return now.is_in_range() && now.change() > options_.tolerance;
  }

  /// Pushes from the dirty blocks for as long as that gains much. Returns false if the residuals
  /// have spread too widely for it.
  bool push_while_gaining(rank_totals& now) {
    constexpr double most_left = 0.75;
    while (needs_work(now)) {
      const double before = now.change();
      const bool is_local = push(ranks(), dirty_, now, options_.tolerance);
      now = sum_up();
      if (!is_local || now.change() >= most_left * before) return is_local;
    }
    return true;
  }

  /// Returns false if the ranks have gone out of range.
  bool converge() {
    rank_totals now = sum_up();
    if (push_while_gaining(now) && needs_work(now)) {
      dirty_.mark_all();
      push_while_gaining(now);
    }
    result.iterations = 0;
    result.converged = true;
    if (!needs_work(now)) return now.is_in_range();
    take_due_ranks(ranks(), now.due);
    iterate(now.due_to_sinks / now.due, now.jumps);
    return true;
  }

  /// Power iteration to the end, from held ranks that sum to 1.
  void iterate(double in_sinks, double jumps) {
    share_array next(graph_.id_bound(), !shares_.narrow.empty());
    const derived_graph transpose = transposed(graph_, !out_weight_.empty());
    const list_set incoming(transpose.ref);
    iteration_sums sums{.due = 1, .due_to_sinks = in_sinks};
    for (result.iterations = 1;; ++result.iterations) {
      const double damping = options_.damping;
      jumping_ = ((1 - damping) * sums.due + damping * sums.due_to_sinks) / jumps;
      sums = pull_all(ranks(), incoming, next.ref());
      result.converged = sums.residuals <= options_.tolerance;
      if (result.converged || result.iterations == options_.max_iterations) break;
      std::swap(shares_, next);
    }
    dirty_.mark_all();
    sum_up();
  }

  pagerank_options given_;
  pagerank_options options_;  ///< For walked().
  device_array<double> personalization_;
  device_array<double> start_;
  pinned_vertices::pin pin_;
  double personalization_total_ = 1;
  double even_jump_ = 0;

  std::optional<faded_copy> faded_;
  in_edge_supply in_edges_;
  presence_watch presence_;
  graph_ref graph_{graph_view{}};  ///< Its lists may be read only during an update.

  share_array shares_;
  device_array<amount> arriving_;    ///< Empty if there are no ranks to repair.
  device_array<double> out_weight_;  ///< Empty if weights are not used.
  double jumping_ = 0;

  dirty_blocks dirty_;
  device_array<rank_totals> totals_;
  device_array<best_score> best_;
  device_array<double> due_;
  double scale_ = 1;  ///< Makes the due ranks sum to 1.
  rank_report report_;
};

}  // namespace
}  // namespace ranking
}  // namespace VESPID_BACKEND

std::unique_ptr<rank_follower> follow_pagerank(this_backend /*on*/, const graph& g,
                                               const pagerank_options& options,
                                               const saved_state& saved) {
  return std::make_unique<ranking::live_ranks>(g, options, saved);
}

}  // namespace vespid::detail
