#include <vespid/streams/detail/feed_records.hpp>

#include <fmt/core.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include <vespid/datasets/detail/text/fields.hpp>
#include <vespid/graph/ids/detail/rows.hpp>

namespace vespid::detail {
namespace {

// All that the first records decide, in words, so that it is easy both to compare and to show.
std::string form_of(const record_columns& rows) {
  std::vector<std::string> parts{rows.sources.kind() == id_kind::text ? "texts as ids"
                                                                      : "numbers as ids"};
  if (!rows.weights.empty()) parts.emplace_back("weights");
  if (!rows.kinds.empty()) parts.emplace_back("signs");
  if (!rows.times.empty()) {
    parts.emplace_back(rows.times.spec.type == column_type::date ? "dates" : "numbers as times");
  }
  for (const edge_column& column : rows.columns) parts.push_back(quote(column.spec.name));
  return fmt::format("{}", fmt::join(parts, ", "));
}

void check_arrays(const record_columns& rows) {
  const auto require_length = [&](std::string_view what, std::size_t length, bool may_lack) {
    if (length == rows.sources.size() || (may_lack && length == 0)) return;
    throw invalid_input(
        fmt::format("there are {} sources but {} {}", rows.sources.size(), length, what));
  };
  require_length("targets", rows.targets.size(), false);
  require_length("weights", rows.weights.size(), true);
  require_length("kinds", rows.kinds.size(), true);
  require_length("times", rows.times.size(), true);
  for (const edge_column& column : rows.columns) {
    require_length("values of " + quote(column.spec.name), column.size(), false);
  }
  if (rows.sources.kind() != rows.targets.kind()) {
    throw invalid_input("the sources and the targets must both be numbers, or both be texts");
  }
  for (const void* array : std::initializer_list<const void*>{
           rows.sources.values().data(), rows.sources.bytes().data(), rows.targets.values().data(),
           rows.targets.bytes().data(), rows.weights.data(), rows.kinds.data()}) {
    if (array != nullptr && device_holding(array) != device::cpu()) {
      throw invalid_input("a feed's arrays must be in host memory");
    }
  }
}

// Of a date in nanoseconds, and of a number as it stands.
row_time time_at(const edge_column& times, std::size_t row) {
  const exact_time plain = times[row];
  if (times.spec.type != column_type::date) {
    return {.ticks = plain, .rounded = static_cast<double>(plain)};
  }
  const std::int64_t count = std::get<std::vector<std::int64_t>>(times.values)[row];
  return {.ticks = in_unit(count, times.spec.unit.value_or(time_unit::ns), time_unit::ns),
          .rounded = static_cast<double>(plain)};
}

class feed_records final : public record_source {
 public:
  feed_records(record_feed feed, const read_options& options, const std::string& position)
      : feed_(std::move(feed)), options_(options) {
    while ((first_ = feed_.next()) && first_->sources.size() == 0) {
      if (options.progress) options.progress(0, std::nullopt);
    }
    ended_ = !first_;
    shape_.is_live = feed_.is_live;
    if (first_) describe(*first_, position);
  }

  [[nodiscard]] const stream_shape& shape() const override { return shape_; }
  void start(const record_needs& needs) override { needs_ = needs; }

  arrival read(record_block& block, std::chrono::milliseconds /*patience*/) override {
    block.clear();
    if (ended_) return arrival::end;
    const std::optional<record_columns> rows = first_ ? std::exchange(first_, {}) : feed_.next();
    ended_ = !rows;
    if (!rows) return arrival::end;
    if (rows->sources.size() == 0) return arrival::nothing_yet;
    copy(*rows, block);
    return arrival::records;
  }

 private:
  void describe(const record_columns& rows, const std::string& position) {
    form_ = form_of(rows);
    shape_.has_weights = !rows.weights.empty() && !options_.unweighted;
    shape_.can_erase = !rows.kinds.empty();
    if (shape_.can_erase) shape_.duplicates = on_duplicate::replace;
    shape_.typed_ids = options_.bipartite ? id_kind::text : rows.sources.kind();

    const bool has_dates = rows.times.spec.type == column_type::date;
    shape_.has_times = !rows.times.empty();
    const time_unit plain_unit = options_.time_unit.value_or(time_unit::s);
    shape_.scale = {
        has_dates, has_dates ? time_unit::ns : plain_unit, plain_unit, {}, rows.times.spec.zone};
    shape_.times_lack_unit = !has_dates && !options_.time_unit;

    std::optional<std::size_t> position_column;
    for (std::size_t k = 0; k < rows.columns.size(); ++k) {
      column_spec spec = rows.columns[k].spec;
      const bool is_position = !position.empty() && spec.name == position;
      if (is_position && std::ranges::count(options_.keep, position) == 0) {
        position_column = k;
        continue;
      }
      if (is_position) shape_.position_cell = cell_columns_.size();
      spec.categories.clear();
      shape_.kept.emplace_back(std::move(spec), cell_syntax());
      cell_columns_.push_back(k);
    }
    if (position_column) {
      shape_.position_cell = cell_columns_.size();
      cell_columns_.push_back(*position_column);
    }
    if (!position.empty() && !shape_.position_cell) {
      throw invalid_input(fmt::format("the records have no column {}", quote(position)));
    }
  }

  void copy(const record_columns& rows, record_block& block) {
    check_arrays(rows);
    if (const std::string form = form_of(rows); form != form_) {
      refuse(fmt::format("comes with {}, but the first came with {}", form, form_));
    }
    text_list ends;
    for (std::size_t row = 0; row < rows.sources.size(); ++row, ++records_) {
      add_id(rows.sources, row, 'L', block.ids);
      add_id(rows.targets, row, 'R', block.ids);
      block.kinds.push_back(rows.kinds.empty() ? update_kind::insert : rows.kinds[row]);
      const bool is_weighed = shape_.has_weights && block.kinds[row] == update_kind::insert;
      block.weights.push_back(is_weighed ? rows.weights[row] : 1);
      if (!std::isfinite(block.weights[row])) refuse("has a weight that is missing or infinite");

      const row_time time = shape_.has_times ? time_at(rows.times, row) : row_time();
      if (!std::isfinite(time.rounded)) refuse("has a time that is missing or infinite");
      if (needs_.times) block.times.push_back(time);
      for (std::size_t k = 0; k < cell_columns_.size(); ++k) {
        const edge_column& column = rows.columns[cell_columns_[k]];
        block.cells.push_back(k < needs_.kept.size() ? cell_as(needs_.kept[k].type, column, row)
                                                     : cell_text(column, row));
      }
      if (!needs_.digests) continue;
      ends.bytes.clear();
      ends.ends.clear();
      block.ids.copy_as_text(2 * row, ends);
      block.ids.copy_as_text((2 * row) + 1, ends);
      // An erasure's weight has no effect, but a file's digest covers it.
      const bool has_weight = shape_.has_weights && std::isfinite(rows.weights[row]);
      block.digests.push_back(digest_of_record(block.kinds[row], ends[0], ends[1],
                                               has_weight ? rows.weights[row] : 1, time));
    }
  }

  // A value of another type than the graph's column has is taken only if it stays the same.
  [[nodiscard]] std::string cell_as(column_type type, const edge_column& column,
                                    std::size_t row) const {
    using enum column_type;
    std::string text = cell_text(column, row);
    const column_type given = column.spec.type;
    if (given == type || text.empty()) return text;
    if (given != category && given != date && type != category && type != date) {
      const exact_time value = column[row];
      if (type != float32 && type != float64) return time_text(value);
      const double real = type == float32 ? static_cast<float>(value) : static_cast<double>(value);
      if (real == value) return fmt::format("{}", real);
    }
    refuse(compose("has {} in column {}, which would change as {}; name the type, as in {}",
                   quote(text), quote(column.spec.name), type_name(type),
                   option("column_types", column.spec.name, std::string(type_name(given)))));
  }

  void add_id(const id_column& ids, std::size_t row, char side, id_list& to) const {
    const id_mapping::column_ref column{.values = ids.values().data(),
                                        .is_wide = ids.width() == sizeof(std::int64_t),
                                        .bytes = ids.bytes().data(),
                                        .end_byte = std::ssize(ids.bytes())};
    if (ids.kind() == id_kind::number) {
      const std::int64_t number = column.value(row);
      return options_.bipartite ? to.push_back(side + std::to_string(number))
                                : to.push_back(number);
    }
    if (!column.has_valid_text(row)) {
      refuse(fmt::format("has an id of more than {} bytes, or offsets that overrun their buffer",
                         max_id_length));
    }
    const auto [data, size] = column.at<id_mapping::text>(row);
    const std::string_view text(data, size);
    if (text.empty() || text.find('\0') != std::string_view::npos) {
      refuse("has an id that is empty, or has a zero byte");
    }
    options_.bipartite ? to.push_back(side + std::string(text)) : to.push_back(text);
  }

  [[noreturn]] void refuse(const message& cause) const {
    throw invalid_input(compose("record {} of the feed {}", records_ + 1, cause));
  }

  record_feed feed_;
  read_options options_;
  std::optional<record_columns> first_;  // Until they are read.
  stream_shape shape_{.name = "the feed", .how_to_give_times = "no column is known to hold them"};
  std::string form_;
  std::vector<std::size_t> cell_columns_;  // For each cell of a record, its place in `columns`.
  record_needs needs_;

  std::uint64_t records_ = 0;
  bool ended_ = false;
};

}  // namespace

std::unique_ptr<record_source> open_feed_records(record_feed feed, const read_options& options,
                                                 const std::string& position) {
  return std::make_unique<feed_records>(std::move(feed), options, position);
}

}  // namespace vespid::detail
