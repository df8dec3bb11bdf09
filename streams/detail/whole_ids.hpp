// pandas makes floats of a column of whole numbers that has a gap, and writes 2 as 2.0. Among whole
// numbers, 2.0 is therefore 2. A stream cannot take that back once a name turns up.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <vespid/datasets/detail/labels/label_text.hpp>
#include <vespid/streams/detail/id_list.hpp>

namespace vespid::detail {

class whole_ids {
 public:
  struct conflict {
    std::size_t row;
    std::string name;
  };

  /// `are_whole` says that so far all ids are whole numbers, after `prefix` letters.
  whole_ids(bool are_whole, std::size_t prefix) : are_whole_(are_whole), prefix_(prefix) {}

  /// Takes the stream's next ids, two for each row, and drops .0 from them while all are whole. If
  /// a name follows such an id, returns it and its row, and leaves only the ids before it.
  std::optional<conflict> drop_points(id_list& ids) {
    if (!are_whole_) return std::nullopt;
    if (!ids.has_texts() && all_are_exact(ids)) return std::nullopt;
    ids.make_texts();
    const id_list given = std::exchange(ids, {});
    for (std::size_t i = 0; i < given.size(); ++i) {
      std::string_view id = given.text(i);
      are_whole_ = are_whole_ && as_whole_id(id.substr(prefix_));
      if (!are_whole_ && has_dropped_) return conflict{.row = i / 2, .name = std::string(id)};
      if (are_whole_ && id.ends_with(".0")) {
        has_dropped_ = true;
        id.remove_suffix(2);
      }
      ids.push_back(id);
    }
    return std::nullopt;
  }

 private:
  static bool all_are_exact(const id_list& numbers) {
    std::int64_t bits = 0;
    for (std::size_t i = 0; i < numbers.size(); ++i) bits |= numbers.number(i);
    return bits < std::int64_t{1} << 53;
  }

  bool are_whole_;
  std::size_t prefix_;
  bool has_dropped_ = false;
};

}  // namespace vespid::detail
