#include "result.hpp"

#include <vespid/datasets/output_file.hpp>

namespace vespid::app {

void check_output(const arguments& given, const std::string& file) {
  if (file.empty()) throw bad_option("the name of the output file is empty");
  if (is_standard_output(file) && given.has("json")) {
    throw bad_option("--json and the output file cannot both go to standard output");
  }
  as_usage([&] { check_output_name(file); });
  output_file::check(file);
}

void print_result(const arguments& given, const facts& all,
                  const std::optional<std::string>& file) {
  if (given.has("json")) {
    print_json(all);
  } else {
    print_summary(all, file && is_standard_output(*file) ? stderr : stdout);
  }
}

}  // namespace vespid::app
