// Communities are kept current in three ways, each costlier and rarer than the one before. Which
// ways are due depends on the churn: the weight that has come and gone, as a share of the whole.
//
//   1. After every step they are repaired where it touched them (detail/incremental/communities/)
//   2. An iteration of Leiden starts from them, and can merge and divide them.
//   3. A fresh run is compared with them, in case they suit only the graph of long ago. It
//      replaces them only if it is clearly better, since its communities may be quite different.
#include <vespid/algorithms/incremental/communities.hpp>

#include <cmath>
#include <optional>
#include <utility>

#include <vespid/algorithms/detail/incremental/communities/ids.hpp>
#include <vespid/algorithms/detail/incremental/communities/repair.hpp>
#include <vespid/algorithms/detail/leiden/bad_input.hpp>
#include <vespid/algorithms/detail/leiden/first_level.hpp>
#include <vespid/algorithms/detail/leiden/iterate.hpp>
#include <vespid/algorithms/detail/leiden/modularity.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {
namespace clustering {
namespace {

struct schedule {
  static constexpr double churn_for_iteration = 0.01;
  static constexpr double churn_for_fresh_run = 0.1;
  /// On a graph with fewer edges, luck alone moves a fresh run's modularity by 0.01.
  static constexpr std::uint64_t few_edges = 8192;
  static constexpr double clearly_better = 0.002;
  /// If a fresh run has fewer iterations than this, an extra iteration beside it would add too much
  /// to the time.
  static constexpr std::uint32_t long_fresh_run = 4;
};

/// The volume that the step's new and changed arcs bring, at most.
mass volume_gained(const graph_ref& graph, weight_scale scale, const graph_step& step) {
  const mass arcs = reduce(step.arcs, mass{0}, [=] VESPID_DEVICE(std::size_t i) -> mass {
    if (step.kinds[i] == change_kind::erased) return 0;
    if (!scale.use_weights) return step.kinds[i] == change_kind::inserted ? scale(graph, 0) : 0;
    return scale(graph, graph.find(source_of(step.keys[i]), target_of(step.keys[i])));
  });
  return graph.directed() ? 2 * arcs : arcs;
}

device_array<vertex_id> checked_ids(std::span<const vertex_id> given, vertex_id id_bound) {
  device_array<vertex_id> ids(this_device(), given);
  const std::size_t too_large = detail::reduce(
      ids.size(), std::size_t{0}, [id_bound, id = ids.data()] VESPID_DEVICE(std::size_t v) {
        return std::size_t{id[v] >= id_bound && id[v] != no_vertex};
      });
  if (too_large > 0 || ids.size() > id_bound) {
    throw invalid_input(
        "the earlier communities have more vertices, or larger ids, than the graph");
  }
  return ids;
}

class community_follower final : public result_follower<leiden_result> {
 public:
  community_follower(const graph& g, const leiden_options& options,
                     std::span<const vertex_id> earlier)
      : result_follower(g), options_(options) {
    check_options(options);
    if (!earlier.empty()) result.community = checked_ids(earlier, g.id_bound());
    recompute();
  }

  bool repair(const graph_step& step) override {
    const graph_ref graph = followed().ref();
    const weight_scale old_scale = scale_;
    const auto old_total = static_cast<double>(shared_.model.total);
    level first = take_first_level();
    count_churn(std::ldexp(old_total, scale_.exponent - old_scale.exponent),
                static_cast<double>(volume_gained(graph, scale_, step)));

    auto marks = make_marks(graph.id_bound());
    const vertex_marks touched{marks.data()};
    reweigh(best_.communities, volumes_, first);
    move_ends(shared_, first, best_.communities, step, touched);
    const mass cut = split_touched(first, best_.communities, touched);
    best_.modularity =
        modularity(best_.communities.volumes, shared_.model.total, cut, options_.resolution);
    best_.iterations = 0;

    const bool is_small = followed().num_edges() < schedule::few_edges;
    const bool fresh_run_is_due = since_fresh_run_ > (is_small ? 0 : schedule::churn_for_fresh_run);
    if (since_iteration_ > schedule::churn_for_iteration &&
        (!fresh_run_is_due || options_.max_iterations >= schedule::long_fresh_run)) {
      since_iteration_ = 0;
      if (improve(shared_, first, best_, options_.resolution) > 0) touch_all(marks);
    }
    if (fresh_run_is_due) {
      repaired_on_ = std::move(first);
      return false;
    }
    publish(std::move(first), touched);
    return true;
  }

  void recompute() override {
    std::optional<level> kept = std::exchange(repaired_on_, std::nullopt);
    const bool repaired = kept.has_value();
    level first = kept ? *std::move(kept) : take_first_level();
    outcome fresh = cluster(shared_, first, options_);
    const std::uint32_t iterations = fresh.iterations + (repaired ? best_.iterations : 0);
    if (!repaired || fresh.modularity > best_.modularity + schedule::clearly_better) {
      best_ = std::move(fresh);
    }
    best_.iterations = iterations;
    since_iteration_ = since_fresh_run_ = 0;
    auto marks = make_marks(first.size());
    touch_all(marks);
    publish(std::move(first), {marks.data()});
  }

 private:
  static void touch_all(device_array<std::uint32_t>& marks) {
    fill_bytes(marks.data(), marks.size(), 0xFF);
  }

  level take_first_level() {
    scale_ = choose_scale(followed().ref(), options_.use_weights);
    level first = first_level(followed().ref(), scale_);
    shared_.model = model_of(first, options_.resolution);
    return first;
  }

  /// A step does not tell the old weights, but what was lost follows from the totals.
  void count_churn(double old_total, double gained) {
    const auto total = static_cast<double>(shared_.model.total);
    const double moved = gained + std::fabs(old_total + gained - total);
    const double churn = moved < total ? moved / total : 1;
    since_iteration_ += churn;
    since_fresh_run_ += churn;
  }

  void publish(level first, vertex_marks touched) {
    lengthen(result.community, first.size(), no_vertex);
    result.count = pass_on_ids(
        {followed().ref(), best_.communities.label.data(), result.community.data(), touched},
        next_free_id_);
    result.modularity = best_.modularity;
    result.iterations = best_.iterations;
    volumes_ = std::move(first.volumes);
  }

  leiden_options options_;
  context shared_;
  weight_scale scale_{};
  volume_array volumes_;  ///< Each vertex's volume, as of the last step.
  outcome best_;
  vertex_id next_free_id_ = 0;
  double since_iteration_ = 0;  ///< The churn since the last iteration.
  double since_fresh_run_ = 0;
  /// The first level, passed from repair() to recompute() when `best_` is current and only awaits
  /// comparison with a fresh run.
  std::optional<level> repaired_on_;
};

}  // namespace
}  // namespace clustering
}  // namespace VESPID_BACKEND

std::unique_ptr<result_follower<leiden_result>> follow_communities(
    this_backend /*on*/, const graph& g, const leiden_options& options,
    std::span<const vertex_id> earlier) {
  return std::make_unique<clustering::community_follower>(g, options, earlier);
}

}  // namespace vespid::detail
