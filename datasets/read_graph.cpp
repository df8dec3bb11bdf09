#include <vespid/datasets/read_graph.hpp>

#include <functional>

#include <vespid/datasets/detail/edge_arrays.hpp>
#include <vespid/datasets/detail/formats/detect.hpp>
#include <vespid/datasets/detail/formats/formats.hpp>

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

}  // namespace

graph_data read_graph(const std::filesystem::path& file, const read_options& options) {
  if (const auto [index, count] = options.share; index >= count) {
    throw invalid_input(fmt::format("there is no share {} among {}", index, count));
  }
  detail::byte_source source(file, options.progress, options.member);
  return detail::read_graph(source, options);
}

graph_data detail::read_graph(byte_source& source, const read_options& options) {
  const bool native =
      options.format ? options.format == file_format::vespid : detail::is_native(source);
  graph_data data =
      native ? detail::read_native(source, options.share) : read_text(source, options);

  data.edges.num_vertices = data.labels.size();
  data.edges.directed = options.directed.value_or(data.edges.directed);
  if (options.unweighted) data.edges.weights = {};
  if (options.drop_loops) detail::keep_edges_if(data, std::not_equal_to<>());
  return data;
}

}  // namespace vespid
