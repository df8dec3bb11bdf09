#include <algorithm>
#include <numeric>

#include <vespid/algorithms/temporal/motifs.hpp>
#include <vespid/datasets/output_file.hpp>

#include "commands.hpp"
#include "support/event_input.hpp"
#include "support/result.hpp"
#include "support/settings.hpp"
#include "support/with_progress.hpp"
#include "verify/event_patterns.hpp"

namespace vespid::app {
namespace {

void write_motifs(const std::string& file, const graph_data& data,
                  const std::vector<std::uint64_t>& counts) {
  output_file out(file);
  out.write("vertex");
  for (std::size_t motif = 0; motif < motif_count; ++motif) out.print(",{}", motif_name(motif));
  out.write("\n");
  for (vertex_id v = 0; v < counts.size() / motif_count; ++v) {
    if (std::ranges::binary_search(data.erased, v)) continue;
    out.write_cell(data.labels[v]);
    for (std::size_t motif = 0; motif < motif_count; ++motif) {
      out.print(",{}", counts[v * motif_count + motif]);
    }
    out.write("\n");
  }
  out.commit();
}

void run_motifs(const arguments& given, graph_backend& /*backend*/) {
  const std::optional<time_length> within = given.duration("within");
  if (!within) throw bad_option("--within is missing; give a length such as 1h");
  if (given.has("undirected"))
    throw bad_option("motifs have directions, so --undirected does not apply");
  check_event_command(given);
  const std::optional<std::string> file = given.text("output");

  stopwatch clock;
  const graph_data data = read_event_input(given, clock, {*within});
  const event_graph events = build_event_input(given, data, clock);
  const motif_options options{.within = *within,
                              .by_vertex = file.has_value(),
                              .where = filters_from(given, events.graph().columns())};
  const motif_counts found =
      with_progress("motifs", [&] { return temporal_motifs(events, options); });
  clock.lap("motifs");

  facts totals;
  for (std::size_t motif = 0; motif < motif_count; ++motif)
    totals.emplace_back(motif_name(motif), found.total[motif]);
  facts all = facts_about(events);
  all.emplace_back("instances", std::reduce(found.total.begin(), found.total.end()));
  all.emplace_back("motifs", totals);
  if (given.has("verify")) {
    verify_motifs(events, options, found);
    clock.lap("verify");
    all.emplace_back("verified", true);
  }
  if (file) {
    write_motifs(*file, data, found.by_vertex.to_host());
    clock.lap("write");
  }
  all.push_back(clock.times());
  print_result(given, all, file);
}

}  // namespace

command motifs_command() {
  const option_group own{
      "Motifs",
      {{"within", "T",
        "The longest time from a motif's first event to its last: a number, or such as 1h"},
       where_option}};
  return {
      .name = "motifs",
      .operands = {"FILE"},
      .summary = "Count the patterns that three events make in a short time",
      .description =
          "Counts the 36 temporal motifs of three events on two or three vertices. A motif is "
          "named\n"
          "for its events in order: ab_bc_ca is a cycle. Rows are directed unless the file says\n"
          "otherwise. -o writes how many instances of each motif each vertex is in.\n",
      .examples =
          "  vespid motifs payments.csv --within 1h\n"
          "  vespid motifs payments.csv --within 1d --where weight=1000.. -o accounts.csv\n",
      .groups = {own, reading_options(),
                 reworded(result_options(), "o,output",
                          "Write each vertex's counts as CSV; - is standard output"),
                 machine_options()},
      .run = run_motifs};
}

}  // namespace vespid::app
