#include "result.hpp"

#include <vespid/datasets/detail/io/foreign_formats.hpp>
#include <vespid/datasets/detail/io/output_file.hpp>
#include <vespid/parallel/error.hpp>

#include "graph_home.hpp"

namespace vespid::app {

facts facts_about(const graph& g) {
  facts all{{"vertices", g.num_vertices()},
            {"edges", home().counts(g).edges},
            {"directed", g.directed()},
            {"device", home().device_of(g).name()}};
  if (const auto ranks = home().ranks()) all.emplace_back("ranks", *ranks);
  return all;
}

void check_output_name(const std::string& file) {
  try {
    detail::refuse_foreign_output(file);
  } catch (const invalid_input& problem) {
    throw usage_error(problem.what());
  }
}

void check_output(const arguments& given, const std::string& file) {
  if (file.empty()) throw usage_error("the name of the output file is empty");
  if (detail::is_standard_output(file) && given.has("json")) {
    throw usage_error("--json and the output file cannot both go to standard output");
  }
  check_output_name(file);
  detail::output_file::check(file);
}

void print_result(const arguments& given, const facts& all,
                  const std::optional<std::string>& file) {
  if (given.has("json")) {
    print_json(all);
  } else {
    print_summary(all, file && detail::is_standard_output(*file) ? stderr : stdout);
  }
}

}  // namespace vespid::app
