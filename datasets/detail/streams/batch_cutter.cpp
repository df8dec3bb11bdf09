#include <vespid/datasets/detail/streams/batch_cutter.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include <vespid/datasets/detail/edge_arrays.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid::detail {
namespace {

batching_options checked(const batching_options& options) {
  if (options.size == 0 || options.size > max_batch_size) {
    throw invalid_input(fmt::format("a batch holds from 1 to {} records", max_batch_size));
  }
  for (const std::optional<double>& length : {options.step, options.window}) {
    if (length && !(*length > 0 && std::isfinite(*length))) {
      throw invalid_input("a step or a window must be finite and more than zero");
    }
  }
  return options;
}

void clear(update_batch& batch) {
  batch.sources.clear();
  batch.targets.clear();
  batch.weights.clear();
  batch.kinds.clear();
  batch.end_of_step.reset();
}

void push(update_batch& batch, update_kind kind, vertex_id u, vertex_id v, double weight) {
  if (batch.kinds.size() == max_batch_size) {
    throw invalid_input(
        fmt::format("a batch holds at most {} updates; take a shorter step", max_batch_size));
  }
  batch.sources.push_back(u);
  batch.targets.push_back(v);
  batch.weights.push_back(weight);
  batch.kinds.push_back(kind);
}

// How far rounding may have moved a sum of these: 0.3 is three steps of 0.1, though not in binary.
// Whole numbers are exact.
double rounding_slack(std::initializer_list<double> terms) {
  if (std::ranges::all_of(terms, [](double term) { return term == std::floor(term); })) return 0;
  double size = 0;
  for (const double term : terms) size += std::abs(term);
  return 2 * std::numeric_limits<double>::epsilon() * size;
}

// How merely adding to a stream can change the records that were replayed.
std::string_view harm_of_growth(bool sorted, bool reaches_last_record) {
  if (sorted) return " (counted in order of time, so adding an earlier record changes it too)";
  return reaches_last_record ? " (a file that is still being written must come through a pipe)"
                             : "";
}

}  // namespace

batch_cutter::batch_cutter(const std::filesystem::path& file, const read_options& options,
                           const batching_options& batches)
    : batches_(checked(batches)),
      // A step ends with the first record of a later one.
      records_(file, options, batches_.step ? 2 : batches_.size),
      directed_(options.directed.value_or(records_.layout().directed)),
      drop_loops_(options.drop_loops),
      declared_(records_.layout().declared_vertices),
      notices_(records_.file().take_notices()) {
  if (!batches_.step && !batches_.window) return;
  require_times();
  place_.sorted = !records_.file().source().is_pipe();
  if (place_.sorted) records_.sort_by_time();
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
  const bool sorted = place_.sorted;
  const auto refuse = [&](const std::string& cause, std::string_view hint) {
    throw invalid_input(fmt::format(
        "{} is not the stream that {} began with: {}{}", records_.file().source().name(),
        checkpoint, cause,
        sorted == saved.sorted ? hint
                               : " (a file is taken in order of time, and a pipe as it comes)"));
  };
  declared_ = 0;
  place_ = {.batch = saved.batch,
            .late_records = saved.late_records,
            .first_time = saved.first_time,
            .latest_time = saved.latest_time,
            .sorted = sorted};
  update_batch applied;
  for (std::uint64_t agreed = 0; place_.records < saved.records;) {
    const record* next = records_.peek();
    if (next == nullptr) {
      return refuse(fmt::format("it ends after {} records, and {} had been replayed",
                                place_.records, saved.records),
                    "");
    }
    batches_.window && !has_expired(next->time) ? take(*next, applied, labels) : pass(*next);
    clear(applied);

    const bool is_last = place_.records == saved.records;
    if (!is_last && !std::has_single_bit(place_.records)) continue;
    if (is_last ? place_.of_records != saved.of_records
                : place_.of_records != saved.milestones[place_.milestones.size() - 1]) {
      refuse(agreed + 1 == place_.records
                 ? fmt::format("record {} differs", place_.records)
                 : fmt::format("it differs within records {} to {}", agreed + 1, place_.records),
             harm_of_growth(sorted, is_last));
    }
    agreed = place_.records;
  }
  add_taken(applied, labels);
}

bool batch_cutter::read(update_batch& batch, vertex_labels& labels) {
  add_declared(labels);
  clear(batch);
  if (records_.peek() == nullptr) return false;

  batches_.step ? read_step(batch, labels) : read_count(batch, labels);
  add_taken(batch, labels);
  window_.expire([this](double time) { return has_expired(time); },
                 [&](std::uint64_t edge) {
                   const auto [u, v] = ends_of(edge);
                   push(batch, update_kind::erase, u, v, 1);
                 });
  batch.num_vertices = labels.size();
  batch.number = place_.batch;
  return true;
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
  if (place_.batch == 0) place_.first_time = records_.peek()->time;
  double step = std::max(step_of(records_.peek()->time), static_cast<double>(place_.batch) - 1);
  if (const auto earliest = window_.earliest()) {
    step = std::min(step, step_of(*earliest, batches_.window.value_or(0)));
  }
  if (step >= 0x1p53) throw invalid_input("the step is too short for the stream's times");
  place_.batch = static_cast<std::uint64_t>(step) + 1;
  batch.end_of_step = place_.first_time + ((step + 1) * batches_.step.value_or(0));

  while (const record* next = records_.peek()) {
    const double own_step = step_of(next->time);
    if (own_step > step) break;
    if (own_step < step) ++place_.late_records;
    take(*next, batch, labels);
  }
}

void batch_cutter::take(const record& next, update_batch& batch, vertex_labels& labels) {
  constexpr std::size_t looked_up_together = 32;
  ids_.ask(next.source);
  ids_.ask(next.target);
  taken_.push_back({.kind = next.kind, .weight = next.weight.value_or(1), .time = next.time});
  place_.latest_time = std::max(place_.latest_time, next.time);
  pass(next);
  if (taken_.size() == looked_up_together) add_taken(batch, labels);
}

void batch_cutter::add_taken(update_batch& batch, vertex_labels& labels) {
  const std::span<const vertex_id> ends = ids_.answer(labels);
  for (std::size_t i = 0; i < taken_.size(); ++i) {
    const auto [kind, weight, time] = taken_[i];
    const vertex_id u = ends[2 * i];
    const vertex_id v = ends[(2 * i) + 1];
    const bool inserts = kind == update_kind::insert;
    if (inserts && u == v && drop_loops_) continue;
    push(batch, kind, u, v, weight);
    if (inserts && batches_.window) window_.touch(edge_key(u, v, directed_), time);
  }
  taken_.clear();
}

void batch_cutter::pass(const record& next) {
  ++place_.records;
  took_cut_off_line_ = records_.may_be_cut_off();
  if (keeps_digests_) {
    digest own{static_cast<std::uint64_t>(next.kind)};
    own.add_text(next.source);
    own.add_text(next.target);
    own.add_number(next.weight.value_or(1));
    own.add_number(next.time);
    place_.of_records.add_word(own.value);
    if (std::has_single_bit(place_.records)) place_.milestones.push_back(place_.of_records);
  }
  records_.pop();
}

// The k of the step that holds `time` + `later`.
double batch_cutter::step_of(double time, double later) const {
  const double step = batches_.step.value_or(1);
  const double slack = rounding_slack({time, later, place_.first_time, step});
  return std::floor((time - place_.first_time + later + slack) / step);
}

// Whether `time` is before the window that ends with the current batch.
bool batch_cutter::has_expired(double time) const {
  const double window = batches_.window.value_or(0);
  if (batches_.step) return step_of(time, window) < static_cast<double>(place_.batch);
  return time + window + rounding_slack({time, window, place_.latest_time}) < place_.latest_time;
}

}  // namespace vespid::detail
