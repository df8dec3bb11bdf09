// Which vertices an event graph has: those that were declared, and those with a live event.
//
// A list that holds only expired events is emptied in the batch in which the last expires. So a
// vertex has a live event just if one of its lists is not empty.
#pragma once

#include <cstdint>
#include <span>

#include <vespid/graph/events/detail/store.hpp>

namespace vespid::detail::events {
inline namespace VESPID_BACKEND {

/// Brings the graph's vertices up to date once a change has been made to all the stores. Only the
/// constructor can fail, and it changes nothing.
class presence_update {
 public:
  /// `id_bound` is what the change will raise the bound to.
  presence_update(store& own, vertex_id id_bound);

  /// For a change that touched just the ends of these events.
  void settle(std::span<const log_slot> slots) const;
  void settle_all() const;

 private:
  store& own_;
  std::uint32_t* absent_;
  vertex_id old_bound_;
  vertex_id old_absent_;
};

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail::events
