// Communities are kept current in three ways, each costlier and rarer than the one before.
// detail/incremental/communities/schedule.hpp says when the last two are due.
//
//   1. After every step its ends may move, and a community that has come apart is split.
//   2. An iteration of Leiden starts from the communities, and can merge and divide them.
//   3. A fresh run is compared with them, in case they suit only the graph of long ago.
#include <vespid/algorithms/incremental/communities.hpp>

#include <algorithm>
#include <optional>
#include <utility>

#include <vespid/algorithms/detail/incremental/communities/moves.hpp>
#include <vespid/algorithms/detail/incremental/communities/schedule.hpp>
#include <vespid/algorithms/detail/incremental/graph_copies.hpp>
#include <vespid/algorithms/detail/incremental/presence_watch.hpp>
#include <vespid/algorithms/detail/leiden/bad_input.hpp>
#include <vespid/algorithms/detail/leiden/first_level.hpp>
#include <vespid/algorithms/detail/leiden/iterate.hpp>
#include <vespid/algorithms/detail/union_find.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {
namespace clustering {
namespace {

void add_step(const graph_step& step, const groups_ref& members, const tallies_ref& sums) {
  for_each(step.arcs, [=] VESPID_DEVICE(std::size_t i) {
    const mass gain = sums.gain_of(step, i);
    if (gain != 0) sums.add_arc(members, source_of(step.keys[i]), target_of(step.keys[i]), gain);
  });
}

void carry_volumes(const device_array<split_vertex>& split, const vertex_id* id,
                   const tallies_ref& sums) {
  for_each(split.size(), [=, all = split.data()] VESPID_DEVICE(std::size_t i) {
    if (all[i].from != no_vertex) sums.carry_volume(all[i].vertex, all[i].from, id[all[i].vertex]);
  });
}

/// For each vertex, the smallest member of its connected piece of its community.
device_array<vertex_id> find_pieces(const graph_ref& graph, const vertex_id* id, bool use_weights) {
  auto parents = own_ids(graph.id_bound());
  const union_find pieces{parents.data()};
  for_each_arc(graph, [=] VESPID_DEVICE(arc a) {
    const bool joins = id[a.source] == id[a.target] && id[a.source] != no_vertex &&
                       (!use_weights || graph.weight(a.slot) > 0);
    if (joins && (graph.directed() || a.target < a.source)) pieces.join(a.source, a.target);
  });
  return tabulate<vertex_id>(parents.size(), [pieces] VESPID_DEVICE(std::size_t v) {
    return pieces.root_of(static_cast<vertex_id>(v));
  });
}

/// An erased vertex is a part of its own.
partition partition_of(const level& first, const device_array<vertex_id>& ids) {
  device_array<vertex_id> labels = smallest_members(ids);
  for_each(labels.size(), [label = labels.data()] VESPID_DEVICE(std::size_t v) {
    if (label[v] == no_vertex) label[v] = static_cast<vertex_id>(v);
  });
  volume_array volumes = volumes_by(labels.data(), first.volumes);
  return {std::move(labels), std::move(volumes)};
}

/// The numbers of a saved state, which its ids follow.
struct saved_communities {
  std::uint64_t arcs;
  std::uint64_t next_id;
  std::uint64_t seed;
  std::int64_t exponent;
  double modularity;
  revision_schedule schedule;
};

class live_communities final : public community_follower {
 public:
  live_communities(const graph& g, const leiden_options& options,
                   std::span<const vertex_id> earlier, const saved_state& saved)
      : community_follower(g), options_(options), splitter_(options.use_weights) {
    check_options(options);
    groups_.restore({g.device(), earlier}, 0, g.id_bound());
    if (saved.bytes.empty() || !restore(saved)) recompute();
    publish();
  }

  bool repair(const graph_step& step) override {
    const std::optional<graph_ref> graph = in_edges_.after(followed(), step);
    if (!graph) return false;
    follow_locally(*graph, step);
    result.modularity = sums_.modularity(groups_.dirty_groups(), options_.resolution);
    result.iterations = 0;

    const std::uint64_t edges = followed().num_edges();
    const bool fresh_run_is_due = schedule_.fresh_run_is_due(edges);
    if (!fresh_run_is_due && !schedule_.iteration_is_due(edges)) return true;
    const level first = take_first_level();
    // Beside a short fresh run, an iteration would add too much to the time.
    constexpr std::uint32_t long_fresh_run = 4;
    if (!fresh_run_is_due || options_.max_iterations >= long_fresh_run) iterate_once(first);
    if (!fresh_run_is_due) return true;
    const outcome fresh = cluster(shared_, first, options_);
    result.iterations += fresh.iterations;
    schedule_.ran_afresh(fresh.modularity - result.modularity);
    adopt_if_worth(fresh, revision_schedule::clearly_better);
    is_revised_ = true;
    return false;
  }

  void recompute() override {
    if (std::exchange(is_revised_, false)) return;
    const graph& g = followed();
    start_afresh();
    const outcome fresh = cluster(shared_, take_first_level(), options_);
    groups_.take_over(g.ref(), fresh.communities.label.data());
    tally(roomy_scale(g.ref(), options_.use_weights));
    result.modularity = fresh.modularity;
    result.iterations = fresh.iterations;
    schedule_ = {};
  }

  void publish() override {
    changed = groups_.publish();
    result.count = groups_.totals().count;
  }

  [[nodiscard]] std::vector<group_event> history() const override {
    return history_of(groups_.moves_in(changed));
  }

  [[nodiscard]] saved_state save() const override {
    state_writer out(state_kind::communities);
    out.write(saved_communities{arcs_, groups_.next_id(), shared_.seed, sums_.scale.exponent,
                                result.modularity, schedule_});
    out.write(result.community);
    return std::move(out.state);
  }

 private:
  void start_afresh() {
    places_ = {};
    groups_.cover(followed().id_bound());
    groups_.roll_back();
    presence_.start_from(followed());
    arcs_ = followed().num_arcs();
  }

  /// Returns false unless the saved communities are this graph's, under these options.
  bool restore(const saved_state& saved) {
    const graph_ref graph = followed().ref();
    state_reader state(saved, state_kind::communities);
    const auto numbers = state.read<saved_communities>();
    groups_.restore(state.read_array<vertex_id>(followed().device()),
                    static_cast<vertex_id>(numbers.next_id), graph.id_bound());
    weight_scale scale = roomy_scale(graph, options_.use_weights);
    const bool is_near =
        numbers.exponent <= scale.exponent + 2 && numbers.exponent >= scale.exponent - 4;
    if (numbers.arcs != graph.num_arcs() || !is_near) return false;
    scale.exponent = static_cast<int>(numbers.exponent);
    start_afresh();
    split_everywhere(graph, scale);
    shared_.seed = numbers.seed;
    schedule_ = numbers.schedule;
    return std::abs(result.modularity - numbers.modularity) < 1e-9;
  }

  void tally(weight_scale scale) {
    sums_ = tally_afresh(followed().ref(), scale, groups_.ids().data());
    groups_.mark_all_groups();
    result.modularity = sums_.modularity(groups_.dirty_groups(), options_.resolution);
  }

  void split_everywhere(const graph_ref& graph, weight_scale scale) {
    groups_.take_over(graph, find_pieces(graph, groups_.ids().data(), options_.use_weights).data());
    tally(scale);
  }

  /// Brings the tallies up to the step, on another scale if it has taken the total out of range.
  void count_step(const graph_ref& graph, const graph_step& step) {
    sums_.cover(graph.id_bound());
    volume_change change = sums_.change_in(step);
    const mass total = sums_.total + change.gained - change.lost;
    const bool uses_weights = options_.use_weights && graph.weights() != weight_type::none;
    if (change.gained < most_total && total >= least_total && total <= most_total &&
        uses_weights == sums_.scale.use_weights) {
      add_step(step, groups_.ref(), sums_.ref());
      sums_.total = total;
    } else {
      tally(roomy_scale(graph, options_.use_weights));
      change = sums_.change_in(step);
    }
    const mass moved = change.gained + change.lost;
    schedule_.count(
        moved < sums_.total ? static_cast<double>(moved) / static_cast<double>(sums_.total) : 1);
  }

  void follow_locally(const graph_ref& graph, const graph_step& step) {
    arcs_ = graph.num_arcs();
    groups_.cover(graph.id_bound());
    const device_array<vertex_id> flipped = presence_.flips(followed(), step);
    groups_.admit(graph, flipped);
    if (step.arcs == 0) {
      sums_.cover(graph.id_bound());
      return groups_.dismiss(graph, flipped);
    }
    count_step(graph, step);
    lengthen(places_, graph.id_bound(), local_moves::no_place);
    const moves_made made = move_ends(
        graph, step, groups_.ref(), sums_.ref(),
        null_model_of(sums_.total, graph.directed(), options_.resolution), places_.data());
    groups_.dismiss(graph, flipped);
    const bool is_local =
        made.lists_all && made.lost.size() <= 128 + group_splitter::fresh_cost(graph) / 256;
    const auto split = is_local ? splitter_.split(graph, groups_, made.lost) : std::nullopt;
    if (!split) return split_everywhere(graph, sums_.scale);
    carry_volumes(*split, groups_.ids().data(), sums_.ref());
  }

  level take_first_level() {
    const graph_ref graph = followed().ref();
    level first = first_level(graph, choose_scale(graph, options_.use_weights));
    shared_.model = model_of(first, options_.resolution);
    return first;
  }

  void iterate_once(const level& first) {
    outcome next{partition_of(first, groups_.ids()), result.modularity};
    const double before = result.modularity;
    improve(shared_, first, next, options_.resolution);
    ++result.iterations;
    constexpr double rounding = 1e-9;
    adopt_if_worth(next, rounding);
    schedule_.iterated(result.modularity - before);
  }

  void adopt_if_worth(const outcome& other, double least_gain) {
    const graph& g = followed();
    const double gain = other.modularity - result.modularity;
    if (gain <= least_gain) return;
    const vertex_id* const label = other.communities.label.data();
    inheritance heirs = lasting_ids::inherit(g.ref(), result.community, label);
    const double renumbered = 1 - static_cast<double>(heirs.kept()) / g.num_vertices();
    if (gain <= schedule_.price(renumbered, g.num_edges())) return;
    groups_.roll_back();
    groups_.take_over(g.ref(), label, std::move(heirs));
    tally(sums_.scale);
  }

  leiden_options options_;
  context shared_;
  lasting_ids groups_{result.community};
  tallies sums_;
  revision_schedule schedule_;
  std::uint64_t arcs_ = 0;
  /// Set by repair() once a fresh run has been compared, so that the update counts as recomputed.
  bool is_revised_ = false;

  in_edge_supply in_edges_;
  presence_watch presence_;
  group_splitter splitter_;
  device_array<std::uint32_t> places_;  ///< Scratch space for move_ends.
};

}  // namespace
}  // namespace clustering
}  // namespace VESPID_BACKEND

std::unique_ptr<community_follower> follow_communities(this_backend /*on*/, const graph& g,
                                                       const leiden_options& options,
                                                       std::span<const vertex_id> earlier,
                                                       const saved_state& saved) {
  return std::make_unique<clustering::live_communities>(g, options, earlier, saved);
}

}  // namespace vespid::detail
