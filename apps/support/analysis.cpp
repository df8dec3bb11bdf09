#include "analysis.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include <vespid/datasets/detail/text/fields.hpp>
#include <vespid/datasets/vertex_files.hpp>
#include <vespid/parallel/compose.hpp>
#include <vespid/parallel/detail/device_opening.hpp>

#include "../verify/edge_model.hpp"
#include "result.hpp"
#include "settings.hpp"

namespace vespid::app {
namespace {

// --start is left out: new ranks may well replace those that they began from.
std::vector<std::string> inputs_of(const arguments& given) {
  std::vector<std::string> inputs{given.operands[0]};
  for (const auto* name : {"graph", "personalization", "labels", "pairs", "values", "vector"}) {
    if (const auto file = given.text(name)) inputs.push_back(*file);
  }
  return inputs;
}

}  // namespace

analysis::analysis(const arguments& given, graph_backend& backend, bool wants_arcs)
    : given_(given),
      backend_(backend),
      reading_(read_options_from(given)),
      building_(graph_options_from(given)),
      listed_(given.whole_number("top").value_or(default_top)) {
  check_result_output(given);
  reading_.directed_unless_stated = reading_.directed_unless_stated || wants_arcs;
  if (std::ranges::count(inputs_of(given), "-") + (given.text("start") == "-" ? 1 : 0) > 1) {
    throw bad_option("only one file can come from standard input");
  }
  const detail::device_opening meanwhile(building_.device);
  clock_.restart();
  data_ = read_input(backend, given.operands[0], reading_);
  clock_.lap("read");
}

void analysis::build(weight_meaning weights) {
  const message merged = timed("build", [&] {
    return backend_.build_merging(data_, building_, weights, given_.has("half_life"));
  });
  if (!merged.empty()) print_notice(merged);
  if (data_.has_unread_columns && backend_.state().weights == weight_type::none &&
      !reading_.unweighted) {
    refuse_unread_lengths(weights);
  }
  if (!given_.has("verify")) data_.edges = {};
  data_.columns = {};
}

std::vector<vertex_id> analysis::groups_in(const std::string& file) const {
  std::vector<vertex_id> group = read_vertex_groups(file, labels());
  for (vertex_id v = 0; v < group.size(); ++v) {
    if (group[v] != no_vertex || !backend_.has_vertex(v)) continue;
    throw invalid_input(with_labels(
        compose("{} gives no community for the vertex {}", file, message::vertex{.id = v}),
        labels()));
  }
  return group;
}

fact analysis::top(const device_array<double>& scores) const {
  return top_vertices(tracked(), scores, listed_);
}

void analysis::report(const facts& summary, const result_table& table,
                      const std::function<void(const edge_list&)>& verify) {
  facts all = backend_.describe();
  append(all, summary);
  clock_.restart();
  if (given_.has("verify")) {
    verify(edge_model(data_.edges).confirmed_edges(backend_));
    clock_.lap("verify");
    all.emplace_back("verified", true);
  }
  if (const auto file = given_.text("output")) {
    print_notices(write_results(*file, table, backend_, labels()));
    clock_.lap("write");
  }
  all.push_back(clock_.times());
  print_result(given_, all, given_.text("output"));
}

graph_data read_input(graph_backend& backend, const std::string& file, read_options options) {
  options.progress = show_progress();
  graph_data data = backend.read(file, options);
  options.progress = {};
  print_notices(data.notices);
  return data;
}

std::optional<std::vector<vertex_id>> vertices_named(const arguments& given, std::string_view name,
                                                     const vertex_labels& labels) {
  const std::optional<std::string> text = given.text(name);
  if (!text) return std::nullopt;
  if (const auto one = labels.find(*text)) return std::vector{*one};
  std::vector<vertex_id> vertices;
  for (const std::string& id : given.list(name)) {
    const std::optional<vertex_id> v = labels.find(id);
    if (!v) {
      throw invalid_input(compose("{} is not a vertex; {} takes ids as the file has them",
                                  detail::quote(id), option(std::string(name))));
    }
    vertices.push_back(*v);
  }
  if (vertices.empty()) given.refuse(name, "one or more ids");
  return vertices;
}

void check_result_output(const arguments& given) {
  const std::optional<std::string> file = given.text("output");
  if (!file) return;
  if (as_usage([&] { return holds_graph_and_results(*file); }) && given.has("pairs")) {
    throw bad_option("--pairs need not be edges, so -o must name a CSV file");
  }
  for (const std::string& input : inputs_of(given)) {
    std::error_code absent;
    if (*file != "-" && std::filesystem::equivalent(*file, input, absent)) {
      throw bad_option(fmt::format("-o would write over the input, {}", input));
    }
  }
  check_output(given, *file);
}

void require_csv_output(const arguments& given) {
  if (as_usage([&] { return holds_graph_and_results(given.text("output").value_or("")); })) {
    throw bad_option("-o must name a CSV file");
  }
}

facts convergence_facts(std::uint32_t iterations, bool converged, std::string_view advice) {
  if (!converged) {
    print_notice(fmt::format("it did not converge in {} iterations; {}", iterations, advice));
  }
  return {{"iterations", iterations}, {"converged", converged}};
}

}  // namespace vespid::app
