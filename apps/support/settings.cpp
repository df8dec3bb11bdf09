#include "settings.hpp"

#include <charconv>
#include <utility>

#include "report.hpp"

namespace vespid::app {
namespace {

// Calls read(text) if the option is given.
template <class Read>
void reading(const arguments& given, const std::string& name, Read read) {
  if (const std::optional<std::string> text = given.text(name)) {
    as_usage([&] { read(*text); }, message(message::option(name)) + ": ");
  }
}

void read_table_options(const arguments& given, read_options& options) {
  given.refuse_together("header", "no_header");
  if (given.has("header") || given.has("no_header")) options.header = given.has("header");
  options.bipartite = given.has("bipartite");
  options.keep = given.list("keep");
  options.time_format = given.text("time_format").value_or("");
  reading(given, "columns", [&](auto&) { options.set_columns(given.list("columns")); });
  reading(given, "time_unit", [&](auto& text) { options.time_unit = unit_named(text); });
  reading(given, "column_types", [&](auto&) {
    for (const std::string& item : given.list("column_types")) {
      const std::size_t equals = item.rfind('=');
      if (equals == std::string::npos)
        given.refuse("column_types", "such as fee=float64,zip=category");
      options.column_types[item.substr(0, equals)] = type_named(item.substr(equals + 1));
    }
  });
}

device device_from(const arguments& given) {
  const std::string name = given.text("device").value_or("auto");
  if (name == "auto") {
    static bool has_said_why = false;
    const std::string why = why_gpu_is_passed_over();
    if (!why.empty() && !std::exchange(has_said_why, true)) print_notice(why);
    return device::automatic();
  }
  if (name == "cpu") return device::cpu();
  if (name == "cuda") return device::cuda();
  int index = -1;
  const char* const end = name.data() + name.size();
  if (!name.starts_with("cuda:") || std::from_chars(name.data() + 5, end, index).ptr != end ||
      index < 0) {
    given.refuse("device", "auto, cpu, cuda or cuda:N");
  }
  return device::cuda(index);
}

}  // namespace

option_group reading_options() {
  return {
      "Reading",
      {{"format", "NAME",
        "metis, dimacs, mtx, edges, adjacency, graphalytics, updates, vespid, graphml, gml, pajek "
        "or sif (default: found "
        "from the contents)"},
       {"member", "NAME",
        "Which file of a zip or tar archive to read (default: the only graph in it)"},
       {"columns", "ROLES",
        "The columns' roles, by the header's names as in src=payer,dst=payee,weight=amount, or "
        "in order as in src,dst,_,time; a sign inserts or erases"},
       {"keep", "NAMES", "Further columns to read"},
       {"column_types", "TYPES",
        "Their types, as in fee=float64,zip=category (default: found from the cells)"},
       {"header", "", "The first row names the columns"},
       {"no_header", "", "The first row is an edge"},
       {"separator", "CHAR", "What is between the columns: a character, tab or space"},
       {"bipartite", "", "The two ends have separate ids, such as users' and items'"},
       {"time_unit", "UNIT", "What times that are plain numbers count: d, h, m, s, ms, us or ns"},
       {"time_format", "PATTERN", "How dates are written, as strptime has it, such as %d/%m/%Y"},
       {"from", "TIME", "Only the rows from this time on: a date, or a number in the times' unit"},
       {"to", "TIME", "Only the rows before this time"},
       {"duplicates", "RULE",
        "How rows that repeat a pair become one edge: sum, least, replace or keep (default: the "
        "least of lengths, and else the sum)"},
       {"directed", "", "Read arcs, whatever the file says"},
       {"undirected", "", "Read edges without directions, whatever the file says"},
       {"unweighted", "", "Ignore weights"},
       {"drop_loops", "", "Leave out edges from a vertex to itself"},
       {"max_isolated", "N",
        "Believe a header that declares up to N vertices more than its edges could touch "
        "(default: 16777216)"}}};
}

option_group result_options() {
  return {"Result",
          {json_option,
           {"o,output", "FILE",
            "Write each vertex's value as CSV, or with the graph as .graphml or .gml; - is "
            "standard output"},
           {"verify", "", "Check the result by a plain serial method, and fail if it is wrong"}}};
}

option_group machine_options() {
  return {
      "General",
      {{"device", "NAME", "auto, cpu, cuda or cuda:N (default: auto, a GPU if Vespid runs on it)"},
       {"max_memory", "SIZE", "Fail if the graph needs more, such as 512M or 8G"},
       {"threads", "N", "CPU threads (default: one for each core that may be used)"},
       {"seed", "N", "For random choices; one seed gives one result"}}};
}

option_group reworded(option_group group, std::string_view name, std::string_view help) {
  for (option_spec& next : group.options) {
    if (next.name == name) next.help = help;
  }
  return group;
}

std::optional<file_format> format_from(const arguments& given, std::string_view name) {
  std::optional<file_format> format;
  reading(given, std::string(name), [&](auto& text) { format = format_named(text); });
  return format;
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
                       .separator = separator_from(given),
                       .unweighted = given.has("unweighted"),
                       .drop_loops = given.has("drop_loops")};
  if (given.has("directed") || given.has("undirected")) options.directed = given.has("directed");
  options.from = given.text("from").value_or("");
  options.to = given.text("to").value_or("");
  options.member = given.text("member").value_or("");
  options.max_isolated = given.whole_number("max_isolated").value_or(options.max_isolated);
  options.directed_unless_stated =
      given.has("strong") || given.has("reverse") || given.direction() == arc_direction::in;
  reading(given, "duplicates", [&](auto& text) { options.duplicates = rule_named(text); });
  read_table_options(given, options);
  return options;
}

graph_options graph_options_from(const arguments& given) {
  if (const auto threads = given.whole_number("threads", 1, 4096)) {
    set_cpu_threads(static_cast<int>(*threads));
  }
  std::ignore = given.whole_number("seed");
  return {.max_memory = given.size("max_memory"), .device = device_from(given)};
}

}  // namespace vespid::app
