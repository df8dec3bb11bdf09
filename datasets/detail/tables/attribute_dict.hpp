// The rows that NetworkX writes, in which a Python dict follows the ends: 1 2 {'weight': 5}.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace vespid::detail {

struct attribute {
  std::string name;
  std::string value;  ///< A text has lost its quotes, and None is empty.
};

/// The dict that `row` ends with, or an empty text.
std::string_view dict_in(std::string_view row);
/// Nothing if it is no dict.
std::optional<std::vector<attribute>> parse_dict(std::string_view dict);

}  // namespace vespid::detail
