// Features of events, the cycles that events close, and temporal motifs.

#include <vespid/algorithms/temporal/features.hpp>
#include <vespid/algorithms/temporal/motifs.hpp>

#include "event_tables.hpp"
#include "times.hpp"

namespace vespid::python {
namespace {

/// A length, and its name if the user gave a text.
using given_window = std::pair<time_length, std::optional<std::string>>;

feature_window window_from(const given_window& given) {
  const auto& [length, name] = given;
  return name ? feature_window(length, *name) : feature_window(length);
}

void make_feature_options(feature_options* self, const std::vector<given_window>& windows,
                          std::uint32_t max_cycle, bool relays) {
  new (self) feature_options{.max_cycle = max_cycle, .relays = relays};
  for (const given_window& window : windows) self->windows.push_back(window_from(window));
}

auto describe_features(const feature_options& options) {
  std::vector<std::pair<std::string, bool>> columns;
  for (const auto& [name, is_whole] : feature_columns(options))
    columns.emplace_back(name, is_whole);
  return columns;
}

auto compute_features(const event_graph& g, feature_options options,
                      std::optional<std::pair<event_id, event_id>> range) {
  if (range) options.events = {range->first, range->second};
  feature_table table = event_features(g, options);
  const array values(std::move(table.values));
  return std::pair(values.seen_as(element::float64, table.columns.size()), table.first_event);
}

auto find_cycles(const event_graph& g, const array& numbers, const given_window& window,
                 std::uint32_t max_cycle) {
  cycle_evidence found = closed_cycles(g, numbers.as<event_id>(), window_from(window), max_cycle);
  return std::pair(array(std::move(found.closed_by)), fields_of(std::move(found.events)));
}

auto find_motifs(const event_graph& g, time_length within, bool by_vertex,
                 const event_query& query) {
  motif_counts found = temporal_motifs(g, {within, by_vertex, query.from, query.to, query.where});
  std::vector<std::pair<std::string, std::uint64_t>> totals;
  totals.reserve(motif_count);
  for (std::size_t i = 0; i < motif_count; ++i) totals.emplace_back(motif_name(i), found.total[i]);
  return std::pair(totals, array(std::move(found.by_vertex)).seen_as(element::int64, motif_count));
}

}  // namespace

void bind_features(nb::module_& module) {
  nb::class_<feature_options>(module, "FeatureOptions")
      .def("__init__", &make_feature_options)
      .def("columns", &describe_features);
  module.def("event_features", &compute_features, "graph"_a, "options"_a, "events"_a.none(),
             as_algorithm);
  module.def("closed_cycles", &find_cycles, as_algorithm);
  module.def("temporal_motifs", &find_motifs, as_algorithm);
}

}  // namespace vespid::python
