// A triangle that comes, goes or changes has a side that changed. So one resident kernel intersects
// the lists, old and new, of each changed pair of vertices; where several sides of a triangle
// changed, the least side counts the triangle. It then renews the coefficients of the corners that
// it met. All sums are of integers, so nothing drifts.
#include <vespid/algorithms/incremental/triangles.hpp>

#include <cmath>
#include <optional>
#include <utility>

#include <vespid/algorithms/detail/derived_graph.hpp>
#include <vespid/algorithms/detail/incremental/dirty_blocks.hpp>
#include <vespid/algorithms/detail/incremental/graph_copies.hpp>
#include <vespid/algorithms/detail/incremental/history.hpp>
#include <vespid/algorithms/detail/incremental/vertex_arrays.hpp>
#include <vespid/algorithms/detail/incremental/vertex_marks.hpp>
#include <vespid/parallel/detail/grid_loops.hpp>
#include <vespid/parallel/detail/long_list_queue.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {
namespace {

/// Sums over all vertices, or what a step adds to them. The sums wrap round, so a loss is an
/// addition too.
struct totals {
  std::uint64_t triangles = 0;
  /// The arcs that could exist among the neighbours of each vertex.
  std::uint64_t possible_arcs = 0;
  std::uint64_t coefficients = 0;  ///< The coefficients' high bits, in units of 2^-31.
  std::uint64_t remainders = 0;    ///< Their low bits, in units of 2^-62.

  static VESPID_DEVICE totals of_vertex(std::uint64_t neighbors, double coefficient) {
    const auto fixed = static_cast<std::uint64_t>(coefficient * 0x1p62);
    return {0, neighbors * (neighbors - 1), fixed >> 31, fixed & 0x7FFFFFFFU};
  }

  [[nodiscard]] double sum_of_coefficients() const {
    return static_cast<double>(coefficients) * 0x1p-31 + static_cast<double>(remainders) * 0x1p-62;
  }

  VESPID_HOST_DEVICE totals operator+(const totals& other) const {
    return {triangles + other.triangles, possible_arcs + other.possible_arcs,
            coefficients + other.coefficients, remainders + other.remainders};
  }
  VESPID_DEVICE totals operator-() const {
    return {0 - triangles, 0 - possible_arcs, 0 - coefficients, 0 - remainders};
  }

  VESPID_DEVICE void add_atomically_to(totals& sum) const {
    if (triangles != 0) atomic_add(sum.triangles, triangles);
    if (possible_arcs != 0) atomic_add(sum.possible_arcs, possible_arcs);
    if (coefficients != 0) atomic_add(sum.coefficients, coefficients);
    if (remainders != 0) atomic_add(sum.remainders, remainders);
  }
};

/// The kernel's counters, which are zero between steps.
struct progress {
  totals added;
  vertex_id corners = 0;  ///< How many corners are listed.
};

struct vertex_counts {
  std::uint64_t* triangles;
  /// The arcs among each vertex's neighbours. Null in an undirected graph, which has two for each
  /// triangle.
  std::uint64_t* arcs;
  std::uint32_t* neighbors;
  double* coefficient;
};

/// A changed pair. Its items are the neighbours of `shorter`, and then that vertex's changed arcs.
struct side {
  vertex_id shorter = 0;
  vertex_id longer = 0;
  std::uint32_t degree = 0;
  std::uint32_t first_change = 0;
  link arcs;
};

VESPID_DEVICE arc_key unordered(vertex_id u, vertex_id v) {
  return key_of(minimum{}(u, v), maximum{}(u, v));
}

/// The body of the resident kernel.
struct recount {
  history given;
  history lists;  ///< The same history, with directions ignored.
  vertex_counts counts;
  long_list_queue<side> long_lists;
  vertex_marks listed;
  vertex_id* corners;
  progress* made;
  dirty_ref dirty;

  VESPID_DEVICE void operator()(const grid& all, nothing& /*local*/) const {
    const group lanes = all.lanes();
    totals added;
    const auto visit = [&](const side& own, std::uint64_t item) {
      if (const vertex_id w = third_corner(own, item); w != no_vertex) {
        added.triangles += count(own, w);
      }
    };
    distribute_cyclic(all, given.step.arcs, [&](std::size_t i, bool exists) {
      side own;
      const std::uint64_t items = exists ? prepare(i, own) : 0;
      long_lists.start(lanes, own, items, visit);
    });
    long_lists.complete(all, visit);

    distribute_cyclic(all, made->corners, [&](std::size_t i, bool exists) {
      if (exists) added = added + renew(corners[i]);
    });
    added = reduce_lanes(lanes, added);
    if (lanes.rank() == 0) added.add_atomically_to(made->added);
  }

  /// Returns the number of items: none unless changed arc `i` is the one that stands for its pair.
  VESPID_DEVICE std::uint64_t prepare(std::size_t i, side& own) const {
    const vertex_id u = source_of(given.step.keys[i]);
    const vertex_id v = target_of(given.step.keys[i]);
    const bool is_second =
        u > v && (!given.graph.directed() || given.kind_of(v, u) != change_kind::none);
    if (u == v || is_second) return 0;
    const link arcs = given.between(u, v, given.step.kinds[i]);
    if (!arcs.changed()) return 0;

    const std::uint32_t at_u = lists.graph.degree(u);
    const std::uint32_t at_v = lists.graph.degree(v);
    own = at_u <= at_v ? side{u, v, at_u, 0, arcs} : side{v, u, at_v, 0, arcs};
    list_corner(u);
    list_corner(v);
    if (arcs.before == 0) return own.degree;
    own.first_change = static_cast<std::uint32_t>(lists.place_of(own.shorter, 0));
    return own.degree + (lists.place_of(own.shorter, no_vertex) - own.first_change);
  }

  /// The item's vertex if both ends of the side are or were joined to it, else no_vertex.
  [[nodiscard]] VESPID_DEVICE vertex_id third_corner(const side& own, std::uint64_t item) const {
    vertex_id w = no_vertex;
    if (item < own.degree) {
      w = lists.graph.neighbors(own.shorter)[static_cast<std::uint32_t>(item)];
    } else if (const std::size_t i = own.first_change + (item - own.degree);
               lists.step.kinds[i] == change_kind::erased) {
      w = target_of(lists.step.keys[i]);
    }
    if (w == no_vertex || w == own.shorter || w == own.longer) return no_vertex;
    const bool joined =
        lists.graph.find(own.longer, w) != no_slot ||
        (own.arcs.before > 0 && lists.kind_of(own.longer, w) == change_kind::erased);
    return joined ? w : no_vertex;
  }

  /// Recounts the triangle of a side and `w`, and returns the change in the number of triangles.
  [[nodiscard]] VESPID_DEVICE int count(const side& own, vertex_id w) const {
    const vertex_id u = own.shorter;
    const vertex_id v = own.longer;
    const link from_u = given.between(u, w);
    const link from_v = given.between(v, w);
    if (from_u.changed() && unordered(u, w) < unordered(u, v)) return 0;
    if (from_v.changed() && unordered(v, w) < unordered(u, v)) return 0;

    const int was = own.arcs.before > 0 && from_u.before > 0 && from_v.before > 0 ? 1 : 0;
    const int is = own.arcs.after > 0 && from_u.after > 0 && from_v.after > 0 ? 1 : 0;
    const auto add = [&](vertex_id corner, link opposite) {
      atomic_add(counts.triangles[corner], is - was);
      if (counts.arcs == nullptr) return;
      atomic_add(counts.arcs[corner], is * opposite.after - was * opposite.before);
    };
    add(u, from_v);
    add(v, from_u);
    add(w, own.arcs);
    if (!listed.contains(w)) list_corner(w);
    return is - was;
  }

  VESPID_DEVICE void list_corner(vertex_id v) const {
    if (listed.mark(v)) corners[add_together(made->corners, 1)] = v;
  }

  /// Recomputes the coefficient of `v`, and returns the change in the totals.
  [[nodiscard]] VESPID_DEVICE totals renew(vertex_id v) const {
    const totals old = totals::of_vertex(counts.neighbors[v], counts.coefficient[v]);
    const std::uint64_t arcs = counts.arcs == nullptr ? 2 * counts.triangles[v] : counts.arcs[v];
    const std::uint32_t neighbors = other_neighbors(lists.graph, v);
    const double coefficient =
        arcs == 0 ? 0 : static_cast<double>(arcs) / (neighbors * (neighbors - 1.0));
    counts.neighbors[v] = neighbors;
    counts.coefficient[v] = coefficient;
    dirty.mark(v);
    atomic_store(listed.words[v / 32], 0);
    return totals::of_vertex(neighbors, coefficient) + -old;
  }
};

/// Fills in the counts that a fresh result lacks.
totals complete_counts(const graph_ref& lists, vertex_counts counts) {
  return reduce(lists.id_bound(), totals{}, [=] VESPID_DEVICE(std::size_t v) {
    const std::uint32_t neighbors = other_neighbors(lists, static_cast<vertex_id>(v));
    counts.neighbors[v] = neighbors;
    if (counts.arcs != nullptr) {
      counts.arcs[v] = std::llround(counts.coefficient[v] * (neighbors * (neighbors - 1.0)));
    }
    return totals::of_vertex(neighbors, counts.coefficient[v]);
  });
}

totals collect(progress* made) {
  return evaluate<totals>([made] VESPID_DEVICE() {
    const totals added = made->added;
    *made = {};
    return added;
  });
}

/// A changed pair costs some 30 times as much as an edge does in a fresh count.
bool is_worth_repair(const graph_ref& graph, const graph_step& step) {
  constexpr std::size_t few = 64;
  constexpr std::size_t most = std::size_t{1} << 24;
  static_assert(most <= long_list_queue<side>::most_lists);
  return step.arcs <= minimum{}(few + graph.num_arcs() / 32, most);
}

class triangle_follower final : public result_follower<coefficients_result, std::uint64_t> {
 public:
  explicit triangle_follower(const graph& g) : result_follower(g) {
    recompute();
    publish();
  }

  bool repair(const graph_step& step) override {
    const history given{followed().ref(), step};
    history lists = given;
    if (copy_) {
      lists.step = copy_->follow(given.graph, step);
      lists.graph = copy_->ref();
    }
    if (!is_worth_repair(given.graph, step)) {
      copy_is_current_ = true;
      return false;
    }
    cover_vertices();
    if (step.edges.inserted + step.edges.erased > 0) {
      constexpr std::size_t arcs_per_group = group::size == 1 ? 32 : 2;
      const recount kernel{given,
                           lists,
                           counts(),
                           long_lists_.reserve(step.arcs),
                           {listed_.data()},
                           corners_.data(),
                           progress_.data(),
                           dirty_.ref()};
      // One pair of hubs is work for many groups.
      run_resident<nothing>(maximum{}(step.arcs / arcs_per_group, std::size_t{group::size * 4}),
                            kernel);
      totals_ = totals_ + collect(progress_.data());
    }
    const bool any = totals_.triangles > 0;
    result.triangles = totals_.triangles;
    result.average_coefficient =
        any ? totals_.sum_of_coefficients() / followed().num_vertices() : 0;
    result.transitivity = any ? 6 * static_cast<double>(totals_.triangles) /
                                    static_cast<double>(totals_.possible_arcs)
                              : 0;
    return true;
  }

  void recompute() override {
    const graph& g = followed();
    if (!std::exchange(copy_is_current_, false) && g.directed()) copy_.emplace(g);
    result = {};
    result = run_clustering_coefficients(this_backend{}, g);
    cover_vertices();
    totals_ = complete_counts(copy_ ? copy_->ref() : g.ref(), counts());
    totals_.triangles = result.triangles;
    dirty_.mark_all();
  }

  void publish() override {
    changed = find_changes(dirty_, reported_, read_from<std::uint64_t>{result.triangles_at.data()});
    note_reported(changed, reported_);
    dirty_.clear();
  }

 private:
  void cover_vertices() {
    const vertex_id bound = followed().id_bound();
    lengthen(result.triangles_at, bound, {});
    lengthen(result.coefficient, bound, {});
    lengthen(reported_, bound, {});
    dirty_.cover(bound);
    lengthen(arcs_, followed().directed() ? bound : 0, {});
    lengthen(neighbors_, bound, {});
    lengthen(listed_, vertex_marks::words_for(bound), {});
    if (corners_.size() < bound) corners_ = make_array<vertex_id>(with_headroom(bound));
  }

  vertex_counts counts() {
    return {result.triangles_at.data(), arcs_.empty() ? nullptr : arcs_.data(), neighbors_.data(),
            result.coefficient.data()};
  }

  std::optional<undirected_copy> copy_;  ///< Only a directed graph needs the copy.
  bool copy_is_current_ = false;         ///< Set by repair(), for the recompute() that follows.
  totals totals_;
  device_array<std::uint64_t> arcs_;
  device_array<std::uint32_t> neighbors_;
  device_array<std::uint64_t> reported_;
  dirty_blocks dirty_;

  // The kernel leaves these scratch arrays as it found them.
  device_array<progress> progress_ = make_zeros<progress>(1);
  device_array<std::uint32_t> listed_;
  device_array<vertex_id> corners_;
  long_list_storage<side> long_lists_;
};

}  // namespace
}  // namespace VESPID_BACKEND

std::unique_ptr<result_follower<coefficients_result, std::uint64_t>> follow_triangles(
    this_backend /*on*/, const graph& g) {
  return std::make_unique<triangle_follower>(g);
}

}  // namespace vespid::detail
