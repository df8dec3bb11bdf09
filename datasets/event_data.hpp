// The way between an event graph and a file's rows. See docs/events.md.
//
//   graph_data rows = read_events("payments.csv", {.directed = true});
//   event_graph pay = build_events(rows);
//   write_graph("payments.vespid", export_events(pay, rows.labels));
#pragma once

#include <filesystem>
#include <vector>

#include <vespid/datasets/graph_data.hpp>
#include <vespid/datasets/read_options.hpp>
#include <vespid/graph/events/event_graph.hpp>
#include <vespid/graph/events/event_state.hpp>

namespace vespid {

/// An event graph's live events, beside the graph_data that holds its graph of pairs.
struct event_data {
  /// A row for each event, in order of number, without labels. Its times have a value for each.
  graph_data rows;
  std::vector<event_id> numbers;
  std::vector<vertex_id> declared;
  event_state state;
};

/// As read_graph, but rows that erase are kept, with the rows that they undo. Throws invalid_input
/// if the file has no times.
graph_data read_events(const std::filesystem::path& file, read_options options = {});

/// An event for each row, or else the saved event graph, unless the options give that another
/// window or rule. The data's columns come before those of the options. A vertex that no row names
/// is declared.
event_graph build_events(const graph_data& data, event_options options = {});

/// A copy of the whole event graph, to be written. Only a .vespid file keeps the events.
graph_data export_events(const event_graph& g, vertex_labels labels = {});

namespace detail {

/// Gives `pairs`, which was built from `data`, the data's events.
event_graph adopt_events(graph&& pairs, const event_data& events, const event_state& state);

/// A row for each of the data's events, in place of its edges.
graph_data rows_of_events(const graph_data& data);

/// The first rule of event_data that is broken, in words; empty if there is none.
std::string flaw_in_events(const graph_data& data);

}  // namespace detail
}  // namespace vespid
