// The options that most commands share, and what they mean.
#pragma once

#include <optional>
#include <string_view>

#include <vespid/datasets/read_options.hpp>
#include <vespid/graph/graph.hpp>

#include "command.hpp"

namespace vespid::app {

option_group reading_options();
option_group result_options();
option_group machine_options();
/// For a command in which a shared option means something else.
option_group reworded(option_group group, std::string_view name, std::string_view help);

inline constexpr option_spec json_option{.name = "json",
                                         .help = "Print JSON in place of the summary"};

std::optional<char> separator_from(const arguments& given);
read_options read_options_from(const arguments& given);
std::optional<file_format> format_from(const arguments& given, std::string_view name);
/// Also sets the number of threads.
graph_options graph_options_from(const arguments& given);

}  // namespace vespid::app
