#include <vespid/datasets/detail/streams/batch_cutter.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include <vespid/datasets/detail/edge_arrays.hpp>
#include <vespid/parallel/error.hpp>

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
  return options;
}

void push(update_batch& batch, update_kind kind, vertex_id u, vertex_id v, double weight,
          std::span<const std::uint64_t> cells = {}) {
  if (batch.kinds.size() == max_batch_size) {
    throw invalid_input(
        fmt::format("a batch holds at most {} updates; take a shorter step", max_batch_size));
  }
  batch.sources.push_back(u);
  batch.targets.push_back(v);
  batch.weights.push_back(weight);
  batch.kinds.push_back(kind);
  for (std::size_t k = 0; k < batch.columns.size(); ++k) {
    push_bits(batch.columns[k], cells.empty() ? 0 : cells[k]);
  }
}

bool has_unit(const std::optional<time_length>& length) { return length && length->unit; }

}  // namespace

batch_cutter::batch_cutter(const std::filesystem::path& file, const read_options& options,
                           const batching_options& batches, std::optional<record_order> saved_order)
    : batches_(checked(batches)),
      // A step ends with the first record of a later one.
      records_(file, options, batches_.step ? 2 : batches_.size),
      directed_(options.directed.value_or(records_.layout().directed)),
      drop_loops_(options.drop_loops),
      declared_(records_.layout().declared_vertices),
      ids_(records_.layout().has_whole_ids, records_.layout().bipartite ? 1 : 0),
      cell_parsers_(records_.find_column_types(options)),
      clock_(batches_, records_.layout().times) {
  const record_layout& layout = records_.layout();
  set_rule(options.duplicates.value_or(layout.duplicates.value_or(on_duplicate::replace)));
  adopt_columns({});
  const bool goes_by_time = batches_.step || batches_.window;
  if (goes_by_time) require_times();
  if (layout.times.lacks_unit() && (has_unit(batches_.step) || has_unit(batches_.window))) {
    records_.expect_seconds();
  }
  const bool erases_by_time =
      layout.can_erase() && layout.has(column_role::time) && saved_order != record_order::as_given;
  if ((goes_by_time || erases_by_time) && !records_.file().source().is_pipe()) {
    place_.order = saved_order == record_order::by_rounded_time ? record_order::by_rounded_time
                                                                : record_order::by_time;
    records_.sort_by_time(place_.order);
  }
  notices_ = records_.take_notices();
}

void batch_cutter::set_rule(on_duplicate rule) {
  rule_ = rule;
  live_rows_.reset();
  if (batches_.window && rule != on_duplicate::replace) live_rows_.emplace(rule);
}

void batch_cutter::adopt_columns(std::span<const column_spec> known) {
  columns_.clear();
  categories_given_.clear();
  for (cell_parser& parser : cell_parsers_) {
    const auto found = std::ranges::find(known, parser.spec().name, &column_spec::name);
    if (found != known.end()) parser = cell_parser(*found, parser.syntax());
    categories_given_.push_back(columns_.emplace_back(parser.spec()).categories.size());
  }
}

void batch_cutter::require_times() {
  if (records_.layout().has(column_role::time) || records_.peek() == nullptr) return;
  throw invalid_input(
      fmt::format("{}: a step or a window needs times, and {}", records_.file().source().name(),
                  records_.layout().is_stream
                      ? "a stream of + and - lines has none; --batch cuts it by count, and "
                        "--columns sign,src,dst,time reads a time after each edge"
                      : "no column is known to hold them; name it, as in --columns src,dst,time"));
}

bool batch_cutter::weighted() const {
  const record_layout& layout = records_.layout();
  if (rule_ == on_duplicate::sum) return true;
  if (layout.is_stream) return !layout.unweighted;
  return layout.has(column_role::weight) && !layout.negative_weight_erases;
}

void batch_cutter::add_declared(vertex_labels& labels) {
  const vertex_id count = std::exchange(declared_, 0);
  if (count > 0 && labels.size() == 0) {
    labels = {0, count};
  } else {
    for (vertex_id v = 0; v < count; ++v) labels.add(std::to_string(v));
  }
}

// The window is not saved, since the records that are passed over give it again.
void batch_cutter::skip_to(const stream_place& saved, vertex_labels& labels,
                           std::string_view checkpoint) {
  const bool sorted = place_.order != record_order::as_given;
  const auto refuse = [&](const std::string& cause) {
    std::string_view hint;
    if (sorted) hint = " (counted in order of time, so adding an earlier record changes it too)";
    if (place_.order != saved.order)
      hint = " (a file is taken in order of time, and a pipe as it comes)";
    throw invalid_input(fmt::format("{} is not the stream that {} began with: {}{}",
                                    records_.file().source().name(), checkpoint, cause, hint));
  };
  constexpr std::uint64_t expired_together = 1 << 16;
  declared_ = 0;
  place_ = {.batch = saved.batch, .late_records = saved.late_records, .order = place_.order};
  update_batch applied;
  clear(applied);
  for (std::uint64_t agreed = 0; place_.records < saved.records;) {
    const record* next = records_.peek();
    if (next == nullptr) {
      return refuse(fmt::format("it ends after {} records, and {} had been replayed",
                                place_.records, saved.records));
    }
    clock_.start_at(next->time.ticks);
    const bool matters = next->kind == update_kind::erase || !has_expired(next->time.ticks);
    if (batches_.window && matters) {
      take(*next, applied, labels);
    } else {
      pass(*next);
    }
    if (place_.records % expired_together == 0) expire(applied);
    clear(applied);

    const bool is_last = place_.records == saved.records;
    if (!is_last && !std::has_single_bit(place_.records)) continue;
    if (is_last ? place_.of_records != saved.of_records
                : place_.of_records != saved.milestones[place_.milestones.size() - 1]) {
      refuse(agreed + 1 == place_.records
                 ? fmt::format("record {} differs", place_.records)
                 : fmt::format("it differs within records {} to {}", agreed + 1, place_.records));
    }
    agreed = place_.records;
  }
  add_taken(applied, labels);
  expire(applied);
}

bool batch_cutter::read(update_batch& batch, vertex_labels& labels) {
  add_declared(labels);
  clear(batch);
  took_cut_off_line_ = false;
  const bool has_more = records_.peek() != nullptr;
  if (has_more) {
    batches_.step ? read_step(batch, labels) : read_count(batch, labels);
    add_taken(batch, labels);
    expire(batch);
    hand_over_categories(batch);
    batch.num_vertices = labels.size();
    batch.number = place_.batch;
  }
  for (message& notice : records_.take_notices()) notices_.push_back(std::move(notice));
  return has_more;
}

void batch_cutter::clear(update_batch& batch) const {
  batch.sources.clear();
  batch.targets.clear();
  batch.weights.clear();
  batch.kinds.clear();
  batch.end_of_step.reset();
  // With live rows, each update has all that its edge comes to.
  batch.duplicates = live_rows_ ? on_duplicate::replace : rule_;
  batch.columns.clear();
  for (const column_spec& column : columns_) {
    batch.columns.push_back(edge_column::empty_of(
        {.name = column.name, .type = column.type, .unit = column.unit, .zone = column.zone}));
  }
}

void batch_cutter::hand_over_categories(update_batch& batch) {
  for (std::size_t k = 0; k < cell_parsers_.size(); ++k) {
    const std::span all(cell_parsers_[k].spec().categories);
    const std::span fresh = all.subspan(std::exchange(categories_given_[k], all.size()));
    batch.columns[k].spec.categories.assign(fresh.begin(), fresh.end());
  }
}

void batch_cutter::expire(update_batch& batch) {
  restated_ = 0;
  const auto is_too_old = [this](exact_time time) { return has_expired(time); };
  const auto restate = [&](std::uint64_t edge, const row_values* rest = nullptr) {
    const auto [u, v] = ends_of(edge);
    if (rest == nullptr) return push(batch, update_kind::erase, u, v, 1);
    push(batch, update_kind::insert, u, v, rest->weight, rest->columns);
    ++restated_;
  };
  live_rows_ ? live_rows_->expire(is_too_old, restate) : window_.expire(is_too_old, restate);
}

// It must not look past its last record, since a pipe's next may be hours away.
void batch_cutter::read_count(update_batch& batch, vertex_labels& labels) {
  place_.batch = (place_.records / batches_.size) + 1;
  while (place_.records < place_.batch * batches_.size) {
    const record* next = records_.peek();
    if (next == nullptr) break;
    take(*next, batch, labels);
  }
}

void batch_cutter::read_step(update_batch& batch, vertex_labels& labels) {
  const exact_time first = records_.peek()->time.ticks;
  clock_.start_at(first);
  exact_time step = std::max(clock_.step_of(first), static_cast<exact_time>(place_.batch) - 1);
  if (const auto earliest = live_rows_ ? live_rows_->earliest() : window_.earliest()) {
    step = std::min(step, clock_.step_of_expiry(*earliest));
  }
  if (step >= 0x1p53) throw invalid_input("the step is too short for the stream's times");
  place_.batch = static_cast<std::uint64_t>(step) + 1;
  batch.end_of_step = clock_.end_of(step);

  while (const record* next = records_.peek()) {
    const exact_time own_step = clock_.step_of(next->time.ticks);
    if (own_step > step) break;
    if (own_step < step) ++place_.late_records;
    take(*next, batch, labels);
  }
}

void batch_cutter::take(const record& next, update_batch& batch, vertex_labels& labels) {
  constexpr std::size_t looked_up_together = 32;
  parse_kept_cells();
  ids_.ask(next.source);
  ids_.ask(next.target);
  taken_.push_back({.kind = next.kind, .weight = next.weight.value_or(1), .time = next.time.ticks});
  pass(next);
  if (taken_.size() == looked_up_together) add_taken(batch, labels);
}

void batch_cutter::parse_kept_cells() {
  for (std::size_t k = 0; k < cell_parsers_.size(); ++k) {
    const std::string& text = records_.kept()[k];
    const std::optional<std::uint64_t> bits = cell_parsers_[k].bits_of(text);
    if (!bits) {
      const column_spec& spec = cell_parsers_[k].spec();
      records_.file().fail(0,
                           "record {} has {} in column {}, which is no {} as those before it are; "
                           "name the type, as in --column-types {}={}",
                           place_.records + 1, quote(text), quote(spec.name), type_name(spec.type),
                           spec.name, is_number(text) ? "float64" : "category");
    }
    taken_cells_.push_back(*bits);
  }
}

void batch_cutter::add_taken(update_batch& batch, vertex_labels& labels) {
  const std::span<const vertex_id> ends = ids_.answer(labels);
  for (std::size_t i = 0; i < taken_.size(); ++i) {
    const auto [kind, weight, time] = taken_[i];
    const std::span cells = std::span(taken_cells_).subspan(i * columns_.size(), columns_.size());
    const vertex_id u = ends[2 * i];
    const vertex_id v = ends[(2 * i) + 1];
    const std::uint64_t edge = edge_key(u, v, directed_);
    const bool inserts = kind == update_kind::insert;
    if (inserts && u == v && drop_loops_) continue;
    if (inserts && live_rows_) {
      const row_values& all = live_rows_->add(edge, time, {weight, {cells.begin(), cells.end()}});
      push(batch, kind, u, v, all.weight, all.columns);
      continue;
    }
    push(batch, kind, u, v, weight, cells);
    if (live_rows_) live_rows_->erase(edge);
    if (inserts && batches_.window) window_.touch(edge, time);
  }
  taken_.clear();
  taken_cells_.clear();
}

void batch_cutter::pass(const record& next) {
  ++place_.records;
  clock_.pass(next.time.ticks);
  took_cut_off_line_ = took_cut_off_line_ || records_.may_be_cut_off();
  if (keeps_digests_) {
    digest own{static_cast<std::uint64_t>(next.kind)};
    own.add_text(next.source);
    own.add_text(next.target);
    own.add_number(next.weight.value_or(1));
    own.add_number(next.time.rounded);
    for (const std::string& cell : records_.kept()) own.add_text(cell);
    place_.of_records.add_word(own.value);
    if (std::has_single_bit(place_.records)) place_.milestones.push_back(place_.of_records);
  }
  records_.pop();
}

// Whether `time` is before the window that ends with the current batch.
bool batch_cutter::has_expired(exact_time time) const {
  if (!batches_.step) return clock_.is_behind_latest(time);
  return clock_.step_of_expiry(time) < static_cast<exact_time>(place_.batch);
}

}  // namespace vespid::detail
