// Gives a windowed replay's vertices their positions, and the positions of expired vertices to new
// ones, so that a stream of ever new names runs in level memory.
//
// The reader runs ahead, and cannot know which vertices will have expired. So it only *numbers* the
// ids, in order of first mention, and on a live stream it starts afresh now and then. Numbers
// become positions here, between batches, where the outcome depends on nothing but the records.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <vespid/graph/events/event_graph.hpp>
#include <vespid/streams/detail/batch_cutter.hpp>

namespace vespid::detail {

class reused_positions {
 public:
  /// The labels that are there already have their positions as their numbers.
  explicit reused_positions(vertex_labels& labels);

  /// Turns the batch's numbers into positions, and labels the new vertices. `events` is the graph
  /// as the last batch left it.
  void place(ready_batch& next, const event_graph& events);

  /// The positions that are free, as a checkpoint keeps them, so that a resumed replay gives every
  /// vertex the position that it would have had.
  [[nodiscard]] std::string save() const;
  void restore(std::string_view saved);

  /// How often positions have been set free.
  [[nodiscard]] std::uint64_t rounds() const { return rounds_; }
  /// The positions that have got another label since they were last set free.
  [[nodiscard]] const std::vector<vertex_id>& renamed() const { return renamed_; }

 private:
  /// Marks a number's position as free, or with all the other bits as not there.
  static constexpr vertex_id free_bit = vertex_id{1} << 31;

  void set_free(const std::vector<vertex_id>& absent);
  vertex_id position_for(vertex_id number);
  void forget_before(vertex_id number);

  vertex_labels& labels_;
  /// The numbers below this are their own positions, and need no look-up. All are, until a position
  /// is set free or a number forgotten.
  vertex_id own_positions_;
  vertex_id first_number_ = 0;  // Numbers wrap around.
  bool may_know_new_numbers_ = false;
  text_list names_;                   // By number, from the first.
  std::vector<vertex_id> positions_;  // Likewise.
  std::vector<vertex_id> numbers_;    // By position.
  std::vector<bool> is_free_;
  std::vector<vertex_id> free_;  // Descending. A vertex that has come back is still listed.
  vertex_id free_count_ = 0;
  std::uint64_t rounds_ = 0;
  std::vector<vertex_id> renamed_;
};

}  // namespace vespid::detail
