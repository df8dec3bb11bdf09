// What a command is: its help, its options, and a function of the arguments given.
#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include <vespid/graph/time.hpp>

namespace vespid::app {

/// The command line is wrong. The program ends with status 2.
class usage_error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct option {
  std::string_view name;   ///< Such as "json", or with a letter "o,output".
  std::string_view value;  ///< What the help calls its value. A flag has none.
  std::string_view help;
};

struct option_group {
  std::string_view title;
  std::vector<option> options;
};

/// Each getter gives nothing if the option is absent, and throws usage_error for a bad value.
struct arguments {
  std::vector<std::string> operands;
  std::map<std::string, std::string, std::less<>> options;

  [[nodiscard]] bool has(std::string_view name) const { return options.contains(name); }
  [[nodiscard]] std::optional<std::string> text(std::string_view name) const;
  /// Items with commas between.
  [[nodiscard]] std::vector<std::string> list(std::string_view name) const;
  [[nodiscard]] std::optional<std::uint64_t> whole_number(
      std::string_view name, std::uint64_t least = 0,
      std::uint64_t most = std::numeric_limits<std::uint64_t>::max()) const;
  /// Finite, and not negative.
  [[nodiscard]] std::optional<double> number(std::string_view name) const;
  /// In bytes, from such as 512M or 1.5GiB.
  [[nodiscard]] std::optional<std::uint64_t> size(std::string_view name) const;
  /// A positive number, perhaps with a unit such as h or d.
  [[nodiscard]] std::optional<time_length> duration(std::string_view name) const;

  [[noreturn]] void refuse(std::string_view name, std::string_view expected) const;
  void refuse_together(std::string_view first, std::string_view second) const;
};

struct command {
  std::string_view name;
  std::vector<std::string_view> operands;
  std::string_view summary;  ///< For the list of commands.
  std::string_view description;
  std::string_view examples;
  std::vector<option_group> groups;
  void (*run)(const arguments&);
};

/// `words` starts with the command's name. Gives nothing if they asked for help, which is printed.
std::optional<arguments> parse_arguments(std::string_view program, const command& chosen,
                                         std::span<const char* const> words);

}  // namespace vespid::app
