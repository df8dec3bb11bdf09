#include <vespid/streams/detail/batch_reader.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <ranges>
#include <utility>

#include <vespid/streams/detail/feed_records.hpp>
#include <vespid/streams/detail/file_records.hpp>
#include <vespid/streams/detail/sort_by_time.hpp>

namespace vespid::detail {
namespace {

batching_options checked(const batching_options& options) {
  if (options.size == 0 || options.size > max_batch_size) {
    throw invalid_input(fmt::format("a batch holds from 1 to {} records", max_batch_size));
  }
  for (const std::optional<time_length>& length : {options.step, options.window}) {
    if (length && !(length->count > 0 && std::isfinite(length->count))) {
      throw invalid_input("a step or a window must be finite and more than zero");
    }
  }
  if (!options.origin.empty() && !options.step) {
    throw invalid_input(
        compose("{} says where steps begin, so it needs {}", option("origin"), option("step")));
  }
  constexpr std::chrono::hours longest_wait(24 * 365);
  if (options.max_wait && !(options.max_wait->count() > 0 && *options.max_wait <= longest_wait)) {
    throw invalid_input(
        compose("{} must be more than zero, and a year at most", option("max_wait")));
  }
  return options;
}

std::unique_ptr<record_source> open_records(const stream_source& stream,
                                            const read_options& options,
                                            const batching_options& batches) {
  if (stream.feed.next) return open_feed_records(stream.feed, options, batches.position);
  // A step ends with the first record of a later one.
  const std::size_t first_needed = batches.step ? 2 : batches.size;
  return open_file_records(stream.file, options, batches.max_wait ? 1 : first_needed,
                           batches.position);
}

bool has_unit(const std::optional<time_length>& length) { return length && length->unit; }

}  // namespace

batch_reader::batch_reader(const stream_source& stream, const read_options& options,
                           const batching_options& batches)
    : rules_{.batches = checked(batches), .drop_loops = options.drop_loops},
      source_(open_records(stream, options, batches)) {
  rules_.directed = options.directed.value_or(shape().directed);
  rules_.duplicates =
      options.duplicates.value_or(shape().duplicates.value_or(on_duplicate::replace));
  const bool has_dated_origin = !batches.origin.empty() && !is_number(batches.origin);
  if (shape().times_lack_unit && (has_unit(batches.step) || has_unit(batches.window) ||
                                  has_dated_origin || has_dated_range(options))) {
    seconds_.emplace(shape().name);
  }
  if (options.has_range()) range_.emplace(options, shape().scale);
}

void batch_reader::add_declared(vertex_labels& labels) const {
  const vertex_id count = shape().declared_vertices;
  if (count > 0 && labels.size() == 0) {
    labels = {0, count};
  } else {
    for (vertex_id v = 0; v < count; ++v) labels.add(std::to_string(v));
  }
}

void batch_reader::settle_order(const vertex_labels& labels, std::optional<record_order> saved) {
  rules_.order = order_for(saved);
  is_held_ = rules_.order != record_order::as_given && !proves_in_order(labels.numeric());
}

void batch_reader::start(const reading_start& from) {
  if (const auto ids = shape().typed_ids;
      ids && from.labels.size() > 0 && from.labels.numeric() != (ids == id_kind::number)) {
    throw invalid_input(ids == id_kind::number
                            ? "the records' ids are numbers, but the graph's are texts"
                            : "the records' ids are texts, but the graph's are numbers");
  }
  rules_.duplicates = from.duplicates;
  const bool sorts = rules_.order != record_order::as_given;
  record_needs needs{.times = sorts || rules_.batches.step || rules_.batches.window || range_,
                     .digests = from.keeps_digests,
                     .has_numeric_start = from.labels.numeric()};
  std::vector<cell_parser> kept = shape().kept;
  for (cell_parser& parser : kept) {
    const auto found = std::ranges::find(from.columns, parser.spec().name, &column_spec::name);
    if (found != from.columns.end()) parser = cell_parser(*found, parser.syntax());
    needs.kept.push_back({.name = parser.spec().name, .type = parser.spec().type});
  }
  source_->start(needs);
  cutter_.emplace(shape(), rules_, from.labels.size(), std::move(kept));
  numbering_.emplace(from.labels, from.where, from.may_forget_ids && !sorts);
  if (is_held_) read_and_sort(from.labels.size(), from.where);
}

// A position stands for a place in the stream as it comes, so a stream with them is never sorted.
record_order batch_reader::order_for(std::optional<record_order> saved) const {
  const bool erases_by_time =
      shape().can_erase && shape().has_times && saved != record_order::as_given;
  const bool goes_by_time = rules_.batches.step || rules_.batches.window || erases_by_time;
  if (!goes_by_time || shape().is_live || !rules_.batches.position.empty()) {
    return record_order::as_given;
  }
  return saved == record_order::by_rounded_time ? *saved : record_order::by_time;
}

// Parsing a file twice costs less than holding it, and the second time overlaps with the batches.
// The first time also finds any bad line, so such a file stops before its first batch either way.
bool batch_reader::proves_in_order(bool has_numeric_start) {
  if (!shape().has_times) return false;
  const std::unique_ptr<record_source> trial = source_->open_again();
  if (!trial) return false;
  trial->start({.times = true, .has_numeric_start = has_numeric_start});
  order_check check(rules_.order);
  bool has_records = false;
  for (record_block block; trial->read(block, usual_patience) != arrival::end;) {
    if (!check.goes_on_with(block)) return false;
    if (seconds_) {
      for (const row_time& time : block.times) seconds_->see(time.ticks);
    }
    auto taken = std::views::filter(block.times, [this](const row_time& time) {
      return !range_ || range_->contains(time.ticks);
    });
    if (taken.empty()) continue;
    has_records = true;
    farthest_ticks_ =
        std::max({farthest_ticks_, std::abs(taken.front().ticks), std::abs(taken.back().ticks)});
  }
  if (seconds_ && has_records) seconds_->finish();
  seconds_.reset();
  return true;
}

void batch_reader::read_and_sort(vertex_id known, device where) {
  for (record_block block; read_block(block, usual_patience) != arrival::end;) {
    if (block.size() == 0) continue;
    sorted_records_ += block.size();
    for (const row_time& time : block.times)
      farthest_ticks_ = std::max(farthest_ticks_, std::abs(time.ticks));
    // The memory of the ids serves the next block, since the positions are all that is needed now.
    id_list ids = std::exchange(block.ids, {});
    sorted_.push_back(std::exchange(block, {.ids = std::move(ids)}));
  }
  if (seconds_ && sorted_records_ > 0) seconds_->finish();
  numbering_.reset();
  sort_by_time(sorted_, rules_.order, known, where);
}

arrival batch_reader::read_block(record_block& block, std::chrono::milliseconds patience) {
  const arrival found = source_->read(block, patience);
  if (found != arrival::records) return found;
  if (!shape().has_times && (rules_.batches.step || rules_.batches.window || range_)) {
    throw invalid_input(compose("{}: {} needs times, and {}", shape().name,
                                range_ ? "a range" : "a step or a window",
                                shape().how_to_give_times));
  }
  if (restart_position_) drop_before_restart(block);
  if (seconds_) {
    for (const row_time& time : block.times) seconds_->see(time.ticks);
  }
  if (range_) drop_outside_range(block);
  numbering_.value().number(block);
  return found;
}

arrival batch_reader::feed_cutter(std::chrono::milliseconds patience) {
  if (!is_held_) {
    const arrival found = read_block(spare_, patience);
    if (found == arrival::records) cutter_.value().exchange_block(spare_);
    return found;
  }
  if (sorted_.empty()) return arrival::end;
  cutter_.value().exchange_block(sorted_.front());
  sorted_.pop_front();
  return arrival::records;
}

std::optional<ready_batch> batch_reader::read(std::chrono::milliseconds patience) {
  batch_cutter& cutter = cutter_.value();
  const clock::time_point give_up = clock::now() + patience;
  while (!has_ended_) {
    if (std::optional<ready_batch> complete = cutter.cut()) {
      deadline_.reset();
      return with_whole_stream(*std::move(complete));
    }
    const clock::time_point now = clock::now();
    if (const auto wait = rules_.batches.max_wait; wait && cutter.has_open_batch() && !deadline_) {
      deadline_ = now + std::chrono::ceil<clock::duration>(*wait);
    }
    if (deadline_ && now >= *deadline_) break;
    if (now > give_up) return std::nullopt;
    const clock::time_point until = std::min(give_up, deadline_.value_or(give_up));
    has_ended_ =
        feed_cutter(std::chrono::ceil<std::chrono::milliseconds>(until - now)) == arrival::end;
  }
  deadline_.reset();
  return cutter.has_open_batch() ? std::optional(with_whole_stream(cutter.close())) : std::nullopt;
}

ready_batch batch_reader::with_whole_stream(ready_batch done) const {
  done.farthest_ticks = farthest_ticks_;
  if (sorted_records_ > 0) {
    done.share_read =
        static_cast<double>(done.place.records) / static_cast<double>(sorted_records_);
  }
  return done;
}

void batch_reader::skip_to(const stream_place& saved, std::string_view checkpoint, bool wanted,
                           const std::function<void(ready_batch)>& pass) {
  constexpr std::uint64_t taken_together = 1 << 16;
  batch_cutter& cutter = cutter_.value();
  const stream_place& place = cutter.place();
  const auto refuse = [&](const std::string& cause) {
    std::string_view hint;
    if (place.order != record_order::as_given) {
      hint = " (counted in order of time, so adding an earlier record changes it too)";
    }
    if (place.order != saved.order) {
      hint = " (a file is taken in order of time, and a pipe as it comes)";
    }
    throw invalid_input(fmt::format("{} is not the stream that {} began with: {}{}", shape().name,
                                    checkpoint, cause, hint));
  };
  cutter.begin_resuming(saved);
  if (saved.restart) restart_position_ = saved.restart->position;
  for (std::uint64_t agreed = place.records; place.records < saved.records;) {
    while (cutter.needs_records()) {
      if (feed_cutter(usual_patience) != arrival::end) continue;
      refuse(restart_position_
                 ? fmt::format("no record has the position {}", quote(*restart_position_))
                 : fmt::format("it ends after {} records, and {} had been replayed", place.records,
                               saved.records));
    }
    cutter.skip(wanted);

    const bool is_last = place.records == saved.records;
    if (is_last || place.records % taken_together == 0) pass(with_whole_stream(cutter.close()));
    if (!is_last && !std::has_single_bit(place.records)) continue;
    if (place.of_records !=
        (is_last ? saved.of_records : saved.milestones[place.milestones.size() - 1])) {
      refuse(agreed + 1 == place.records
                 ? fmt::format("record {} differs", place.records)
                 : fmt::format("it differs within records {} to {}", agreed + 1, place.records));
    }
    agreed = place.records;
  }
}

// A live stream that has passed the position would be waited on for ever. So it may begin earlier
// only if its positions are whole numbers, which show that.
void batch_reader::drop_before_restart(record_block& block) {
  const std::string wanted = restart_position_.value();
  const std::optional<std::int64_t> wanted_number = parse_number<std::int64_t>(wanted);
  std::size_t row = 0;
  for (; row < block.size(); ++row) {
    const std::string_view position =
        block.cells[(row * block.cells_per_record()) + shape().position_cell.value()];
    if (position == wanted) break;
    const std::optional<std::int64_t> number = parse_number<std::int64_t>(position);
    if (!shape().is_live || (number && wanted_number && *number < *wanted_number)) continue;
    throw invalid_input(
        fmt::format("{} must go on from the position {}, that one included, but it is at {}",
                    shape().name, quote(wanted), quote(position)));
  }
  if (row < block.size()) restart_position_.reset();
  record_block rest;
  rest.append(block, row, block.size());
  block = std::move(rest);
}

void batch_reader::drop_outside_range(record_block& block) {
  record_block rest{.share_read = block.share_read};
  const auto is_within = [&](std::size_t row) { return range_.value().contains(block.time(row)); };
  for (std::size_t first = 0, end = 0; first < block.size(); first = end + 1) {
    for (end = first; end < block.size() && is_within(end);) ++end;
    if (end - first == block.size()) return;
    if (end > first) rest.append(block, first, end);
  }
  block = std::move(rest);
}

void add_labels(vertex_labels& labels, const text_list& fresh, const stream_shape& shape) {
  label_access::append(labels, fresh);
  // Ids that came as texts stay texts, however they look.
  if (shape.typed_ids == id_kind::text && labels.numeric()) labels.set_numbers({});
}

}  // namespace vespid::detail
