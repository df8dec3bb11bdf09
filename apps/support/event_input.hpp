// What the commands on events share: reading a file's rows as events, and choosing among them.
#pragma once

#include <span>
#include <vector>

#include <vespid/datasets/event_data.hpp>
#include <vespid/streams/facts.hpp>

#include "command.hpp"

namespace vespid::app {

inline constexpr option_spec where_option{
    "where", "TESTS", "Take only the events that pass, as in coin=eur,coin=chf,weight=100.."};

/// Fails before the file is read, if a general option is bad or -o cannot be written as CSV.
void check_event_command(const arguments& given);

/// Rows are directed unless the file or an option says otherwise. It ends the phase "read". If any
/// of the command's `lengths` has a unit, times that do not look like seconds must have one too.
graph_data read_event_input(const arguments& given, stopwatch& clock,
                            const std::vector<time_length>& lengths);

/// For a command that reads no edges. It ends the phase "build".
event_graph build_event_input(const arguments& given, const graph_data& data, stopwatch& clock,
                              std::optional<time_length> window = {});

/// From --where. The tests of one column are alternatives.
std::vector<column_filter> filters_from(const arguments& given,
                                        std::span<const column_spec> columns);

/// The facts with which such a command's summary begins.
facts facts_about(const event_graph& g);

}  // namespace vespid::app
