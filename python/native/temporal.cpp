// Sampling, and the algorithms on events. A result becomes a tuple of its fields.

#include <vespid/algorithms/random_walks.hpp>
#include <vespid/algorithms/sample_negatives.hpp>
#include <vespid/algorithms/temporal/paths.hpp>
#include <vespid/algorithms/temporal/recent_events.hpp>
#include <vespid/algorithms/temporal/sample_events.hpp>
#include <vespid/algorithms/temporal/walks.hpp>

#include "batches.hpp"
#include "times.hpp"

namespace vespid::python {
namespace {

using maybe_array = std::optional<array>;

array in_rows(const array& values, std::size_t columns) {
  return values.seen_as(values.type(), columns);
}

auto sample_fields(neighbor_sample sample) {
  std::vector<std::tuple<array, array, array, std::vector<array>, array, array>> hops;
  hops.reserve(sample.hops.size());
  for (sampled_hop& hop : sample.hops) {
    std::vector<array> bytes(std::make_move_iterator(hop.columns.begin()),
                             std::make_move_iterator(hop.columns.end()));
    hops.emplace_back(std::move(hop.centers), std::move(hop.neighbors), std::move(hop.weights),
                      bytes, std::move(hop.events), bits_of(std::move(hop.times)));
  }
  return std::tuple(array(std::move(sample.vertices)), sample.vertices_within,
                    array(std::move(sample.seed_of)), hops);
}

void make_sampling_options(sampling_options* self, std::vector<std::uint32_t> fanouts,
                           neighbor_choice choice, bool with_replacement, bool disjoint,
                           std::vector<std::string> columns, std::uint64_t seed) {
  new (self) sampling_options{.fanouts = std::move(fanouts),
                              .choice = choice,
                              .with_replacement = with_replacement,
                              .disjoint = disjoint,
                              .columns = std::move(columns),
                              .seed = seed};
}

auto sample_arcs(const graph& g, const array& seeds, sampling_options options, bool incoming,
                 const maybe_array& before, std::string time_column) {
  options.incoming = incoming;
  options.before = as_times(before);
  options.time_column = std::move(time_column);
  return sample_fields(sample_neighbors(g, seeds.ids(), options));
}

auto sample_of_events(const event_graph& g, const array& seeds, const sampling_options& shared,
                      arc_direction direction, const maybe_array& before, const maybe_array& since,
                      bool inclusive, hop_time later_hops) {
  return sample_fields(sample_neighbors(g, seeds.ids(),
                                        {.fanouts = shared.fanouts,
                                         .choice = shared.choice,
                                         .with_replacement = shared.with_replacement,
                                         .direction = direction,
                                         .disjoint = shared.disjoint,
                                         .before = as_times(before),
                                         .since = as_times(since),
                                         .inclusive = inclusive,
                                         .later_hops = later_hops,
                                         .columns = shared.columns,
                                         .seed = shared.seed}));
}

array walk_arcs(const graph& g, const array& starts, std::uint32_t steps, bool use_weights,
                double p, double q, std::uint64_t seed) {
  return in_rows(random_walks(g, starts.ids(), {steps, use_weights, p, q, seed}),
                 std::size_t{steps} + 1);
}

auto walk_events(const event_graph& g, const array& starts, std::uint32_t steps,
                 const maybe_array& start, bool backward, bool inclusive,
                 std::optional<time_length> max_wait, std::uint64_t seed) {
  temporal_walks_result walks = temporal_walks(
      g, starts.ids(), {steps, as_times(start), backward, inclusive, max_wait, seed});
  return std::pair(in_rows(std::move(walks.vertices), std::size_t{steps} + 1),
                   in_rows(std::move(walks.events), steps));
}

array draw_negatives(const graph& g, const array& sources, std::uint32_t count,
                     const maybe_array& candidates, std::uint64_t seed) {
  return in_rows(
      sample_negatives(g, sources.ids(), {count, span_or_none<vertex_id>(candidates), seed}),
      count);
}

auto find_recent(const event_graph& g, const array& vertices, std::uint32_t k,
                 const maybe_array& before, bool inclusive, arc_direction direction) {
  recent_result found =
      recent_events(g, vertices.ids(), {k, as_times(before), inclusive, direction});
  return std::tuple(in_rows(std::move(found.events), k), in_rows(std::move(found.neighbors), k),
                    bits_of(std::move(found.times)));
}

void find_paths(temporal_paths* self, const event_graph& g, const array& origins, bool backward,
                const std::optional<number>& start, const std::optional<number>& end,
                std::optional<std::uint32_t> max_hops, std::optional<time_length> max_wait,
                bool inclusive, std::vector<column_filter> where) {
  const temporal_path_options options{as_time(start), as_time(end), max_hops,
                                      max_wait,       inclusive,    std::move(where)};
  new (self) temporal_paths(backward ? latest_departure(g, origins.ids(), options)
                                     : earliest_arrival(g, origins.ids(), options));
}

// path() still needs the hops, so they are copied. The other arrays are given away.
auto take_path_fields(temporal_paths& paths) {
  return std::tuple(bits_of(std::move(paths.time)), array(std::as_const(paths.hops)),
                    array(std::move(paths.event)), array(std::move(paths.parent)), paths.reached);
}

}  // namespace

void bind_temporal(nb::module_& module) {
  nb::enum_<neighbor_choice>(module, "NeighborChoice")
      .value("uniform", neighbor_choice::uniform)
      .value("weighted", neighbor_choice::weighted)
      .value("latest", neighbor_choice::latest);
  nb::enum_<hop_time>(module, "HopTime")
      .value("seed", hop_time::seed)
      .value("event", hop_time::event);
  nb::class_<sampling_options>(module, "SamplingOptions").def("__init__", &make_sampling_options);

  module.def("sample_neighbors", &sample_arcs, "graph"_a, "seeds"_a, "options"_a, "incoming"_a,
             "before"_a.none(), "time_column"_a, as_algorithm);
  module.def("sample_events", &sample_of_events, "graph"_a, "seeds"_a, "options"_a, "direction"_a,
             "before"_a.none(), "since"_a.none(), "inclusive"_a, "later_hops"_a, as_algorithm);
  module.def("random_walks", &walk_arcs, as_algorithm);
  module.def("temporal_walks", &walk_events, "graph"_a, "starts"_a, "steps"_a, "start"_a.none(),
             "backward"_a, "inclusive"_a, "max_wait"_a.none(), "seed"_a, as_algorithm);
  module.def("sample_negatives", &draw_negatives, "graph"_a, "sources"_a, "count"_a,
             "candidates"_a.none(), "seed"_a, as_algorithm);
  module.def("recent_events", &find_recent, "graph"_a, "vertices"_a, "k"_a, "before"_a.none(),
             "inclusive"_a, "direction"_a, as_algorithm);
  nb::class_<temporal_paths>(module, "TemporalPaths")
      .def("__init__", &find_paths, "graph"_a, "origins"_a, "backward"_a, "start"_a.none(),
           "end"_a.none(), "max_hops"_a.none(), "max_wait"_a.none(), "inclusive"_a, "where"_a,
           as_algorithm)
      .def("take_fields", &take_path_fields, without_gil)
      .def(
          "path", [](const temporal_paths& paths, vertex_id v) { return paths.path(v); },
          without_gil);
}

}  // namespace vespid::python
