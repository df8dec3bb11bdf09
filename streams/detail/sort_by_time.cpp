#include <vespid/streams/detail/sort_by_time.hpp>

#include <algorithm>
#include <utility>

#include <vespid/parallel/detail/cpu/threads.hpp>
#include <vespid/parallel/error.hpp>
#include <vespid/streams/detail/time_sort.hpp>

namespace vespid::detail {
namespace {

struct record_place {
  std::uint32_t block;
  std::uint32_t row;
};

exact_time key_of(row_time time, record_order order) {
  return order == record_order::by_time ? time.ticks : time.rounded;
}

// A time has more digits than a key, so it is split into a double and the rest, which sorts first.
std::vector<record_place> in_order(const std::deque<record_block>& blocks, record_order order,
                                   device where) {
  std::vector<record_place> places;
  std::vector<moment> rounded;
  std::vector<moment> rests;
  for (std::uint32_t b = 0; b < blocks.size(); ++b) {
    for (std::uint32_t row = 0; row < blocks[b].size(); ++row) {
      const exact_time time = key_of(blocks[b].times[row], order);
      const auto nearest = static_cast<double>(time);
      if (time != nearest) rests.resize(places.size(), moment_of(0));
      if (time != nearest || !rests.empty())
        rests.push_back(moment_of(static_cast<double>(time - nearest)));
      rounded.push_back(moment_of(nearest));
      places.push_back({b, row});
    }
  }
  if (places.size() > no_vertex)
    throw invalid_input("at most 2^32 - 1 records can be sorted by time");
  device_array<std::uint32_t> sorted;
  dispatch(where, nullptr, [&](auto on) {
    if (!rests.empty()) run_sort_by_times(on, rests, sorted);
    run_sort_by_times(on, rounded, sorted);
  });
  std::vector<record_place> records;
  records.reserve(places.size());
  for (const std::uint32_t i : sorted.to_host()) records.push_back(places[i]);
  return records;
}

record_block gather(const std::deque<record_block>& blocks,
                    const std::vector<record_place>& records) {
  const std::size_t count = records.size();
  record_block all;
  all.kinds.resize(count);
  all.weights.resize(count);
  all.times.resize(count);
  all.digests.resize(blocks.front().digests.empty() ? 0 : count);
  all.ends.resize(2 * count);
  parallel_for(count, 1 << 16, [&](std::size_t i) {
    const record_block& from = blocks[records[i].block];
    const std::size_t row = records[i].row;
    all.kinds[i] = from.kinds[row];
    all.weights[i] = from.weights[row];
    all.times[i] = from.times[row];
    if (!from.digests.empty()) all.digests[i] = from.digests[row];
    all.ends[2 * i] = from.ends[2 * row];
    all.ends[(2 * i) + 1] = from.ends[(2 * row) + 1];
    if (from.cut_off_row == row) all.cut_off_row = i;
  });
  const std::size_t width = blocks.front().cells_per_record();
  for (std::size_t i = 0; i < count * width; ++i) {
    const record_place& record = records[i / width];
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

bool order_check::goes_on_with(const record_block& block) {
  return std::ranges::all_of(block.times, [this](const row_time& time) {
    const exact_time key = key_of(time, order_);
    return std::exchange(last_, key) <= key;
  });
}

void sort_by_time(std::deque<record_block>& blocks, record_order order, vertex_id known,
                  device where) {
  order_check check(order);
  if (std::ranges::all_of(blocks, [&](const auto& block) { return check.goes_on_with(block); }))
    return;
  record_block sorted = gather(blocks, in_order(blocks, order, where));
  renumber(sorted, blocks, known);
  blocks.clear();
  blocks.push_back(std::move(sorted));
}

}  // namespace vespid::detail
