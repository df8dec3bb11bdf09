#include <fmt/core.h>

#include <algorithm>

#include <vespid/algorithms/temporal/paths.hpp>
#include <vespid/datasets/detail/columns/cells.hpp>
#include <vespid/datasets/detail/text/row.hpp>
#include <vespid/datasets/detail/time_range.hpp>
#include <vespid/datasets/output_file.hpp>
#include <vespid/parallel/compose.hpp>

#include "commands.hpp"
#include "support/event_input.hpp"
#include "support/result.hpp"
#include "support/settings.hpp"
#include "support/with_progress.hpp"
#include "verify/temporal_paths.hpp"

namespace vespid::app {
namespace {

edge_column times_on_host(const graph& g, const column_array& times) {
  edge_column column = edge_column::empty_of(g.columns()[g.column_index(time_column)]);
  std::visit([&]<class T>(std::vector<T>& all) { all = times.to_host<T>(); }, column.values);
  return column;
}

fact::value_type time_fact(const edge_column& times, std::size_t row) {
  if (times.spec.type == column_type::date) return detail::cell_text(times, row);
  return time_value(times[row]);
}

class reach_job {
 public:
  explicit reach_job(const arguments& given)
      : given_(given),
        data_(read_event_input(given, clock_, {given.duration("max_wait").value_or(0)})),
        events_(build_event_input(given, data_, clock_)) {}

  void run() {
    const bool backward = given_.has("backward");
    const vertex_id source = vertex_named("source");
    const temporal_path_options options = search_options();
    clock_.restart();
    const temporal_paths found = with_progress("reach", [&] {
      return backward ? latest_departure(events_, source, options)
                      : earliest_arrival(events_, source, options);
    });
    clock_.lap("reach");
    facts all = summary(source, found);
    if (given_.has("target")) all.emplace_back("path", path_to_target(found));
    if (given_.has("verify")) {
      verify_temporal_paths(events_, source, options, found);
      clock_.lap("verify");
      all.emplace_back("verified", true);
    }
    if (const auto file = given_.text("output")) write(*file, found);
    all.push_back(clock_.times());
    print_result(given_, all, given_.text("output"));
  }

 private:
  [[nodiscard]] vertex_id vertex_named(const std::string& name) const {
    const std::string label = given_.text(name).value_or("");
    const std::optional<vertex_id> v = data_.labels.find(label);
    if (v && events_.graph().has_vertex(*v)) return *v;
    throw invalid_input(compose("the {} {} has no event{}; {} takes an id as the file has it", name,
                                detail::quote(label), reading_.has_range() ? " in the range" : "",
                                option(name)));
  }

  [[nodiscard]] temporal_path_options search_options() const {
    temporal_path_options options{.max_wait = given_.duration("max_wait"),
                                  .inclusive = given_.has("inclusive"),
                                  .where = filters_from(given_, events_.graph().columns())};
    if (const auto hops = given_.whole_number("max_hops", 0, no_vertex)) {
      options.max_hops = static_cast<std::uint32_t>(*hops);
    }
    const graph& g = events_;
    const auto scale = detail::time_scale::of(g.columns()[g.column_index(time_column)], reading_);
    if (!reading_.from.empty()) options.start = scale.parse("from", reading_.from);
    return options;
  }

  [[nodiscard]] facts summary(vertex_id source, const temporal_paths& found) const {
    const graph& g = events_;
    const std::vector<std::uint32_t> hops = found.hops.to_host();
    const edge_column times = times_on_host(g, found.time);
    std::uint32_t most_hops = 0;
    vertex_id last = source;
    for (vertex_id v = 0; v < hops.size(); ++v) {
      if (hops[v] == temporal_paths::unreached) continue;
      most_hops = std::max(most_hops, hops[v]);
      if (found.is_backward ? times[v] < times[last] : times[v] > times[last]) last = v;
    }
    facts all = facts_about(events_);
    append(all, {{"source", label_fact(source)},
                 {"reached", found.reached},
                 {"max_hops", most_hops},
                 {found.is_backward ? "first_departure" : "last_arrival", time_fact(times, last)}});
    return all;
  }

  [[nodiscard]] fact::value_type label_fact(vertex_id v) const {
    return label_value(data_.labels[v], data_.labels);
  }

  [[nodiscard]] fact::value_type path_to_target(const temporal_paths& found) const {
    if (reading_.has_range() && !data_.labels.find(given_.text("target").value_or(""))) {
      print_notice("the target has no event in the range");
      return {};
    }
    const vertex_id target = vertex_named("target");
    if (found.hops.to_host()[target] == temporal_paths::unreached) return {};
    const event_table path = events_.events_at(found.path(target));
    const edge_column times = times_on_host(events_, path.times);
    const std::vector<vertex_id> sources = path.sources.to_host();
    const std::vector<vertex_id> targets = path.targets.to_host();
    const std::vector<double> weights = path.weights.to_host();
    fact_list list;
    for (std::size_t i = 0; i < path.size(); ++i) {
      list.push_back({{"source", label_fact(sources[i])},
                      {"target", label_fact(targets[i])},
                      {"time", time_fact(times, i)}});
      if (!weights.empty()) list.back().emplace_back("weight", weights[i]);
    }
    return list;
  }

  void write(const std::string& file, const temporal_paths& found) {
    const edge_column times = times_on_host(events_, found.time);
    const std::vector<std::uint32_t> hops = found.hops.to_host();
    const std::vector<vertex_id> parents = found.parent.to_host();
    const auto cell = [&](vertex_id v) {
      return v == no_vertex ? "" : detail::cell_for(data_.labels[v]);
    };
    output_file out(file);
    out.write("vertex,time,hops,parent\n");
    for (vertex_id v = 0; v < hops.size(); ++v) {
      if (hops[v] == temporal_paths::unreached) continue;
      out.print("{},{},{},{}\n", cell(v), detail::cell_text(times, v), hops[v], cell(parents[v]));
    }
    out.commit();
    clock_.lap("write");
  }

  const arguments& given_;
  read_options reading_ = read_options_from(given_);
  stopwatch clock_;
  graph_data data_;
  event_graph events_;
};

void run_reach(const arguments& given, graph_backend& /*backend*/) {
  if (!given.has("source")) throw bad_option("--source is missing");
  check_event_command(given);
  reach_job(given).run();
}

}  // namespace

command reach_command() {
  const option_group own{
      "Reach",
      {{"source", "ID", "Where to start, in the file's own ids"},
       {"target", "ID", "Also print the events of the path to this vertex"},
       {"backward", "", "Ask who could have reached the source, and how late"},
       {"max_hops", "N", "Take no more than N events"},
       {"max_wait", "T", "Wait no longer than T between two events: a number, or such as 2d"},
       {"inclusive", "", "Let consecutive events have the same time"},
       where_option}};
  return {
      .name = "reach",
      .operands = {"FILE"},
      .summary = "Follow events forward in time from one vertex",
      .description =
          "Finds how early each vertex can be reached along events whose times rise, as money can\n"
          "be passed on only after it has come. Rows are directed unless the file says otherwise.\n"
          "-o writes each reached vertex with its time, its hops and the vertex before it.\n",
      .examples =
          "  vespid reach payments.csv --source ann --from 2024-03-05 --max-wait 2d -o "
          "reached.csv\n"
          "  vespid reach payments.csv --source ann --target dan --keep coin --where coin=eur\n",
      .groups = {own, reading_options(),
                 reworded(result_options(), "o,output",
                          "Write the reached vertices as CSV; - is standard output"),
                 machine_options()},
      .run = run_reach};
}

}  // namespace vespid::app
