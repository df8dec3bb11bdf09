#include <vespid/streams/detail/sort_by_time.hpp>

#include <limits>
#include <utility>

#include <vespid/datasets/detail/parallel_sort.hpp>

namespace vespid::detail {
namespace {

struct timed_record {
  exact_time time;
  std::uint32_t block;
  std::size_t row;

  friend auto operator<=>(const timed_record&, const timed_record&) = default;
};

exact_time key_of(row_time time, record_order order) {
  return order == record_order::by_time ? time.ticks : time.rounded;
}

bool are_in_order(const std::deque<record_block>& blocks, record_order order) {
  exact_time last = std::numeric_limits<exact_time>::lowest();
  for (const record_block& block : blocks) {
    for (const row_time& time : block.times) {
      if (std::exchange(last, key_of(time, order)) > key_of(time, order)) return false;
    }
  }
  return true;
}

std::vector<timed_record> in_order(const std::deque<record_block>& blocks, record_order order) {
  std::vector<timed_record> records;
  for (std::uint32_t b = 0; b < blocks.size(); ++b) {
    for (std::size_t row = 0; row < blocks[b].size(); ++row) {
      records.push_back({.time = key_of(blocks[b].times[row], order), .block = b, .row = row});
    }
  }
  parallel_sort(records);
  return records;
}

record_block gather(const std::deque<record_block>& blocks,
                    const std::vector<timed_record>& records) {
  const std::size_t count = records.size();
  record_block all;
  all.kinds.resize(count);
  all.weights.resize(count);
  all.times.resize(count);
  all.digests.resize(blocks.front().digests.empty() ? 0 : count);
  all.ends.resize(2 * count);
#pragma omp parallel for if (count > 1 << 16)
  for (std::size_t i = 0; i < count; ++i) {
    const record_block& from = blocks[records[i].block];
    const std::size_t row = records[i].row;
    all.kinds[i] = from.kinds[row];
    all.weights[i] = from.weights[row];
    all.times[i] = from.times[row];
    if (!from.digests.empty()) all.digests[i] = from.digests[row];
    all.ends[2 * i] = from.ends[2 * row];
    all.ends[(2 * i) + 1] = from.ends[(2 * row) + 1];
    if (from.cut_off_row == row) all.cut_off_row = i;
  }
  const std::size_t width = blocks.front().cells_per_record();
  for (std::size_t i = 0; i < count * width; ++i) {
    const timed_record& record = records[i / width];
    all.cells.push_back(blocks[record.block].cells[(record.row * width) + (i % width)]);
  }
  return all;
}

void renumber(record_block& sorted, const std::deque<record_block>& blocks, vertex_id known) {
  std::vector<std::string_view> labels;
  for (const record_block& block : blocks) {
    for (std::size_t i = 0; i < block.new_labels.size(); ++i) labels.push_back(block.new_labels[i]);
  }
  std::vector<vertex_id> renumbered(labels.size(), no_vertex);
  for (vertex_id& v : sorted.ends) {
    if (v < known) continue;
    vertex_id& position = renumbered[v - known];
    if (position == no_vertex) {
      position = known + static_cast<vertex_id>(sorted.new_labels.size());
      sorted.new_labels.push_back(labels[v - known]);
    }
    v = position;
  }
}

}  // namespace

void sort_by_time(std::deque<record_block>& blocks, record_order order, vertex_id known) {
  if (are_in_order(blocks, order)) return;
  record_block sorted = gather(blocks, in_order(blocks, order));
  renumber(sorted, blocks, known);
  blocks.clear();
  blocks.push_back(std::move(sorted));
}

}  // namespace vespid::detail
