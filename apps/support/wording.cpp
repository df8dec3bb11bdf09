#include "wording.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace vespid::app {

std::string with_hyphens(std::string_view name) {
  std::string flag(name);
  std::ranges::replace(flag, '_', '-');
  return flag;
}

std::string worded(const message& said) {
  return said.text([](const message::option& named) -> std::string {
    using enum message::option::kind;
    const std::string name = with_hyphens(named.name);
    if (named.type == entry) return fmt::format("--{} {}={}", name, named.key, named.value);
    if (named.type == text || named.type == number)
      return fmt::format("--{} {}", name, named.value);
    if (named.value != "false") return "--" + name;
    return name == "directed" ? "--undirected" : "--no-" + name;
  });
}

}  // namespace vespid::app
