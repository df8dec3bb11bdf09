#include <vespid/datasets/write_graph.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include <vespid/datasets/detail/edge_arrays.hpp>
#include <vespid/datasets/detail/formats/formats.hpp>
#include <vespid/datasets/detail/io/foreign_formats.hpp>
#include <vespid/datasets/detail/labels/label_text.hpp>
#include <vespid/datasets/detail/merging.hpp>
#include <vespid/parallel/compose.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid {
namespace {

using detail::graph_output;

bool counts_from_one(const vertex_labels& labels) {
  for (vertex_id v = 0; v < labels.size(); ++v) {
    if (detail::natural_value(labels[v]) != std::uint64_t{v} + 1) return false;
  }
  return true;
}

// Whether all labels are such as "1.0", which would be read back as 1.
bool are_texts_of_whole_numbers(const vertex_labels& labels) {
  for (vertex_id v = 0; !labels.numeric() && v < labels.size(); ++v) {
    if (!detail::as_whole_id(labels[v])) return false;
  }
  return !labels.numeric();
}

// For the formats that have each edge once.
edge_list merged(graph_output& out, const graph_data& data) {
  auto [simple, notice] = merge_repeats(data);
  if (!notice.empty()) out.note(notice);
  return std::move(simple.edges);
}

// For the formats that number the vertices themselves.
edge_list renumbered(graph_output& out, const graph_data& data, bool keeps_repeats = false) {
  if (!counts_from_one(data.labels)) out.note_renumbering(data.labels);
  return keeps_repeats ? data.edges : merged(out, data);
}

// Whoever reads `p sp` takes the least of parallel arcs, which must not overrule another rule.
bool suits_shortest_paths(const edge_list& edges) {
  return edges.directed && edges.duplicates.value_or(on_duplicate::least) == on_duplicate::least;
}

// An attribute that the caller gives takes the place of a column of its name.
std::vector<vertex_attribute> attributes_of(const graph_data& data, const write_options& options) {
  std::vector<vertex_attribute> all = options.vertex_attributes;
  for (const vertex_values& column : data.vertex_columns) {
    const auto name_of = [](const vertex_attribute& own) { return own.values.spec.name; };
    if (std::ranges::count(all, column.values.spec.name, name_of) > 0) continue;
    vertex_attribute spread{column.values, std::vector<bool>(data.labels.size(), true)};
    detail::visit_array(spread.values.values, [&]<class T>(std::vector<T>& values) {
      const std::vector<T> listed = std::exchange(values, std::vector<T>(data.labels.size()));
      for (std::size_t i = 0; i < listed.size(); ++i) {
        values[column.vertices[i]] = listed[i];
        spread.missing[column.vertices[i]] = false;
      }
    });
    all.push_back(std::move(spread));
  }
  return all;
}

void write_as(file_format format, graph_output& out, const graph_data& data,
              const write_options& options) {
  switch (format) {
    case file_format::metis:
      return detail::write_metis(out, renumbered(out, data));
    case file_format::dimacs:
      return detail::write_dimacs(out, renumbered(out, data, suits_shortest_paths(data.edges)));
    case file_format::mtx:
      return detail::write_matrix_market(out, renumbered(out, data));
    case file_format::edges:
      return detail::write_edge_list(out, data);
    case file_format::adjacency:
      return detail::write_adjacency(out, merged(out, data), data.labels);
    case file_format::graphalytics:
      return detail::write_graphalytics(out, merged(out, data), data.labels);
    case file_format::updates:
      return detail::write_updates(out, merged(out, data), data.labels);
    case file_format::vespid:
      return detail::write_native(out, data);
    case file_format::graphml:
      return detail::write_graphml(out, data, attributes_of(data, options));
    case file_format::gml:
      return detail::write_gml(out, data, attributes_of(data, options));
    case file_format::pajek:
      return detail::write_pajek(out, data);
    case file_format::sif:
      return detail::write_sif(out, data);
  }
}

bool has_attributes(file_format format) {
  return format == file_format::graphml || format == file_format::gml;
}

void check_attributes(file_format format, const graph_output& out, const graph_data& data,
                      const write_options& options) {
  for (const auto& [values, missing] : options.vertex_attributes) {
    if (!has_attributes(format)) out.refuse("only GraphML and GML hold attributes of vertices");
    if (values.size() != data.labels.size() ||
        (!missing.empty() && missing.size() != values.size())) {
      out.refuse(fmt::format("the attribute {} has not one value for each vertex",
                             detail::quote(values.spec.name)));
    }
    if (!detail::is_as_its_spec_says(values))
      out.refuse("an attribute's values are not of its type");
  }
}

void note_losses(file_format format, graph_output& out, const graph_data& data) {
  if (format == file_format::vespid) return;
  if (data.events) out.note("only each pair's edge is written; a .vespid file keeps the events");
  const bool keeps_columns = format == file_format::edges || has_attributes(format);
  if (!data.times.empty() && !keeps_columns) {
    out.note("the edges' times are lost; an edge list or a .vespid file keeps them");
  }
  if (!data.columns.empty() && !keeps_columns && format != file_format::sif) {
    out.note("the edges' own columns are lost; an edge list or a .vespid file keeps them");
  }
  if (!data.vertex_columns.empty() && !has_attributes(format)) {
    out.note("the vertices' own columns are lost; a .vespid file keeps them");
  }
  if (data.labels.numbers() || are_texts_of_whole_numbers(data.labels)) {
    out.note(
        "ids that are numbers and ids that are texts look alike; a .vespid file tells them apart");
  }
  if (!data.erased.empty() && !keeps_columns && format != file_format::sif) {
    out.note("erased vertices become vertices without edges; a .vespid file tells them apart");
  }
}

}  // namespace

std::vector<message> write_graph(const std::filesystem::path& file, const graph_data& data,
                                 const write_options& options) {
  detail::refuse_foreign_output(file);
  const auto format = options.format ? options.format : format_by_extension(file);
  if (!format) {
    throw invalid_input(
        compose("cannot write {}: its name suggests no format", message::place{file.string()}));
  }
  if (const std::string flaw = detail::flaw_in(data); !flaw.empty()) {
    throw invalid_input(compose("cannot write {}: {}", message::place{file.string()}, flaw));
  }
  graph_output out(file);
  check_attributes(*format, out, data, options);
  note_losses(*format, out, data);
  write_as(*format, out, data, options);
  out.commit();
  return out.take_notices();
}

}  // namespace vespid
