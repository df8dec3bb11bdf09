#include <vespid/streams/detail/batch_cutter.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <utility>

#include <vespid/datasets/detail/edge_arrays.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid::detail {
namespace {

void require_room(std::size_t updates) {
  if (updates <= max_batch_size) return;
  throw invalid_input(
      fmt::format("a batch holds at most {} updates; take a shorter step", max_batch_size));
}

message how_to_hold(std::string_view cell, const cell_parser& column) {
  const column_spec& spec = column.spec();
  const bool has_dates = spec.type == column_type::date;
  if (has_dates && column.syntax().dates.parse(cell)) {
    return compose("the first dates chose the unit {}",
                   unit_name(spec.unit.value_or(time_unit::ns)));
  }
  const char* type = !has_dates && (is_number(cell) || is_missing(cell)) ? "float64" : "category";
  if (!has_dates && parse_number<std::int64_t>(cell)) type = "int64";
  return compose("name the type, as in {}", option("column_types", spec.name, type));
}

}  // namespace

batch_cutter::batch_cutter(const stream_shape& shape, const cutting_rules& rules,
                           vertex_id vertices, std::vector<cell_parser> kept)
    : shape_(shape),
      rules_(rules),
      cell_parsers_(std::move(kept)),
      cells_(cell_parsers_.size()),
      vertices_(vertices),
      place_{.order = rules.order},
      clock_(rules.batches, shape.scale) {
  for (const cell_parser& parser : cell_parsers_) {
    categories_given_.push_back(parser.spec().categories.size());
  }
  clear_batch();
}

void batch_cutter::exchange_block(record_block& next) {
  std::swap(block_, next);
  row_ = 0;
  labels_taken_ = 0;
}

std::optional<ready_batch> batch_cutter::cut() {
  if (needs_records()) return std::nullopt;
  if (!is_open_) open();
  return fill() ? std::optional(close()) : std::nullopt;
}

// A batch that the stream's end cut short is completed under the same number. One that the clock
// closed is not, since a slow stream would then have only one.
void batch_cutter::open() {
  clock_.start_at(block_.time(row_));
  const std::size_t size = rules_.batches.size;
  if (rules_.batches.step) {
    open_step(block_.time(row_));
  } else if (rules_.batches.max_wait || place_.batch != divide_up(place_.records, size)) {
    ++place_.batch;
    last_record_ = place_.records + size;
  } else {
    place_.batch = (place_.records / size) + 1;
    last_record_ = place_.batch * size;
  }
  is_open_ = true;
}

// The next step is that of the next record. After a gap a window first gets an empty one, so that
// the gap's expiries need not wait for the end of the record's own step.
void batch_cutter::open_step(exact_time first) {
  const auto next = static_cast<exact_time>(place_.batch);
  step_ = std::max(clock_.step_of(first), next - 1);
  if (rules_.batches.window && step_ > next) {
    --step_;
    open_.ticks_after_gap = first;
  }
  if (step_ >= 0x1p53) throw invalid_input("the step is too short for the stream's times");
  place_.batch = static_cast<std::uint64_t>(step_) + 1;
  open_.batch.end_of_step = clock_.end_of(step_);
}

// Says whether the batch is complete. A step is, only once a record of a later step has come.
bool batch_cutter::fill() {
  if (!rules_.batches.step) {
    take(std::min<std::uint64_t>(block_.size() - row_, last_record_ - place_.records));
    return place_.records == last_record_;
  }
  std::size_t end = row_;
  for (; end < block_.size(); ++end) {
    const exact_time own_step = clock_.step_of(block_.time(end));
    if (own_step > step_) break;
    if (own_step < step_) ++place_.late_records;
  }
  take(end - row_);
  return !needs_records();
}

ready_batch batch_cutter::close() {
  for (std::size_t k = 0; k < cell_parsers_.size(); ++k) {
    const std::span all(cell_parsers_[k].spec().categories);
    const std::span fresh = all.subspan(std::exchange(categories_given_[k], all.size()));
    open_.batch.columns[k].spec.categories.assign(fresh.begin(), fresh.end());
  }
  place_.first_time = clock_.first();

  ready_batch done = std::move(open_);
  done.batch.num_vertices = vertices_;
  done.batch.number = place_.batch;
  done.place = place_;
  done.first_number = block_.first_number;
  done.latest_time = clock_.latest();
  done.latest_ticks = clock_.latest_ticks();
  is_open_ = false;
  clear_batch();
  // The next batch is likely to be as long.
  const std::size_t length = done.batch.kinds.size();
  open_.batch.sources.reserve(length);
  open_.batch.targets.reserve(length);
  open_.batch.weights.reserve(length);
  open_.batch.kinds.reserve(length);
  open_.batch.times.reserve(done.batch.times.size());
  return done;
}

void batch_cutter::clear_batch() {
  open_ = {.batch = {.duplicates = rules_.duplicates}};
  for (const cell_parser& parser : cell_parsers_) {
    const column_spec& column = parser.spec();
    open_.batch.columns.push_back(edge_column::empty_of(
        {.name = column.name, .type = column.type, .unit = column.unit, .zone = column.zone}));
  }
}

void batch_cutter::take(std::size_t count) {
  if (rules_.drop_loops || !cell_parsers_.empty()) {
    for (std::size_t row = row_; row < row_ + count; ++row) add_update(row);
  } else {
    add_as_they_are(count);
  }
  pass(count);
}

void batch_cutter::add_as_they_are(std::size_t count) {
  update_batch& batch = open_.batch;
  const std::size_t first = batch.kinds.size();
  require_room(first + count);
  batch.sources.resize(first + count);
  batch.targets.resize(first + count);
  for (std::size_t i = 0; i < count; ++i) {
    batch.sources[first + i] = block_.ends[2 * (row_ + i)];
    batch.targets[first + i] = block_.ends[(2 * (row_ + i)) + 1];
  }
  batch.weights.insert(batch.weights.end(), &block_.weights[row_], &block_.weights[row_] + count);
  batch.kinds.insert(batch.kinds.end(), &block_.kinds[row_], &block_.kinds[row_] + count);
  if (!rules_.batches.window) return;
  batch.times.resize(first + count);
  for (std::size_t i = 0; i < count; ++i) batch.times[first + i] = block_.time(row_ + i);
}

void batch_cutter::add_update(std::size_t row) {
  const std::span<const std::uint64_t> cells = parse_kept_cells(row);
  const update_kind kind = block_.kinds[row];
  const vertex_id u = block_.ends[2 * row];
  const vertex_id v = block_.ends[(2 * row) + 1];
  if (kind == update_kind::insert && u == v && rules_.drop_loops) return;
  update_batch& batch = open_.batch;
  require_room(batch.kinds.size() + 1);
  batch.sources.push_back(u);
  batch.targets.push_back(v);
  batch.weights.push_back(block_.weights[row]);
  batch.kinds.push_back(kind);
  if (rules_.batches.window) batch.times.push_back(block_.time(row));
  for (std::size_t k = 0; k < cells.size(); ++k) push_bits(batch.columns[k], cells[k]);
}

// Moves on from some records, whether or not they gave updates.
void batch_cutter::pass(std::size_t count) {
  // Numbers follow the order of first mention, so a new vertex always has the next.
  for (const vertex_id end : std::span(block_.ends).subspan(2 * row_, 2 * count)) {
    if (end != vertices_) continue;
    open_.new_labels.push_back(block_.new_labels[labels_taken_++]);
    ++vertices_;
  }
  if (shape_.position_cell || !block_.digests.empty()) {
    for (std::size_t row = row_; row < row_ + count; ++row) move_place_past(row);
  } else {
    place_.records += count;
    if (!block_.times.empty() && count > 0) {
      clock_.pass(std::ranges::max_element(std::span(block_.times).subspan(row_, count), {},
                                           &row_time::ticks)
                      ->ticks);
    }
  }
  if (block_.cut_off_row >= row_ && block_.cut_off_row < row_ + count) {
    open_.has_cut_off_line = true;
  }
  open_.share_read = block_.share_read;
  row_ += count;
}

void batch_cutter::move_place_past(std::size_t row) {
  if (const std::optional<std::size_t> cell = shape_.position_cell) {
    const std::string_view position = block_.cells[(row * block_.cells_per_record()) + *cell];
    if (position.empty()) {
      throw invalid_input(
          compose("{}: record {} has no position", shape_.name, place_.records + 1));
    }
    // Several records may share a position, and a resumed stream is fed again from their first.
    if (!place_.restart || place_.restart->position != position) {
      place_.restart = {std::string(position), place_.records, place_.of_records,
                        clock_.latest_ticks()};
    }
  }
  ++place_.records;
  if (!block_.times.empty()) clock_.pass(block_.time(row));
  if (block_.digests.empty()) return;
  place_.of_records.add_word(block_.digests[row].value);
  if (std::has_single_bit(place_.records)) place_.milestones.push_back(place_.of_records);
}

std::span<const std::uint64_t> batch_cutter::parse_kept_cells(std::size_t row) {
  for (std::size_t k = 0; k < cell_parsers_.size(); ++k) {
    const std::string_view text = block_.cells[(row * block_.cells_per_record()) + k];
    const std::optional<std::uint64_t> bits = cell_parsers_[k].bits_of(text);
    if (!bits) {
      const column_spec& spec = cell_parsers_[k].spec();
      throw invalid_input(
          compose("{}: record {} has {} in column {}, which is no {} as those before it are; {}",
                  shape_.name, place_.records + (row - row_) + 1, quote(text), quote(spec.name),
                  type_name(spec.type), how_to_hold(text, cell_parsers_[k])));
    }
    cells_[k] = *bits;
  }
  return cells_;
}

void batch_cutter::begin_resuming(const stream_place& saved) {
  place_.batch = saved.batch;
  place_.late_records = saved.late_records;
  if (!saved.restart) return;
  place_.records = saved.restart->records;
  place_.of_records = saved.restart->of_records;
  place_.milestones = saved.milestones;
  place_.milestones.resize(std::bit_width(place_.records));
  clock_.start_at(saved.first_time);
  clock_.pass(saved.restart->latest_time);
}

void batch_cutter::skip(bool wanted) {
  clock_.start_at(block_.time(row_));
  wanted ? take(1) : pass(1);
}

}  // namespace vespid::detail
