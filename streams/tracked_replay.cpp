#include <vespid/streams/tracked_replay.hpp>

#include <algorithm>
#include <utility>

#include <vespid/datasets/detail/text/fields.hpp>
#include <vespid/parallel/compose.hpp>
#include <vespid/parallel/detail/interruption.hpp>

namespace vespid {
namespace {

void refuse_unknown_options(const tracker_kind& kind, const named_options& given) {
  const auto check = [&](const auto& options) {
    for (const auto& [name, value] : options) {
      if (std::ranges::count(kind.options, name, &option_spec::name) > 0) continue;
      throw bad_option(compose("{} has no option {}", kind.name, detail::quote(name)));
    }
  };
  check(given.texts);
  check(given.vertex_values);
}

weight_meaning joined(weight_meaning a, weight_meaning b) {
  if (a == weight_meaning::unknown) return b;
  return b == weight_meaning::unknown || a == b ? a : weight_meaning::both;
}

}  // namespace

tracked_replay::tracked_replay(const stream_source& stream,
                               const std::vector<tracker_request>& requests, replay_options options,
                               std::optional<graph_data> start)
    : tracked_(entries_for(requests)),
      is_unweighted_(options.reading.unweighted),
      replay_(stream, with_trackers(std::move(options)), std::move(start)),
      last_notes_(replay_.saved_notes()) {
  for (const entry& next : tracked_) {
    if (replay_.has_unread_columns() && !is_unweighted_) refuse_unread_lengths(next.kind->weights);
  }
  stopwatch unused;
  update_trackers({}, unused);
}

std::vector<tracked_replay::entry> tracked_replay::entries_for(
    const std::vector<tracker_request>& requests) {
  std::vector<entry> entries;
  for (const auto& [name, options] : requests) {
    const tracker_kind& kind = tracker_named(name);
    if (std::ranges::count(entries, &kind, &entry::kind) > 0) {
      throw bad_option(compose("{} names {} twice", option("track"), name));
    }
    refuse_unknown_options(kind, options);
    entries.push_back({.kind = &kind, .options = options, .work = kind.make(options)});
  }
  std::ranges::sort(entries, {}, &entry::kind);
  return entries;
}

replay_options tracked_replay::with_trackers(replay_options options) {
  for (const entry& next : tracked_) {
    options.weights = joined(options.weights, next.kind->weights);
    if (!next.options.has("half_life") || options.batches.window) continue;
    throw bad_option(compose("{} needs {}, without which a replay's edges have no times",
                             option("half_life"), option("window")));
  }
  options.building.in_edges = options.building.in_edges || !tracked_.empty();
  options.notes = [this, callers = std::move(options.notes)] {
    if (!is_current_) return last_notes_;
    last_notes_ = callers ? callers() : replay_notes();
    for (const entry& next : tracked_) next.work->save(last_notes_);
    return last_notes_;
  };
  options.should_stop = [this, callers = std::move(options.should_stop)] {
    return was_stopped_ = callers && callers();
  };
  return options;
}

// A tracker that has failed may have no result to save, and then its earlier notes stand.
void tracked_replay::keep_notes_of(const tracker& work) try {
  replay_notes notes = last_notes_;
  work.save(notes);
  last_notes_ = std::move(notes);
} catch (const error&) {  // NOLINT(bugprone-empty-catch)
}

// An incremental object cannot pass over a batch, so after a failure all begin from the graph.
void tracked_replay::update_trackers(const changes& made, stopwatch& times) try {
  const tracked_graph g{.backend = replay_.backend(), .labels = replay_.labels()};
  if (!std::exchange(is_current_, false)) {
    for (const entry& next : tracked_) {
      if (next.has_begun) keep_notes_of(*next.work);
    }
    for (entry& next : tracked_) {
      next.work = next.kind->make(next.options);
      next.work->restore(last_notes_);
      next.has_begun = true;
    }
  }
  for (const entry& next : tracked_) {
    next.work->prepare(g);
    times.restart();
    next.work->update(g, made);
    times.lap(next.kind->name);
  }
  is_current_ = true;
} catch (error& failure) {
  failure.set_message(with_labels(failure.message(), replay_.labels()));
  throw;
}

std::optional<tracked_step> tracked_replay::next() {
  const detail::uninterruptible whole_batch;
  std::optional<replay_step> applied = replay_.next();
  if (!applied) {
    if (was_stopped_ || std::exchange(has_finished_, true)) return std::nullopt;
    for (const entry& next : tracked_) next.work->finish();
    return std::nullopt;
  }
  const auto began = std::chrono::steady_clock::now();
  has_played_ = true;
  tracked_step step{*std::move(applied)};
  stopwatch times;
  times.add("read", step.wait_time);
  times.add("update", step.update_time);
  try {
    update_trackers(step.made, times);
  } catch (invalid_input& refusal) {
    refusal.set_message(compose("after batch {}, {}", step.batch.number, refusal.message()));
    throw;
  }
  if (!step.idle) {
    step.line = line_of(step);
    step.line.push_back(times.times());
  }
  step.tracking_time = std::chrono::steady_clock::now() - began;
  return step;
}

facts tracked_replay::line_of(const replay_step& step) {
  facts line{{"batch", step.batch.number}};
  if (const auto end = step.batch.end_of_step) line.emplace_back("end_of_step", time_value(*end));
  append(line, {{"inserted", step.made.inserted()}, {"erased", step.made.erased()}});
  append(line, replay_.backend().describe());
  const tracked_graph g{.backend = replay_.backend(), .labels = replay_.labels()};
  for (const entry& next : tracked_) line.emplace_back(next.kind->name, next.work->summarize(g));
  return line;
}

void tracked_replay::save() {
  if (is_current_) replay_.save();
}

const tracker& tracked_replay::current(std::string_view name) const {
  for (const entry& next : tracked_) {
    if (next.kind->name != name) continue;
    if (!is_current_) throw invalid_input("there is no result, since the last batch was refused");
    return *next.work;
  }
  throw invalid_input(compose("{} is not tracked", detail::quote(name)));
}

result_table tracked_replay::result(std::string_view name) const { return current(name).result(); }

changed_table tracked_replay::changed(std::string_view name) const {
  std::optional<changed_table> table = current(name).changed();
  if (!table) {
    throw bad_option(compose(
        "{} is computed afresh after each batch here, so it cannot say what changed", name));
  }
  if (has_played_ || !replay_.resumed()) return *std::move(table);
  return {.history = table->history ? +[] { return std::vector<group_event>(); } : nullptr};
}

result_table tracked_replay::results() const {
  result_table all;
  for (const entry& next : tracked_) {
    const result_table own = result(next.kind->name);
    all.columns.insert(all.columns.end(), own.columns.begin(), own.columns.end());
  }
  return all;
}

std::vector<message> tracked_replay::take_notices() {
  const std::span all(replay_.notices());
  const std::span fresh = all.subspan(std::exchange(notices_taken_, all.size()));
  std::vector<message> notices(fresh.begin(), fresh.end());
  for (const entry& next : tracked_) {
    for (message& notice : next.work->take_notices()) notices.push_back(std::move(notice));
  }
  return notices;
}

}  // namespace vespid
