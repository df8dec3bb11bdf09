#include "graph_file.hpp"

#include <cctype>
#include <filesystem>

#include "analysis.hpp"

namespace vespid::app {

// Here --to is either OUT's format or the end of a range, and a time never starts with a letter.
void copy_graph_file(arguments given, graph_backend& backend,
                     const std::function<void(graph_data&)>& cut) {
  const std::string& file = given.operands[1];
  const std::string to = given.text("to").value_or("");
  const bool ends_range = !to.empty() && std::isalpha(static_cast<unsigned char>(to[0])) == 0;
  if (ends_range) given.texts.erase("to");
  const std::optional<file_format> format = output_format(given, "to", file);
  if (!format) throw bad_option("the name '" + file + "' suggests no format; --to gives one");
  read_options reading = read_options_from(given);
  reading.to = ends_range ? to : "";
  graph_options_from(given);
  std::error_code absent;
  if (file != "-" && std::filesystem::equivalent(given.operands[0], file, absent)) {
    throw bad_option("OUT would be written over IN, and whatever is not read from that be lost");
  }
  check_output(given, file);

  stopwatch clock;
  graph_data data = read_input(backend, given.operands[0], reading);
  clock.lap("read");
  if (cut) {
    cut(data);
    clock.lap("extract");
  }
  if (reading.duplicates) {
    auto [merged, notice] = merge_repeats(data);
    if (!notice.empty()) print_notice(notice);
    data = std::move(merged);
    clock.lap("merge");
  }
  print_notices(write_graph(file, data, {.format = format}));
  clock.lap("write");

  const auto vertices = static_cast<vertex_id>(data.labels.size() - data.erased.size());
  facts all = facts_about(vertices, count_pairs(data.edges), data.edges.directed, *format);
  all.push_back(clock.times());
  print_result(given, all, file);
}

option_group copying_options() {
  return reworded(reading_options(), "to",
                  "The format of OUT (default: as its name says); or a time, for only the rows "
                  "before it");
}

}  // namespace vespid::app
