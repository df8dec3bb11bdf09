// What a command is: its help, its options, and a function of the arguments given.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <vespid/streams/graph_backend.hpp>
#include <vespid/streams/named_options.hpp>

namespace vespid::app {

/// An option's name may start with its letter, as in "o,output". Its flag has - for each _.
struct option_group {
  std::string_view title;
  std::vector<option_spec> options;
};

/// For bad_option the program ends with status 2.
struct arguments : named_options {
  std::vector<std::string> operands;
};

/// Returns check(), and makes bad usage of whatever the library refuses in it.
template <class Check>
auto as_usage(Check check, const message& prefix = {}) try {
  return check();
} catch (const bad_option&) {
  throw;
} catch (const invalid_input& problem) {
  throw bad_option(prefix + problem.message());
}

struct command {
  std::string_view name;
  std::vector<std::string_view> operands;
  std::string_view summary;  ///< For the list of commands.
  std::string_view description;
  std::string_view examples;
  std::vector<option_group> groups;
  std::function<void(const arguments&, graph_backend&)> run;
};

/// `words` starts with the command's name. Gives nothing if they asked for help, which is printed.
std::optional<arguments> parse_arguments(std::string_view program, const command& chosen,
                                         std::span<const char* const> words);

}  // namespace vespid::app
