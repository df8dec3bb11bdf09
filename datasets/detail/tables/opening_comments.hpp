// What the comments above a file's first row say about its graph, as SNAP and KONECT write them.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include <vespid/datasets/detail/text/lines.hpp>

namespace vespid::detail {

struct opening_comments {
  explicit opening_comments(lines head);

  std::optional<bool> directed;
  bool weighted = false;
  bool bipartite = false;
  /// KONECT's word for what the third column holds, such as "dynamic". Nothing in other files.
  std::optional<std::string_view> konect_weights;
  std::optional<std::uint64_t> edges;
  std::uint64_t last_line = 0;
};

}  // namespace vespid::detail
