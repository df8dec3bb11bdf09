// Options by name, as a command line or a dict gives them, and the checks on their values.
#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <vespid/datasets/labels.hpp>
#include <vespid/graph/time.hpp>
#include <vespid/graph/types.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid {

/// An option is unknown, has a value that it cannot take, or does not go with another.
class bad_option : public invalid_input {
 public:
  using invalid_input::invalid_input;
};

/// What a front end needs to offer an option.
struct option_spec {
  std::string_view name;
  std::string_view value;            ///< What the help calls its value. A flag has none.
  std::string_view help;             ///< Empty if a command line has no use for it.
  std::optional<double> by_default;  ///< For the help: what the library takes if it is absent.
};

/// Each getter gives nothing if the option is absent, and throws bad_option for a bad value.
struct named_options {
  /// A number for each vertex: in order of position, or by label with 0 for those left out.
  using by_vertex = std::variant<std::vector<double>, std::map<std::string, double>>;

  /// Such as {"damping", "0.9"}. A flag is "true" or "false".
  std::map<std::string, std::string, std::less<>> texts;
  std::map<std::string, by_vertex, std::less<>> vertex_values;

  [[nodiscard]] bool has(std::string_view name) const { return texts.contains(name); }
  [[nodiscard]] std::optional<std::string> text(std::string_view name) const;
  [[nodiscard]] std::optional<bool> flag(std::string_view name) const;
  /// Items with commas between.
  [[nodiscard]] std::vector<std::string> list(std::string_view name) const;
  [[nodiscard]] std::optional<std::uint64_t> whole_number(
      std::string_view name, std::uint64_t least = 0,
      std::uint64_t most = std::numeric_limits<std::uint64_t>::max()) const;
  /// From 1 up, as iterations are counted.
  [[nodiscard]] std::optional<std::uint32_t> count(std::string_view name) const;
  /// Finite, and not negative.
  [[nodiscard]] std::optional<double> number(std::string_view name) const;
  /// In bytes, from such as 512M or 1.5GiB.
  [[nodiscard]] std::optional<std::uint64_t> size(std::string_view name) const;
  /// A positive number, perhaps with a unit such as h or d.
  [[nodiscard]] std::optional<time_length> duration(std::string_view name) const;
  /// The option `direction`: out, in or both.
  [[nodiscard]] std::optional<arc_direction> direction() const;
  /// In order of position. Empty if the option is absent.
  [[nodiscard]] std::vector<double> for_vertices(std::string_view name,
                                                 const vertex_labels& labels) const;

  [[noreturn]] void refuse(std::string_view name, std::string_view expected) const;
  void refuse_together(std::string_view first, std::string_view second) const;
};

}  // namespace vespid
