#include "wording.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace vespid::app {

std::string worded(const message& said) {
  return said.text([](const message::option& named) -> std::string {
    using enum message::option::kind;
    std::string name = named.name;
    std::ranges::replace(name, '_', '-');
    if (named.type == entry) return fmt::format("--{} {}={}", name, named.key, named.value);
    if (named.type == text || named.type == number)
      return fmt::format("--{} {}", name, named.value);
    if (named.value != "false") return "--" + name;
    return name == "directed" ? "--undirected" : "--no-" + name;
  });
}

}  // namespace vespid::app
