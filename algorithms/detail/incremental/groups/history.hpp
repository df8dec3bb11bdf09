// Tells an update's births, deaths, merges and splits from the vertices that changed their groups.
#pragma once

#include <span>
#include <vector>

#include <vespid/algorithms/detail/incremental/follower.hpp>
#include <vespid/algorithms/incremental/saved_state.hpp>

namespace vespid::detail {

/// One vertex's change of group. The sizes are those after the update.
struct group_move {
  vertex_id from;
  vertex_id to;
  vertex_id from_size;
  vertex_id to_size;
};

/// An id goes on if any member keeps it. The ends come first, and then the beginnings, each by id.
std::vector<group_event> history_of(std::span<const group_move> moves);

template <class Result>
class group_follower : public result_follower<Result, vertex_id> {
 public:
  using result_follower<Result, vertex_id>::result_follower;

  [[nodiscard]] virtual std::vector<group_event> history() const = 0;
  [[nodiscard]] virtual saved_state save() const = 0;
};

}  // namespace vespid::detail
