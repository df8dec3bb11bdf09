#include "settings.hpp"

#include <fmt/core.h>

#include <vespid/datasets/detail/formats/records.hpp>

namespace vespid::app {
namespace {

std::vector<column_role> columns_from(const arguments& given) {
  constexpr std::string_view expected =
      "one src and one dst, perhaps a weight, a time and a sign, and _ for any other column";
  std::vector<column_role> columns;
  for (const std::string& name : given.list("columns")) {
    const std::optional<column_role> role =
        name == "sign" ? column_role::sign : detail::role_named(name);
    if (!role) given.refuse("columns", expected);
    columns.push_back(*role);
  }
  if (given.has("columns") && !detail::describes_an_edge(columns))
    given.refuse("columns", expected);
  return columns;
}

device device_from(const arguments& given) {
  const std::string name = given.text("device").value_or("auto");
  if (name == "auto") return device::automatic();
  if (name == "cpu") return device::cpu();
  if (name == "cuda") return device::cuda();
  const int index =
      name.starts_with("cuda:") ? detail::parse_number<int>(name.substr(5)).value_or(-1) : -1;
  if (index < 0) given.refuse("device", "auto, cpu, cuda or cuda:N");
  return device::cuda(index);
}

}  // namespace

option_group reading_options() {
  return {"Reading",
          {{"format", "NAME",
            "metis, dimacs, mtx, edges, adjacency, graphalytics, updates or vespid (default: found "
            "from the contents)"},
           {"member", "NAME",
            "Which file of a zip or tar archive to read (default: the only graph in it)"},
           {"columns", "ROLES",
            "The role of each column of an edge list, such as src,dst,weight,time; _ skips one, "
            "and sign is + to insert or - to erase"},
           {"separator", "CHAR", "What is between the columns: a character, tab or space"},
           {"directed", "", "Read arcs, whatever the file says"},
           {"undirected", "", "Read edges without directions, whatever the file says"},
           {"unweighted", "", "Ignore weights"},
           {"drop-loops", "", "Leave out edges from a vertex to itself"},
           {"max-isolated", "N",
            "Believe a header that declares up to N vertices more than its edges could touch "
            "(default: 16777216)"}}};
}

option_group result_options() {
  return {"Result",
          {json_option,
           {"o,output", "FILE",
            "Write a CSV file with each vertex's id and value; - is standard output"},
           {"verify", "", "Check the result by a plain serial method, and fail if it is wrong"}}};
}

option_group machine_options() {
  return {"General",
          {{"device", "NAME", "auto, cpu, cuda or cuda:N (default: auto, a GPU if there is one)"},
           {"max-memory", "SIZE", "Fail if the graph needs more, such as 512M or 8G"},
           {"threads", "N", "CPU threads (default: one for each core)"},
           {"seed", "N", "For random choices; one seed gives one result"}}};
}

option_group reworded(option_group group, std::string_view name, std::string_view help) {
  for (option& next : group.options) {
    if (next.name == name) next.help = help;
  }
  return group;
}

std::optional<file_format> format_from(const arguments& given, std::string_view name) {
  const std::optional<std::string> text = given.text(name);
  try {
    return text ? std::optional(format_named(*text)) : std::nullopt;
  } catch (const invalid_input& problem) {
    throw usage_error(fmt::format("--{}: {}", name, problem.what()));
  }
}

std::optional<char> separator_from(const arguments& given) {
  const std::optional<std::string> text = given.text("separator");
  if (!text) return std::nullopt;
  if (text == "tab" || text == "\\t") return '\t';
  if (text == "space") return ' ';
  if (text->size() != 1 || text->find_first_of("\"\r\n") == 0) {
    given.refuse("separator", "one character, tab or space");
  }
  return text->front();
}

read_options read_options_from(const arguments& given) {
  given.refuse_together("directed", "undirected");
  read_options options{.format = format_from(given, "format"),
                       .columns = columns_from(given),
                       .separator = separator_from(given),
                       .unweighted = given.has("unweighted"),
                       .drop_loops = given.has("drop-loops")};
  if (given.has("directed") || given.has("undirected")) options.directed = given.has("directed");
  options.member = given.text("member").value_or("");
  options.max_isolated = given.whole_number("max-isolated").value_or(options.max_isolated);
  return options;
}

graph_options graph_options_from(const arguments& given) {
  if (const auto threads = given.whole_number("threads", 1, 4096)) {
    set_cpu_threads(static_cast<int>(*threads));
  }
  std::ignore = given.whole_number("seed");
  return {.max_memory = given.size("max-memory"), .device = device_from(given)};
}

}  // namespace vespid::app
