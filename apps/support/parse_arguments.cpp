// The one file that knows cxxopts.

#include <fmt/format.h>

// std::regex is slow to compile, and overflows the stack on a long argument.
#define CXXOPTS_NO_REGEX true
#include <cxxopts.hpp>

#include "command.hpp"
#include "wording.hpp"

namespace vespid::app {
namespace {

constexpr std::size_t help_width = 96;

cxxopts::Options parser_for(std::string_view program, const command& chosen) {
  cxxopts::Options parser(fmt::format("{} {}", program, chosen.name),
                          std::string(chosen.description));
  parser.custom_help(fmt::format("{} [options]", fmt::join(chosen.operands, " ")));
  parser.set_width(help_width);
  for (const option_group& group : chosen.groups) {
    auto add = parser.add_options(std::string(group.title));
    for (const option_spec& next : group.options) {
      const auto value =
          next.value.empty() ? cxxopts::value<bool>() : cxxopts::value<std::string>();
      std::string help(next.help);
      if (next.by_default) help += fmt::format(" (default: {})", *next.by_default);
      add(with_hyphens(next.name), help, value, std::string(next.value));
    }
  }
  parser.add_options(std::string(chosen.groups.back().title))("h,help", "Print this help");
  return parser;
}

void print_help(const command& chosen, const cxxopts::Options& parser) {
  std::vector<std::string> titles;
  titles.reserve(chosen.groups.size());
  for (const option_group& group : chosen.groups) titles.emplace_back(group.title);
  fmt::print("{}", parser.help(titles));
  if (!chosen.examples.empty()) fmt::print("\nExamples:\n{}", chosen.examples);
}

arguments collect(std::string_view program, const command& chosen,
                  const cxxopts::ParseResult& parsed) {
  arguments given;
  given.operands = parsed.unmatched();
  for (const option_group& group : chosen.groups) {
    for (const option_spec& next : group.options) {
      const std::string key(next.name.substr(next.name.find(',') + 1));
      const std::string name = with_hyphens(key);
      if (parsed.count(name) == 0 || (next.value.empty() && !parsed[name].as<bool>())) continue;
      if (!next.value.empty() && parsed.count(name) > 1) {
        throw bad_option(fmt::format("--{} is given more than once", name));
      }
      given.texts[key] = next.value.empty() ? "true" : parsed[name].as<std::string>();
    }
  }
  if (given.operands.size() < chosen.operands.size()) {
    throw bad_option(fmt::format("{} is missing", chosen.operands[given.operands.size()]));
  }
  if (given.operands.size() > chosen.operands.size()) {
    throw bad_option(fmt::format("'{}' is one argument too many for '{} {} {}'",
                                 given.operands[chosen.operands.size()], program, chosen.name,
                                 fmt::join(chosen.operands, " ")));
  }
  return given;
}

}  // namespace

std::optional<arguments> parse_arguments(std::string_view program, const command& chosen,
                                         std::span<const char* const> words) {
  try {
    cxxopts::Options parser = parser_for(program, chosen);
    const cxxopts::ParseResult parsed = parser.parse(static_cast<int>(words.size()), words.data());
    if (parsed.count("help") == 0) return collect(program, chosen, parsed);
    print_help(chosen, parser);
    return std::nullopt;
  } catch (const std::exception& problem) {  // Each version of cxxopts names its own differently.
    throw bad_option(problem.what());
  }
}

}  // namespace vespid::app
