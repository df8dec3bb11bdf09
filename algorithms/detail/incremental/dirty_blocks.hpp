// The vertices are cut into blocks, and a repair marks the blocks that it writes to. What it
// changed, and sums over all vertices, are then found from those blocks and one entry for each of
// the others. A mark is a plain store, so it adds no wait to a traversal, and the blocks come in
// order.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vespid/algorithms/detail/incremental/vertex_arrays.hpp>
#include <vespid/algorithms/incremental/changed_answers.hpp>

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

/// The vertices of the dirty blocks whose answer_at(v) is not the one last reported.
template <class Answer, class AnswerAt>
changed_answers<Answer> find_changes(const dirty_blocks& dirty,
                                     const device_array<Answer>& reported,
                                     const AnswerAt& answer_at) {
  const Answer* const before = reported.data();
  device_array<vertex_id> counts = make_array<vertex_id>(dirty.blocks());
  renew_totals(dirty, counts,
               [=] VESPID_DEVICE(std::size_t v) { return answer_at(v) != before[v] ? 1U : 0U; });
  const auto starts = prefix_sums<vertex_id>(
      dirty.blocks(), [count = counts.data(), flags = dirty.flags()]
      VESPID_DEVICE(std::size_t block) { return flags[block] != 0 ? count[block] : 0; });
  const vertex_id rows = read_back(starts.data() + dirty.blocks());
  changed_answers<Answer> found{make_array<vertex_id>(rows), make_array<Answer>(rows),
                                make_array<Answer>(rows)};
  if (rows == 0) return found;
  for_each_dirty_block(
      dirty, [=, start = starts.data(), vertex = found.vertex.data(),
              old_value = found.old_value.data(), new_value = found.new_value.data()]
      VESPID_DEVICE(group lanes, std::size_t block, std::size_t begin, std::size_t end) {
        vertex_id place = start[block];
        for (std::size_t first = begin; place < start[block + 1]; first += group::size) {
          const std::size_t v = first + lanes.rank();
          const Answer answer = v < end ? answer_at(v) : Answer{};
          const bool differs = v < end && answer != before[v];
          const std::uint32_t finders = lanes.ballot(differs);
          const vertex_id row = place + rank_among(lanes, finders);
          place += count_bits(finders);
          if (!differs) continue;
          vertex[row] = static_cast<vertex_id>(v);
          old_value[row] = before[v];
          new_value[row] = answer;
        }
      });
  return found;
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
