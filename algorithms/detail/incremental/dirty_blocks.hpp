// The vertices are cut into blocks, and a repair marks the blocks that it writes to. What it
// changed, and sums over all vertices, are then found from those blocks and one entry for each of
// the others. A mark is a plain store, so it adds no wait to a traversal, and the blocks come in
// order.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include <vespid/algorithms/detail/incremental/vertex_arrays.hpp>
#include <vespid/algorithms/incremental/changed_answers.hpp>
#include <vespid/parallel/detail/grid_loops.hpp>
#include <vespid/parallel/detail/report_slot.hpp>

namespace vespid::detail {

inline constexpr std::size_t block_vertices = 256;

inline namespace VESPID_BACKEND {

struct dirty_ref {
  std::uint32_t* flags;

  VESPID_DEVICE void mark(std::size_t v) const {
    std::uint32_t& flag = flags[v / block_vertices];
    // A CPU's threads would take the cache line from each other with every store.
    if (group::size > 1 || atomic_load(flag) == 0) atomic_store(flag, 1);
  }
};

class dirty_blocks {
 public:
  /// The blocks that gain vertices become dirty.
  void cover(std::size_t vertices) {
    if (vertices <= vertices_) return;
    lengthen(flags_, divide_up(vertices, block_vertices), 1U);
    fill_bytes(flags_.data() + vertices_ / block_vertices, 1, 1);
    vertices_ = vertices;
  }
  void mark_all() { fill_bytes(flags_.data(), blocks(), 1); }
  void clear() { fill_bytes(flags_.data(), blocks(), 0); }

  [[nodiscard]] dirty_ref ref() { return {flags_.data()}; }
  [[nodiscard]] const std::uint32_t* flags() const { return flags_.data(); }
  [[nodiscard]] std::size_t blocks() const { return flags_.size(); }
  [[nodiscard]] std::size_t vertices() const { return vertices_; }

 private:
  device_array<std::uint32_t> flags_;
  std::size_t vertices_ = 0;
};

/// One whole group calls visit(lanes, block, begin, end) for each dirty block.
template <class Visit>
void for_each_dirty_block(const dirty_blocks& dirty, const Visit& visit) {
  for_each_group(dirty.blocks(), [visit, flags = dirty.flags(), vertices = dirty.vertices()]
                 VESPID_DEVICE(group lanes, std::size_t block) {
                   if (flags[block] == 0) return;
                   const std::size_t begin = block * block_vertices;
                   visit(lanes, block, begin, minimum{}(begin + block_vertices, vertices));
                 });
}

/// Calls visit(v) for each vertex of a dirty block.
template <class Visit>
void for_each_dirty(const dirty_blocks& dirty, const Visit& visit) {
  for_each_dirty_block(
      dirty, [visit] VESPID_DEVICE(group lanes, std::size_t, std::size_t begin, std::size_t end) {
        for (std::size_t v = begin + lanes.rank(); v < end; v += group::size) visit(v);
      });
}

/// Sums value_at(v) anew for each dirty block. T{} is zero.
template <class T, class ValueAt>
void renew_totals(const dirty_blocks& dirty, device_array<T>& totals, const ValueAt& value_at) {
  lengthen(totals, dirty.blocks(), T{});
  for_each_dirty_block(
      dirty, [value_at, total = totals.data()]
      VESPID_DEVICE(group lanes, std::size_t block, std::size_t begin, std::size_t end) {
        T own{};
        for (std::size_t v = begin + lanes.rank(); v < end; v += group::size)
          own = own + value_at(v);
        own = reduce_lanes(lanes, own);
        if (lanes.rank() == 0) total[block] = own;
      });
}

/// The sum of value_at(v) over all vertices. `totals` must be right for the blocks that are clean.
template <class T, class ValueAt>
T sum_by_blocks(const dirty_blocks& dirty, device_array<T>& totals, const ValueAt& value_at) {
  renew_totals(dirty, totals, value_at);
  return detail::reduce(totals.size(), T{}, read_from<T>{totals.data()});
}

/// The body of the resident kernel that lists changed answers. Each group takes a stretch of
/// blocks, counts its rows, and after a barrier writes them behind those of the groups before it.
template <class Answer, class AnswerAt>
struct change_finder {
  const std::uint32_t* flags;
  std::size_t vertices;
  const Answer* reported;
  AnswerAt answer_at;
  vertex_id* rows_of_group;
  vertex_id* all_rows;
  std::size_t room;  ///< Rows from this one on are counted, but not written.
  vertex_id* vertex;
  Answer* old_value;
  Answer* new_value;

  VESPID_DEVICE void operator()(const grid& all, nothing& /*local*/) const {
    const group lanes = all.lanes();
    const vertex_id rows = list_changes(all, 0, 0);
    if (lanes.rank() == 0) rows_of_group[all.group_index()] = rows;
    all.sync();
    const bool is_last = all.group_index() + 1 == all.groups();
    if (rows == 0 && !is_last) return;
    vertex_id first = 0;
    for (std::size_t i = lanes.rank(); i < all.group_index(); i += group::size) {
      first += rows_of_group[i];
    }
    first = reduce_lanes(lanes, first);
    if (is_last && lanes.rank() == 0) *all_rows = first + rows;
    if (rows > 0 && first < room) list_changes(all, first, room);
  }

 private:
  /// Numbers the group's changes from `row` on, writes those below `end_row`, and returns the next.
  VESPID_DEVICE vertex_id list_changes(const grid& all, vertex_id row, std::size_t end_row) const {
    const group lanes = all.lanes();
    distribute_blocked(
        all, 0, divide_up(vertices, block_vertices), [&](std::size_t own, bool exists) {
          for (auto dirty = lanes.ballot(exists && flags[own] != 0); dirty != 0;
               dirty &= dirty - 1) {
            const std::size_t begin = (own - lanes.rank() + lowest_bit(dirty)) * block_vertices;
            for (std::size_t v = begin + lanes.rank(); v < begin + block_vertices;
                 v += group::size) {
              const Answer answer = v < vertices ? answer_at(v) : Answer{};
              const bool differs = v < vertices && answer != reported[v];
              const std::uint32_t finders = lanes.ballot(differs);
              const vertex_id place = row + rank_among(lanes, finders);
              row += count_bits(finders);
              if (!differs || place >= end_row) continue;
              vertex[place] = static_cast<vertex_id>(v);
              old_value[place] = reported[v];
              new_value[place] = answer;
            }
          }
        });
    return row;
  }
};

/// The vertices of the dirty blocks whose answer_at(v) is not the one last reported.
template <class Answer, class AnswerAt>
changed_answers<Answer> find_changes(const dirty_blocks& dirty,
                                     const device_array<Answer>& reported,
                                     const AnswerAt& answer_at) {
  constexpr std::size_t blocks_per_group = group::size == 1 ? 256 : 1;
  auto rows_of_group = make_array<vertex_id>(resident_groups());
  // Most updates change little, so one launch with some room to spare usually does.
  for (std::size_t room = minimum{}(dirty.vertices(), std::size_t{8192});;) {
    changed_answers<Answer> found{make_array<vertex_id>(room), make_array<Answer>(room),
                                  make_array<Answer>(room)};
    report_slot<vertex_id> report;
    run_resident<nothing>(minimum{}(dirty.blocks() / blocks_per_group, rows_of_group.size()),
                          change_finder<Answer, AnswerAt>{
                              dirty.flags(), dirty.vertices(), reported.data(), answer_at,
                              rows_of_group.data(), report.place(), room, found.vertex.data(),
                              found.old_value.data(), found.new_value.data()});
    const std::size_t rows = report.receive();
    if (rows > std::exchange(room, rows)) continue;
    found.vertex.resize(rows);
    found.old_value.resize(rows);
    found.new_value.resize(rows);
    return found;
  }
}

/// Needs no memory, so it is the last step of an update.
template <class Answer>
void note_reported(const changed_answers<Answer>& changed, device_array<Answer>& reported) {
  for_each(changed.size(),
           [vertex = changed.vertex.data(), answer = changed.new_value.data(),
            out = reported.data()] VESPID_DEVICE(std::size_t i) { out[vertex[i]] = answer[i]; });
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
