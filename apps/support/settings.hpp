// The options that most commands share, and what they mean.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <vespid/datasets/graph_data.hpp>
#include <vespid/datasets/read_options.hpp>

#include "command.hpp"
#include "report.hpp"

namespace vespid::app {

option_group reading_options();
option_group result_options();
option_group machine_options();

inline constexpr option json_option{.name = "json", .help = "Print JSON in place of the summary"};

std::optional<char> separator_from(const arguments& given);
read_options read_options_from(const arguments& given);
std::optional<file_format> format_from(const arguments& given, std::string_view name);
/// Also sets the number of threads.
graph_options graph_options_from(const arguments& given);

/// Reads a file with progress, and prints its notices.
graph_data read_input(const std::string& file, read_options options);
/// Builds the graph, with a notice if edges were merged.
graph build_input(const graph_data& data, const graph_options& options);
void note_merged(std::uint64_t edges_listed, const graph& g);

/// `vertices`, `edges`, `directed` and `device`, and in vespid-mpi `ranks`.
facts facts_about(const graph& g);

/// Fails before the work is done, if `file` cannot be written or would be mixed with JSON.
void check_output(const arguments& given, const std::string& file);
/// As JSON or as a summary, which makes way if `file` is standard output.
void print_result(const arguments& given, const facts& all, const std::optional<std::string>& file);

}  // namespace vespid::app
