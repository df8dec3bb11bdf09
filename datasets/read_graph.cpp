#include <vespid/datasets/read_graph.hpp>

#include <algorithm>
#include <functional>

#include <vespid/datasets/detail/columns/column_builder.hpp>
#include <vespid/datasets/detail/edge_arrays.hpp>
#include <vespid/datasets/detail/formats/detect.hpp>
#include <vespid/datasets/detail/formats/formats.hpp>
#include <vespid/datasets/detail/formats/shares.hpp>
#include <vespid/datasets/detail/last_updates.hpp>
#include <vespid/datasets/detail/time_range.hpp>
#include <vespid/datasets/event_data.hpp>
#include <vespid/parallel/compose.hpp>

namespace vespid {
namespace {

graph_data read_as(file_format format, detail::text_file& file, const read_options& options) {
  switch (format) {
    case file_format::metis:
      return detail::read_metis(file, options);
    case file_format::dimacs:
      return detail::read_dimacs(file, options);
    case file_format::mtx:
      return detail::read_matrix_market(file, options);
    case file_format::adjacency:
      return detail::read_adjacency(file, options);
    case file_format::graphalytics:
      return detail::read_graphalytics(file, options);
    case file_format::updates:
      return detail::read_updates(file, options);
    case file_format::graphml:
      return detail::read_graphml(file, options);
    case file_format::gml:
      return detail::read_gml(file, options);
    case file_format::pajek:
      return detail::read_pajek(file, options);
    case file_format::sif:
      return detail::read_sif(file, options);
    default:
      return detail::read_edge_list(file, options);
  }
}

graph_data read_text(detail::byte_source& source, const read_options& options) {
  detail::text_file file(source);
  const file_format format = detail::choose_format(file, options);
  graph_data data = read_as(format, file, options);
  data.format = format;
  data.notices = file.take_notices();
  return data;
}

void apply_time_options(const read_options& options, edge_column& times) {
  if (times.empty()) return;
  if (detail::named_type(options, time_column) == column_type::float64) {
    std::vector<double> reals(times.size());
    for (std::size_t i = 0; i < reals.size(); ++i) reals[i] = static_cast<double>(times[i]);
    const bool were_dates = times.spec.type == column_type::date;
    const std::optional<time_unit> unit = were_dates ? time_unit::s : times.spec.unit;
    times = edge_column::of(times.spec.name, std::move(reals));
    times.spec.unit = unit;
  }
  if (!times.spec.unit) times.spec.unit = options.time_unit;
}

// Saved edges are what their events come to under the saved rule and direction.
void follow_options_for_events(graph_data& data, const read_options& options) {
  const on_duplicate saved = data.events->state.duplicates;
  const bool changes_edges = options.duplicates.value_or(saved) != saved ||
                             options.directed.value_or(data.edges.directed) != data.edges.directed;
  const bool changes_rows = options.unweighted || options.drop_loops;
  const bool has_untimed_edges = data.times.size() < data.edges.sources.size();
  if (!changes_edges && !changes_rows) return;
  if (options.keeps_erasures || (changes_edges && !has_untimed_edges && options.share.count == 1)) {
    data = detail::rows_of_events(data);
  }
  data.events.reset();
}

// Refuses an option that the format cannot follow, so that none is silently ignored.
void require_what_was_asked(const detail::byte_source& source, const read_options& options,
                            const graph_data& data) {
  const auto refuse = [&](const message& cause) {
    throw invalid_input(compose("{}: {}", message::place{source.name()}, cause));
  };
  for (const std::string& name : options.keep) {
    const auto has_name = [&](const edge_column& column) { return column.spec.name == name; };
    const bool has_role = detail::is_one_of(name, "weight time");
    if (!has_role && std::ranges::none_of(data.columns, has_name)) {
      refuse(fmt::format("no column is called {}", detail::quote(name)));
    }
  }
  const auto require_type = [&](const edge_column& column) {
    const column_spec& spec = column.spec;
    const column_type named = detail::named_type(options, spec.name).value_or(spec.type);
    if (named == spec.type || column.empty()) return;
    refuse(fmt::format("its column {} is {} bytes wide and holds {}, so not {}",
                       detail::quote(spec.name), spec.width, type_name(spec.type),
                       type_name(named)));
  };
  require_type(data.times);
  std::ranges::for_each(data.columns, require_type);
  const vertex_labels& labels = data.labels;
  const bool has_sides = labels.size() == 0 ||
                         (labels[0].starts_with('L') && labels[labels.size() - 1].starts_with('R'));
  if (options.bipartite && !has_sides) {
    refuse(compose("in the format {}, both ends have one set of ids; leave out {}",
                   format_name(data.format), option("bipartite", true)));
  }
}

}  // namespace

graph_data read_graph(const std::filesystem::path& file, const read_options& options) {
  if (const auto [index, count] = options.share; index >= count) {
    throw invalid_input(fmt::format("there is no share {} among {}", index, count));
  }
  detail::byte_source source(file, options.progress, options.member);
  return detail::read_graph(source, options);
}

graph_data detail::read_graph(byte_source& source, const read_options& options) {
  // All readers of a range must drop the same vertices, so each needs all of its rows.
  if (options.has_range() && options.share.count > 1) {
    read_options whole = options;
    whole.share = {};
    graph_data data = read_graph(source, whole);
    keep_edges_if(data, [&](vertex_id u, vertex_id v) { return keeps(options.share, u, v); });
    return data;
  }
  const bool native =
      options.format ? options.format == file_format::vespid : detail::is_native(source);
  graph_data data = native ? detail::read_native(source, options) : read_text(source, options);

  data.edges.num_vertices = data.labels.size();
  if (data.events && !options.has_range()) follow_options_for_events(data, options);
  apply_time_options(options, data.times);
  require_what_was_asked(source, options, data);
  if (options.has_range()) keep_time_range(data, options, source.name());
  data.edges.directed = options.directed.value_or(data.edges.directed);
  if (options.unweighted) data.edges.weights = {};
  // A format's rule is about its weights: rows without any are counted only on request.
  if (!has_weights(data.edges)) data.edges.duplicates.reset();
  if (options.duplicates) data.edges.duplicates = options.duplicates;
  if (!data.kinds.empty() && !options.keeps_erasures) {
    keep_lasting_insertions(
        data, options.duplicates.value_or(data.edges.duplicates.value_or(on_duplicate::replace)));
  }
  if (options.drop_loops) detail::keep_edges_if(data, std::not_equal_to<>());
  return data;
}

}  // namespace vespid
