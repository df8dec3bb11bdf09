#include <vespid/algorithms/detail/incremental/pagerank/faded_copy.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>

#include <vespid/algorithms/detail/bad_input.hpp>
#include <vespid/algorithms/detail/incremental/step_sources.hpp>
#include <vespid/algorithms/detail/incremental/vertex_arrays.hpp>
#include <vespid/algorithms/detail/reduce_lists.hpp>
#include <vespid/graph/detail/graph_access.hpp>
#include <vespid/graph/detail/graph_engine.hpp>
#include <vespid/graph/events/detail/clock.hpp>
#include <vespid/parallel/detail/flat_lists.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {
namespace {

constexpr double no_time = -std::numeric_limits<double>::infinity();

struct fading {
  graph_ref graph;
  std::size_t column;
  bool has_real_times;
  double half_life;  ///< In the times' own unit.
  bool use_weights;

  [[nodiscard]] VESPID_DEVICE double weight(slot_id slot) const {
    return use_weights ? graph.weight(slot) : 1;
  }
  /// An arc of weight 0 counts as having no time, or it would make the others fade.
  [[nodiscard]] VESPID_DEVICE double time(slot_id slot) const {
    const std::int64_t bits = graph.column<std::int64_t>(column)[slot];
    const double own = has_real_times ? same_bits<double>(bits) : static_cast<double>(bits);
    const bool is_missing = has_real_times ? !std::isfinite(own) : bits == no_date;
    return is_missing || weight(slot) == 0 ? no_time : own;
  }
  [[nodiscard]] VESPID_DEVICE double epoch_after(double latest) const {
    const double length = 64 * half_life;
    return latest == no_time ? no_time : maximum{}(std::ceil(latest / length) * length, latest);
  }
  /// A bad weight stays as it is, for PageRank to refuse.
  [[nodiscard]] VESPID_DEVICE double faded(slot_id slot, double epoch) const {
    const double own = weight(slot);
    if (epoch == no_time || own < 0 || std::isinf(own)) return own;
    return own * std::exp2((time(slot) - epoch) / half_life);
  }
};

fading fading_of(const graph& g, const pagerank_options& options) {
  const time_length length = options.half_life.value();
  require(length.count > 0 && std::isfinite(length.count), "the half-life",
          static_cast<double>(length.count), "finite and above zero");
  const auto times = std::ranges::find(g.columns(), time_column, &column_spec::name);
  if (times == g.columns().end()) {
    throw invalid_input("a half-life needs the edges' times, and the graph has no column 'time'");
  }
  const events::event_clock clock(*times);
  return {g.ref(), g.column_index(time_column), clock.has_reals(),
          static_cast<double>(clock.ticks(length)), options.use_weights};
}

/// Sets each row's epoch. Returns, by row, how many arcs must fade anew because it has moved.
device_array<std::uint32_t> renew_epochs(const fading& arcs, const list_set& rows, double* epoch) {
  auto stale = make_array<std::uint32_t>(rows.ref().rows);
  reduce_lists(
      rows, no_time, [arcs] VESPID_DEVICE(std::size_t, arc a) { return arcs.time(a.slot); },
      maximum{},
      [=, lists = rows.ref(), count = stale.data()] VESPID_DEVICE(std::size_t row, double latest) {
        const vertex_id v = lists.vertex(row);
        const double next = arcs.epoch_after(latest);
        count[row] = next == epoch[v] ? 0 : arcs.graph.degree(v);
        epoch[v] = next;
      });
  return stale;
}

struct faded_updates {
  device_array<vertex_id> sources;
  device_array<vertex_id> targets;
  device_array<double> weights;
  device_array<update_kind> kinds;

  [[nodiscard]] edge_batch batch() const {
    return {.sources = sources, .targets = targets, .weights = weights, .kinds = kinds};
  }
};

/// The step's arcs, and all the arcs of those of `rows` whose epoch moves.
faded_updates updates_for(const fading& arcs, const list_set& rows, const graph_step& step,
                          double* epoch) {
  const device_array<std::uint32_t> stale = renew_epochs(arcs, rows, epoch);
  const flat_lists lists = flatten(stale.size(), read_from<std::uint32_t>{stale.data()});
  const std::size_t count = lists.items + step.arcs;
  faded_updates all{make_array<vertex_id>(count), make_array<vertex_id>(count),
                    make_array<double>(count), make_array<update_kind>(count)};
  const auto write = [=, source = all.sources.data(), target = all.targets.data(),
                      weight = all.weights.data(), kind = all.kinds.data()]
      VESPID_DEVICE(std::size_t i, vertex_id u, vertex_id v, slot_id slot) {
        source[i] = u;
        target[i] = v;
        weight[i] = slot == no_slot ? 0 : arcs.faded(slot, epoch[u]);
        kind[i] = slot == no_slot ? update_kind::erase : update_kind::insert;
      };
  for_each_item(lists, [=, of = rows.ref()]
                VESPID_DEVICE(std::size_t item, std::size_t row, std::uint32_t index) {
                  const slot_id slot = arcs.graph.first_slot(of.vertex(row)) + index;
                  write(item, of.vertex(row), arcs.graph.target(slot), slot);
                });
  for_each(step.arcs, [=, first = lists.items] VESPID_DEVICE(std::size_t i) {
    const vertex_id u = source_of(step.keys[i]);
    const vertex_id v = target_of(step.keys[i]);
    write(first + i, u, v, arcs.graph.find(u, v));
  });
  return all;
}

graph faded_graph(const graph& original, const pagerank_options& options, double* epoch) {
  const faded_updates all =
      updates_for(fading_of(original, options), list_set(original.ref()), {}, epoch);
  return graph(all.batch(), {.directed = true,
                             .in_edges = true,
                             .weights = weight_type::float64,
                             .num_vertices = original.id_bound(),
                             .device = original.device()});
}

void copy_erased_vertices(const graph& original, graph& copy) {
  const vertex_set_view erased = graph_access::view(original).erased;
  graph_engine& engine = graph_access::engine(copy);
  runtime_of(this_device())
      .copy(engine.erased_bits(erased.bound), erased.words,
            divide_up(erased.bound, 32U) * sizeof(std::uint32_t));
  engine.count_erased(original.id_bound() - original.num_vertices());
}

}  // namespace

faded_copy::faded_copy(const graph& original, const pagerank_options& options)
    : epochs_(make_filled(original.id_bound(), std::numeric_limits<double>::quiet_NaN())),
      copy_(faded_graph(original, options, epochs_.data())) {
  copy_erased_vertices(original, copy_);
}

graph_step faded_copy::follow(const graph& original, const graph_step& step,
                              const pagerank_options& options) {
  copy_.add_vertices(original.id_bound() - copy_.id_bound());
  lengthen(epochs_, original.id_bound(), no_time);
  last_ = {};
  if (step.arcs > 0) {
    const device_array<vertex_id> sources = sources_of(step);
    last_ = copy_.apply(updates_for(fading_of(original, options), list_set(original.ref(), sources),
                                    step, epochs_.data())
                            .batch());
  }
  if (step.erased_set_changed) copy_erased_vertices(original, copy_);
  return graph_step::of(last_);
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
