#include <vespid/streams/detail/record_block.hpp>

namespace vespid::detail {

void record_block::append(const record_block& other, std::size_t first, std::size_t last) {
  if (other.cut_off_row && first <= *other.cut_off_row && *other.cut_off_row < last) {
    cut_off_row = size() + *other.cut_off_row - first;
  }
  share_read = other.share_read;
  const auto append_rows = [&](auto& column, const auto& from) {
    if (!from.empty()) column.insert(column.end(), from.data() + first, from.data() + last);
  };
  ids.append(other.ids, 2 * first, 2 * last);
  append_rows(kinds, other.kinds);
  append_rows(weights, other.weights);
  append_rows(times, other.times);
  append_rows(digests, other.digests);
  const std::size_t width = other.cells_per_record();
  for (std::size_t i = first * width; i < last * width; ++i) cells.push_back(other.cells[i]);
}

void record_block::clear() {
  ids.clear();
  kinds.clear();
  weights.clear();
  times.clear();
  digests.clear();
  cells = {};
  cut_off_row.reset();
  ends.clear();
  new_labels = {};
}

digest digest_of_record(update_kind kind, std::string_view source, std::string_view target,
                        double weight, row_time time) {
  digest own{static_cast<std::uint64_t>(kind)};
  own.add_text(source);
  own.add_text(target);
  own.add_number(weight);
  own.add_number(time.rounded);
  return own;
}

}  // namespace vespid::detail
