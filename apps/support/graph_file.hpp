// What convert, extract and generate share: writing a graph, and saying what was written.
#pragma once

#include <functional>

#include <vespid/datasets/output_file.hpp>
#include <vespid/datasets/write_graph.hpp>

#include "result.hpp"
#include "settings.hpp"

namespace vespid::app {

/// The format that the option names, else the file's extension. Standard output gets an edge list.
inline std::optional<file_format> output_format(const arguments& given, std::string_view option,
                                                const std::string& file) {
  as_usage([&] { check_output_name(file); });
  if (const auto named = format_from(given, option)) return named;
  return file == "-" ? file_format::edges : format_by_extension(file);
}

/// These commands write rows from the host, so the device is always the CPU.
inline facts facts_about(vertex_id vertices, std::uint64_t edges, bool directed,
                         file_format format) {
  return {{"vertices", vertices},
          {"edges", edges},
          {"directed", directed},
          {"device", device::cpu().name()},
          {"format", std::string(format_name(format))}};
}

/// Reads the first operand and writes the second. `cut` may change the rows in between.
void copy_graph_file(arguments given, graph_backend& backend,
                     const std::function<void(graph_data&)>& cut = {});
/// The reading options of such a command.
option_group copying_options();

}  // namespace vespid::app
