// The core numbers are the greatest numbers such that each vertex with the number k has k
// neighbours with k or more. A repair, which is one resident kernel, first lowers the numbers that
// erasures have left without that *support*. Then it raises them in waves, by one at a time: it
// explores the vertices of the same number around each new edge, evicts those that lack the support
// for one more, and raises the rest. Those are the seeds of the next wave.
#include <vespid/algorithms/incremental/cores.hpp>

#include <optional>
#include <utility>

#include <vespid/algorithms/detail/incremental/arc_loop.hpp>
#include <vespid/algorithms/detail/incremental/dirty_blocks.hpp>
#include <vespid/algorithms/detail/incremental/graph_copies.hpp>
#include <vespid/parallel/detail/lane_subset.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {
namespace {

/// One look at a vertex.
struct core_visit {
  vertex_id vertex;
  std::uint32_t support = 0;
  std::uint32_t core = 0;  ///< The vertex's number when it was looked at.
  bool tells_neighbors = false;
};

/// The counters of one repair, which start as zeros.
struct core_counters {
  alignas(cache_line) std::uint64_t visits;
  alignas(cache_line) std::uint64_t arcs;  ///< Of all the visits.
  alignas(cache_line) std::uint32_t gave_up;
  slice_counters slices;
};

struct core_repair {
  // The bits of a vertex's state, which is 0 between repairs.
  static constexpr std::uint32_t queued = 1;
  static constexpr std::uint32_t explored = 2;
  static constexpr std::uint32_t evicted = 4;

  graph_ref graph;  ///< Undirected.
  graph_step step;
  std::uint32_t* core;
  std::uint32_t* state;
  dirty_ref dirty;
  core_visit* visits;
  std::size_t most_visits;
  std::uint64_t most_arcs;
  std::uint32_t most_rounds;
  list_slice* slices;
  core_counters* counters;

  /// One thread's place in the queue. It is the same for all.
  struct cursor {
    grid all;
    arc_loop for_arcs;
    std::size_t done = 0;
    std::uint32_t rounds = 0;
  };

  VESPID_DEVICE void operator()(const grid& all, nothing& /*local*/) const {
    cursor at{all, {all, slices, counters->slices}};
    queue_ends(all, change_kind::erased);
    if (!lower(at)) return;
    queue_ends(all, change_kind::inserted);
    for (std::size_t first = at.done; explore(at) && at.done > first;) {
      raise(all, first, at.done);
      first = at.done;
    }
  }

 private:
  VESPID_DEVICE void queue(vertex_id v) const {
    if ((atomic_or(state[v], queued) & queued) != 0) return;
    atomic_add(counters->arcs, graph.degree(v));
    const std::uint64_t place = add_together(counters->visits, 1);
    if (place < most_visits) visits[place] = {v};
  }

  /// An edge supports only the end with the smaller number, or both if they are equal.
  VESPID_DEVICE void queue_ends(const grid& all, change_kind kind) const {
    distribute_blocked(all, 0, step.arcs, [&](std::size_t i, bool exists) {
      if (!exists || step.kinds[i] != kind) return;
      const vertex_id u = source_of(step.keys[i]);
      const vertex_id v = target_of(step.keys[i]);
      if (u != v && core[u] <= core[v]) queue(u);
    });
    all.sync();
  }

  /// Empties the queue. In each round it counts each vertex's support, calls decide(visit), and
  /// then tell(visit, neighbour) where that returned true. Returns false if it gave up.
  template <class Decide, class Tell>
  VESPID_DEVICE bool run_rounds(cursor& at, Decide decide, Tell tell) const {
    for (;; ++at.rounds) {
      const std::size_t end = counters->visits;
      if (end > most_visits || counters->arcs > most_arcs || at.rounds > most_rounds) {
        atomic_store(counters->gave_up, 1);
        return false;
      }
      if (end == at.done) break;
      at.for_arcs(
          graph, at.done, end, [&](std::size_t i) { return visits[i].vertex; },
          [&](std::size_t i, vertex_id w, slot_id) {
            const vertex_id v = visits[i].vertex;
            const bool supports =
                core[w] > core[v] || (core[w] == core[v] && w != v && (state[w] & evicted) == 0);
            if (supports) add_together(visits[i].support, 1);
          });
      distribute_blocked(at.all, at.done, end, [&](std::size_t i, bool exists) {
        if (!exists) return;
        core_visit& own = visits[i];
        own.core = core[own.vertex];
        state[own.vertex] &= ~queued;
        own.tells_neighbors = decide(own);
      });
      at.all.sync();
      at.for_arcs(
          graph, at.done, end,
          [&](std::size_t i) { return visits[i].tells_neighbors ? visits[i].vertex : no_vertex; },
          [&](std::size_t i, vertex_id w, slot_id) { tell(visits[i], w); });
      at.done = end;
    }
    at.all.sync();
    return true;
  }

  VESPID_DEVICE bool lower(cursor& at) const {
    return run_rounds(
        at,
        [&](const core_visit& own) {
          if (own.support >= own.core) return false;
          core[own.vertex] = minimum{}(own.core - 1, graph.degree(own.vertex));
          dirty.mark(own.vertex);
          if (own.support < core[own.vertex]) queue(own.vertex);
          return true;
        },
        [&](const core_visit& own, vertex_id w) {
          if (core[w] > core[own.vertex] && core[w] <= own.core) queue(w);
        });
  }

  /// Leaves explored, and not evicted, the vertices that can all be raised together.
  VESPID_DEVICE bool explore(cursor& at) const {
    return run_rounds(
        at,
        [&](const core_visit& own) {
          std::uint32_t& bits = state[own.vertex];
          const bool is_news = (bits & explored) == 0 || own.support <= own.core;
          bits |= own.support <= own.core ? explored | evicted : explored;
          return is_news;
        },
        [&](const core_visit& own, vertex_id w) {
          if (core[w] != own.core) return;
          // An eviction concerns the neighbours that counted on it. A survivor needs the others.
          const std::uint32_t concerned = own.support <= own.core ? explored : 0;
          if ((atomic_load(state[w]) & (explored | evicted)) == concerned) queue(w);
        });
  }

  VESPID_DEVICE void raise(const grid& all, std::size_t begin, std::size_t end) const {
    distribute_blocked(all, begin, end, [&](std::size_t i, bool exists) {
      if (!exists) return;
      const vertex_id v = visits[i].vertex;
      visits[i].tells_neighbors = atomic_exchange(state[v], 0) == explored;
      if (!visits[i].tells_neighbors) return;
      ++core[v];
      dirty.mark(v);
    });
    all.sync();
    distribute_blocked(all, begin, end, [&](std::size_t i, bool exists) {
      if (exists && visits[i].tells_neighbors) queue(visits[i].vertex);
    });
    all.sync();
  }
};

/// Returns false if the repair gave up, which leaves `core` and `state` in disorder.
bool repair_cores(const graph_ref& graph, const graph_step& step, std::uint32_t* core,
                  std::uint32_t* state, dirty_ref dirty) {
  // At these limits a repair has cost about half as much as a fresh run.
  auto visits = make_array<core_visit>(1024 + graph.id_bound() / 16);
  const std::uint64_t most_arcs = 8192 + graph.num_arcs() / 8;
  const std::uint32_t most_rounds = group::size == 1 ? ~0U - 1 : 128;
  auto slices = make_array<list_slice>(most_slices(graph.num_arcs(), frontier_slice));
  auto counters = make_zeros<core_counters>(1);
  constexpr std::size_t arcs_per_group = group::size == 1 ? 256 : 2;
  run_resident<nothing>(
      maximum{}(step.arcs / arcs_per_group, std::size_t{group::size * group::size}),
      core_repair{graph, step, core, state, dirty, visits.data(), visits.size(), most_arcs,
                  most_rounds, slices.data(), counters.data()});
  return read_back(&counters.data()->gave_up) == 0;
}

struct greatest_core {
  std::uint32_t core = 0;

  VESPID_HOST_DEVICE greatest_core operator+(greatest_core other) const {
    return {maximum{}(core, other.core)};
  }
};

class live_cores final : public core_follower {
 public:
  explicit live_cores(const graph& g) : core_follower(g) {
    recompute();
    publish();
  }

  bool repair(const graph_step& given) override {
    const graph_step step = copy_ ? copy_->follow(followed().ref(), given) : given;
    const graph_ref graph = copy_ ? copy_->ref() : followed().ref();
    cover_vertices();
    copy_is_current_ = step.edges.inserted + step.edges.erased > 0 &&
                       !repair_cores(graph, step, result.core.data(), state_.data(), dirty_.ref());
    return !copy_is_current_;
  }

  void recompute() override {
    const graph& g = followed();
    if (!std::exchange(copy_is_current_, false) && g.directed()) copy_.emplace(g);
    result = {};
    state_ = {};
    result = run_core_numbers(this_backend{}, copy_ ? copy_->lists() : g);
    cover_vertices();
    dirty_.mark_all();
  }

  void publish() override {
    const std::uint32_t* const core = result.core.data();
    result.max_core = sum_by_blocks(dirty_, greatest_, [core] VESPID_DEVICE(std::size_t v) {
                        return greatest_core{core[v]};
                      }).core;
    changed = find_changes(dirty_, reported_, read_from<std::uint32_t>{core});
    note_reported(changed, reported_);
    dirty_.clear();
  }

 private:
  void cover_vertices() {
    const vertex_id bound = followed().id_bound();
    for (auto* array : {&result.core, &state_, &reported_}) lengthen(*array, bound, 0U);
    dirty_.cover(bound);
  }

  std::optional<undirected_copy> copy_;  ///< Only a directed graph needs the copy.
  bool copy_is_current_ = false;         ///< Set by repair(), for the recompute() that follows.
  device_array<std::uint32_t> state_;
  device_array<std::uint32_t> reported_;
  dirty_blocks dirty_;
  device_array<greatest_core> greatest_;
};

}  // namespace
}  // namespace VESPID_BACKEND

std::unique_ptr<core_follower> follow_cores(this_backend /*on*/, const graph& g) {
  return std::make_unique<live_cores>(g);
}

}  // namespace vespid::detail
