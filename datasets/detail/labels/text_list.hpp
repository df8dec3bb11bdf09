// Many short texts in one buffer.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace vespid::detail {

struct text_list {
  std::string bytes;
  std::vector<std::uint64_t> ends;

  [[nodiscard]] std::size_t size() const { return ends.size(); }
  [[nodiscard]] std::size_t start(std::size_t i) const { return i == 0 ? 0 : ends[i - 1]; }
  std::string_view operator[](std::size_t i) const {
    return {bytes.data() + start(i), ends[i] - start(i)};
  }
  void push_back(std::string_view text) {
    bytes += text;
    ends.push_back(bytes.size());
  }
  void append(const text_list& more) {
    const std::size_t first = size();
    const std::size_t shift = bytes.size();
    bytes += more.bytes;
    ends.insert(ends.end(), more.ends.begin(), more.ends.end());
    for (std::size_t i = first; i < size(); ++i) ends[i] += shift;
  }
};

}  // namespace vespid::detail
