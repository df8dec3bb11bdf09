#include "analysis.hpp"

#include <algorithm>
#include <filesystem>

#include <vespid/datasets/detail/io/output_file.hpp>
#include <vespid/datasets/detail/labels/label_text.hpp>
#include <vespid/datasets/detail/text/row.hpp>

#include "edge_model.hpp"
#include "input.hpp"
#include "result.hpp"
#include "result_graph.hpp"
#include "settings.hpp"

namespace vespid::app {
namespace {

// --start is left out: new ranks may well replace those that they began from.
std::vector<std::string> inputs_of(const arguments& given) {
  std::vector<std::string> inputs{given.operands[0]};
  for (const auto* name : {"graph", "personalization", "labels", "pairs", "vector"}) {
    if (const auto file = given.text(name)) inputs.push_back(*file);
  }
  return inputs;
}

void write_pairs(const std::string& file, const vertex_labels& labels, const analysis& job) {
  const edge_list& pairs = *job.row_pairs();
  detail::output_file out(file);
  out.print("source,target,{}\n", job.column_name());
  for (std::size_t row = 0; row < pairs.sources.size(); ++row) {
    out.print("{},{},{}\n", detail::cell_for(labels[pairs.sources[row]]),
              detail::cell_for(labels[pairs.targets[row]]),
              job.cell(static_cast<vertex_id>(row), labels));
  }
  out.commit();
}

}  // namespace

weight_meaning meaning_for(const analysis_list& jobs) {
  const auto lengths = std::ranges::count_if(jobs, &analysis::takes_weights_for_lengths);
  const auto users = std::ranges::count_if(jobs, &analysis::uses_weights);
  if (lengths == 0) return users == 0 ? weight_meaning::unknown : weight_meaning::strengths;
  return lengths == users ? weight_meaning::lengths : weight_meaning::both;
}

void analyse_file(const arguments& given, std::unique_ptr<analysis> job) {
  const read_options reading = read_options_from(given);
  const graph_options building = graph_options_from(given);
  const bool writes_graph = wants_result_graph(given);
  check_csv_output(given);
  if (std::ranges::count(inputs_of(given), "-") + (given.text("start") == "-" ? 1 : 0) > 1) {
    throw usage_error("only one file can come from standard input");
  }

  stopwatch clock;
  graph_data data = read_input(given.operands[0], reading);
  clock.lap("read");
  job->survey(data);
  clock.restart();
  const graph g = build_input(
      data, building,
      job->takes_weights_for_lengths() ? weight_meaning::lengths : weight_meaning::strengths);
  clock.lap("build");
  if (data.has_unread_columns && g.weights() == weight_type::none) job->check_unread_columns();
  job->check_input(g, data);
  if (!given.has("verify")) data.edges = {};
  data.columns = {};

  job->prepare(g, data.labels);
  clock.restart();
  job->run(g);
  clock.lap(job->name());
  facts all = facts_about(g);
  append(all, job->summarize(g, data.labels));

  clock.restart();
  if (given.has("verify") || given.has("output")) job->fetch();
  if (given.has("verify")) {
    job->verify(g, edge_model(data.edges).confirmed_edges(g));
    clock.lap("verify");
    all.emplace_back("verified", true);
  }
  if (const auto file = given.text("output")) {
    analysis_list jobs;
    jobs.push_back(std::move(job));
    if (writes_graph) {
      write_result_graph(*file, g, data.labels, jobs);
    } else if (jobs[0]->row_pairs() != nullptr) {
      write_pairs(*file, data.labels, *jobs[0]);
    } else {
      write_csv(*file, data.labels, data.erased, jobs);
    }
    clock.lap("write");
  }
  all.push_back(clock.times());
  print_result(given, all, given.text("output"));
}

void check_csv_output(const arguments& given) {
  const std::optional<std::string> file = given.text("output");
  if (!file) return;
  for (const std::string& input : inputs_of(given)) {
    std::error_code absent;
    if (*file != "-" && std::filesystem::equivalent(*file, input, absent)) {
      throw usage_error(fmt::format("-o would write over the input, {}", input));
    }
  }
  check_output(given, *file);
}

void write_csv(const std::string& file, const vertex_labels& labels,
               std::span<const vertex_id> erased, const analysis_list& jobs) {
  detail::output_file out(file);
  out.write("vertex");
  for (const auto& job : jobs) out.print(",{}", job->column_name());
  out.write("\n");
  for (vertex_id v = 0; v < labels.size(); ++v) {
    if (std::ranges::binary_search(erased, v)) continue;
    out.write(detail::cell_for(labels[v]));
    for (const auto& job : jobs) out.print(",{}", job->cell(v, labels));
    out.write("\n");
  }
  out.commit();
}

fact::value_type label_value(const std::string& label, const vertex_labels& labels) {
  if (labels.numeric() && detail::is_integer(label)) {
    if (const auto number = detail::parse_number<std::uint64_t>(label)) return *number;
    if (const auto number = detail::parse_number<std::int64_t>(label)) return *number;
  }
  return label;
}

}  // namespace vespid::app
