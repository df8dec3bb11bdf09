#include "tracker_commands.hpp"

#include <algorithm>

#include <vespid/datasets/vertex_files.hpp>

#include "../verify/tracked_results.hpp"
#include "analysis.hpp"

namespace vespid::app {

option_group tracker_options(std::string_view title, std::string_view tracker) {
  option_group group{title, tracker_named(tracker).options};
  std::erase_if(group.options,
                [](const option_spec& own) { return own.help.empty() || own.name == "seed"; });
  return group;
}

std::vector<std::string_view> trackers_with(std::string_view option) {
  std::vector<std::string_view> names;
  for (const tracker_kind& kind : tracker_kinds()) {
    const auto own = std::ranges::find(kind.options, option, &option_spec::name);
    if (own != kind.options.end() && !own->help.empty()) names.push_back(kind.name);
  }
  return names;
}

named_options options_for(const tracker_kind& kind, const arguments& given) {
  named_options own;
  for (const option_spec& next : kind.options) {
    const std::optional<std::string> text = given.text(next.name);
    if (text && !next.help.empty()) own.texts.emplace(next.name, *text);
  }
  return own;
}

void run_tracker(std::string_view name, const arguments& given, graph_backend& backend) {
  const tracker_kind& kind = tracker_named(name);
  named_options options = options_for(kind, given);
  kind.make(options);  // A bad option is refused before the file is read.

  analysis job(given, backend);
  job.build(kind.weights);
  for (const char* by_vertex : {"personalization", "start"}) {
    if (const auto file = given.text(by_vertex)) {
      options.vertex_values[by_vertex] = read_vertex_numbers(*file, job.labels());
    }
  }
  const tracked_graph g = job.tracked();
  const std::unique_ptr<tracker> work = kind.make(options);
  work->prepare(g);
  const result_table result = job.timed(name, [&] {
    work->update(g, {});
    return work->result();
  });
  const facts summary = work->summarize(g);
  print_notices(work->take_notices());
  job.report(summary, result,
             [&](const edge_list& edges) { verifier_for(name)({g, options, result, edges}); });
}

}  // namespace vespid::app
