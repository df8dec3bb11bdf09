// What incremental objects report, beside their results.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <vespid/graph/types.hpp>
#include <vespid/parallel/device_array.hpp>

namespace vespid {

/// A row for each vertex whose answer changed, ascending, on the graph's device. A vertex without
/// an answer has what the result gives it, such as `unreached` or no_vertex.
template <class Answer>
struct changed_answers {
  device_array<vertex_id> vertex;
  device_array<Answer> old_value;
  device_array<Answer> new_value;

  [[nodiscard]] std::size_t size() const noexcept { return vertex.size(); }
};

struct scored_vertex {
  vertex_id vertex;
  double score;
};

/// The beginning or the end of a component's or a community's id.
struct group_event {
  enum class kind : std::uint8_t {
    death,  ///< All its members have left the graph.
    merge,  ///< Its members have gone to other groups, and most of them to `other`.
    birth,  ///< All its members are new.
    split,  ///< It has members of other groups, and most of them are from `other`.
  };

  kind what;
  vertex_id id;
  vertex_id other;  ///< no_vertex for a birth or a death.
  vertex_id size;   ///< The members that it had before its end, or has at its beginning.

  friend bool operator==(const group_event&, const group_event&) = default;
};

/// As its enumerator is spelled.
constexpr std::string_view event_name(group_event::kind what) {
  constexpr std::array<std::string_view, 4> names{"death", "merge", "birth", "split"};
  return names.at(static_cast<std::size_t>(what));
}

}  // namespace vespid
