#include <vespid/graph/events/detail/store.hpp>

#include <fmt/core.h>

#include <cmath>
#include <utility>

#include <vespid/graph/detail/graph_access.hpp>

namespace vespid::detail::events {
namespace {

store_state first_state(const graph& g, const event_options& options) {
  if (g.is_snapshot()) throw invalid_input("events cannot change a snapshot, which is read-only");
  if (const auto length = options.window;
      length && !(length->count > 0 && std::isfinite(length->count))) {
    throw invalid_input(fmt::format("a window's length must be finite and more than zero, not {}",
                                    time_text(length->count)));
  }
  if (options.duplicates > on_duplicate::least) {
    throw invalid_input("`duplicates` is none of replace, keep, sum and least");
  }
  const column_spec& times = g.columns()[g.column_index(time_column)];
  const bool has_type = times.type != column_type::untyped;
  const column_type type = event_clock(times).type();
  if (options.counts && g.columns()[g.column_index(count_column)].type != column_type::uint32) {
    throw invalid_input("the column 'count' must be uint32");
  }
  return {.rule = {.duplicates = options.duplicates.value_or(on_duplicate::sum),
                   .weights = g.weights(),
                   .time_type = has_type ? type : column_type::untyped},
          .rule_is_chosen = options.duplicates.has_value(),
          .began_with_edges = g.num_edges() > 0,
          .times_are_chosen = has_type,
          .window = options.window};
}

}  // namespace

store::store(graph&& g, const event_options& options)
    : store_state(first_state(g, options)), pairs(std::move(g)) {
  find_columns(options.counts);
  // A position passes from one vertex to another, and a value would stay with the position.
  graph_access::attachments(pairs).vertex_columns.clear();
  graph_access::engine(pairs).share_budget([this] { return memory().held; });
}

void store::find_columns(bool counts) {
  const auto place_of = [&](std::string_view name) {
    return static_cast<std::uint32_t>(pairs.column_index(name));
  };
  rule.time_column = place_of(time_column);
  rule.count_column = counts ? place_of(count_column) : pair_rule::no_column;
  log = {};
  for (std::uint32_t c = 0; c < pairs.columns().size(); ++c) {
    if (c == rule.time_column || c == rule.count_column) continue;
    log.view.widths[c] = static_cast<std::uint32_t>(pairs.columns()[c].width);
  }
}

store::store(const store& live_store, graph frozen)
    : store_state(live_store), pairs(std::move(frozen)) {
  dispatch(pairs.device(), nullptr, [&](auto) {
    for (std::size_t i = 0; i < index_count; ++i) {
      if (live_store.indexes[i]) indexes[i] = live_store.indexes[i]->snapshot();
    }
  });
}

events_view store::view() const {
  events_view all{.log = log.view, .cutoff = cutoff, .directed = pairs.directed()};
  for (std::size_t i = 0; i < index_count; ++i) {
    if (!indexes[i]) continue;
    const graph_view lists = indexes[i]->view();
    all.indexes[i] = {lists.out.records, static_cast<const std::uint32_t*>(lists.out.values[0]),
                      lists.id_bound};
  }
  return all;
}

memory_usage store::memory() const noexcept {
  memory_usage all = pairs.memory();
  all.used += live * log.bytes_per_event();
  if (!pairs.is_snapshot()) all.held += log.held_bytes();
  for (const auto& index : indexes) {
    if (!index) continue;
    const memory_usage own = index->memory();
    all = {all.used + own.used, all.held + own.held, all.scratch + own.scratch};
  }
  return all;
}

std::unique_ptr<graph_engine> store::new_index() const {
  const graph_shape shape{.where = pairs.device(),
                          .directed = true,
                          .weights_chosen = true,
                          .columns = {{.name = "event", .type = column_type::uint32}},
                          .max_memory = graph_access::shape(pairs).max_memory,
                          .foreign_targets = true};
  auto index = dispatch(shape.where, nullptr, [&](auto on) { return make_engine(on, shape); });
  index->share_budget([this] { return memory().held; });
  return index;
}

void store::require_live() const {
  if (!pairs.is_snapshot()) return;
  throw invalid_input("a snapshot is read-only: change the graph that it was taken from");
}

}  // namespace vespid::detail::events
