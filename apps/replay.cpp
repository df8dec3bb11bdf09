#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include <vespid/parallel/detail/status_line.hpp>
#include <vespid/streams/tracked_replay.hpp>

#include "commands.hpp"
#include "support/analysis.hpp"
#include "support/changes_file.hpp"
#include "support/replay_usage.hpp"
#include "support/settings.hpp"
#include "support/stop_signals.hpp"
#include "support/time_histogram.hpp"
#include "support/tracker_commands.hpp"
#include "verify/edge_model.hpp"
#include "verify/tracked_results.hpp"
#include "verify/window_model.hpp"

namespace vespid::app {
namespace {

using clock = std::chrono::steady_clock;
using seconds = std::chrono::duration<double>;

std::vector<tracker_request> requests_from(const arguments& given) {
  std::vector<tracker_request> requests;
  for (const std::string& name : given.list("track")) {
    const tracker_kind& kind = tracker_named(name);
    // Both refuse what they cannot do, before any file is read.
    kind.make(requests.emplace_back(name, options_for(kind, given)).options);
    if (given.has("verify")) verifier_for(name);
  }
  notice_untracked_options(given);
  return requests;
}

std::optional<seconds> clock_time(const arguments& given, std::string_view name) {
  const std::optional<time_length> length = given.duration(name);
  return length ? std::optional(seconds(length->in(time_unit::s, time_unit::s))) : std::nullopt;
}

// Weights cost time and memory, so they are kept only if something can tell.
bool needs_weights(const arguments& given) {
  return given.has("step") || given.has("checkpoint") ||
         holds_graph_and_results(given.text("output").value_or("")) ||
         std::ranges::any_of(given.list("track"), [](const std::string& name) {
           return tracker_named(name).weights != weight_meaning::unknown;
         });
}

replay_options replay_options_from(const arguments& given, graph_backend& backend) {
  given.refuse_together("batch", "step");
  replay_options options{.reading = read_options_from(given),
                         .batches = {.size = given.whole_number("batch", 1, max_batch_size)
                                                 .value_or(batching_options().size),
                                     .step = given.duration("step"),
                                     .window = given.duration("window"),
                                     .max_wait = clock_time(given, "max_wait"),
                                     .position = given.text("position").value_or(""),
                                     .origin = given.text("origin").value_or("")},
                         .building = graph_options_from(given),
                         .checkpoint = given.text("checkpoint").value_or(""),
                         .checkpoint_interval = clock_time(given, "checkpoint_every"),
                         .resume = given.has("resume"),
                         .should_stop = stop_was_signalled,
                         .backend = &backend};
  if (!needs_weights(given)) options.building.weights = weight_type::none;
  return options;
}

tracked_replay open_replay(const arguments& given, const std::vector<tracker_request>& requests,
                           graph_backend& backend, const std::optional<changes_file>& changes) {
  replay_options options = replay_options_from(given, backend);
  options.notes = [&changes] { return changes ? changes->notes() : replay_notes(); };
  std::optional<graph_data> start;
  if (const std::optional<std::string> file = given.text("graph")) {
    // The format and all that describes a table are the stream's.
    read_options reading = options.reading.for_another_file();
    reading.format = format_from(given, "graph_format");
    reading.member = given.text("graph_member").value_or("");
    start = read_input(backend, *file, reading);
  }
  options.reading.progress = show_progress();
  return {given.operands[0], requests, std::move(options), std::move(start)};
}

class printed_replay {
 public:
  printed_replay(const arguments& given, graph_backend& backend)
      : given_(given),
        backend_(backend),
        requests_(requests_from(given)),
        run_(open_replay(given, requests_, backend, changes_)) {
    if (const auto file = given.text("changes")) changes_.emplace(*file, run_, requests_);
    print_new_notices();
    if (stream_.resumed()) {
      print_notice(fmt::format("resuming after batch {}", stream_.totals().last_batch));
    }
    if (!given.has("verify")) return;
    model_.emplace(backend.copy_out({}).edges);
    if (const event_graph* events = stream_.events()) {
      window_.emplace(export_events(*events), backend.copy_out({}).edges);
    }
  }

  void play() {
    catch_stop_signals();
    began_ = clock::now();
    while (std::optional<tracked_step> step = run_.next()) report(*step);
    status_.wipe();
    print_new_notices();
    const bool stopped = stop_was_signalled();
    const facts all = summary();
    if (const auto file = given_.text("output"); file && !stopped) {
      print_notices(write_results(*file, run_.results(), backend_, stream_.labels()));
    }

    const bool json = given_.has("json");
    if (!json && has_printed_) std::ignore = std::putchar('\n');
    print_summary(all, json ? stderr : stdout);
    if (!stopped) return;
    print_notice(fmt::format("stopped after batch {}{}", stream_.totals().last_batch,
                             given_.has("checkpoint") ? "; --resume goes on from there" : ""));
    die_of_stop_signal();
  }

 private:
  void print_new_notices() {
    const std::vector<message> notices = run_.take_notices();
    if (!notices.empty()) status_.wipe();
    print_notices(notices);
  }

  void report(tracked_step& step) {
    print_new_notices();
    if (!step.idle) batch_times_.add(step.update_time + step.tracking_time);
    updates_ += step.batch.kinds.size();
    if (model_) verify(*model_, step);
    if (changes_) changes_->write(step.batch);
    if (!step.idle) print(std::move(step.line));
    if (status_.is_due()) show_status(step);
  }

  void verify(edge_model& model, const replay_step& step) {
    if (window_) {
      model = edge_model(window_->rows_after(step.batch));
      window_->confirm_vertices(backend_);
    } else {
      model.apply(step.batch);
    }
    const edge_list edges = model.confirmed_edges(backend_);
    if (step.idle) return;
    for (const auto& [name, options] : requests_) {
      verifier_for(name)({{backend_, stream_.labels()}, options, run_.result(name), edges});
    }
  }

  void print(facts line) {
    if (shares_terminal_) status_.wipe();
    if (given_.has("json")) return print_json(line);
    std::erase_if(line, [](const fact& f) {
      return f.key == "directed" || f.key == "device" || f.key == "ranks" || f.key == "ms";
    });
    print_row(line, !std::exchange(has_printed_, true));
  }

  [[nodiscard]] std::uint64_t updates_per_second() const {
    const seconds took = std::max<seconds>(clock::now() - began_, std::chrono::microseconds(1));
    return static_cast<std::uint64_t>(static_cast<double>(updates_) / took.count());
  }

  void show_status(const replay_step& step) {
    const std::string share =
        step.share_read ? fmt::format(" ({:.0f}%)", 100 * *step.share_read) : "";
    status_.show(fmt::format("replaying: batch {}{}, {} updates a second", step.batch.number, share,
                             updates_per_second()));
  }

  [[nodiscard]] facts summary() const {
    const replay_totals totals = stream_.totals();
    facts all{{"batches", totals.batches}, {"updates", totals.updates}};
    if (totals.late_records > 0) all.emplace_back("late_records", totals.late_records);
    append(all, backend_.describe());
    if (model_) all.emplace_back("verified", true);
    if (!batch_times_.empty()) {
      append(all, {{"updates_per_second", updates_per_second()},
                   {"batch_ms", facts{{"median", batch_times_.percentile_ms(50)},
                                      {"p99", batch_times_.percentile_ms(99)}}}});
    }
    stopwatch whole;
    whole.add("replay", clock::now() - began_);
    all.push_back(whole.times());
    return all;
  }

  const arguments& given_;
  graph_backend& backend_;
  std::vector<tracker_request> requests_;
  std::optional<changes_file> changes_;
  tracked_replay run_;
  const replay& stream_ = run_.stream();
  std::optional<edge_model> model_;
  std::optional<window_model> window_;

  detail::status_line status_;
  bool shares_terminal_ = ::isatty(STDOUT_FILENO) != 0;
  bool has_printed_ = false;

  // Of this run alone.
  clock::time_point began_;
  std::uint64_t updates_ = 0;
  time_histogram batch_times_;
};

void run_replay(const arguments& given, graph_backend& backend) {
  check_replay_usage(given);
  printed_replay(given, backend).play();
}

// A group for each tracker. An option that several have is listed under the first.
std::vector<option_group> tracker_groups() {
  std::vector<option_group> groups;
  for (const tracker_kind& kind : tracker_kinds()) {
    option_group own = tracker_options(kind.name, kind.name);
    std::erase_if(own.options,
                  [&](const option_spec& one) { return trackers_with(one.name)[0] != kind.name; });
    if (!own.options.empty()) groups.push_back(std::move(own));
  }
  return groups;
}

std::string help_for_track() {
  std::vector<std::string_view> names;
  for (const tracker_kind& kind : tracker_kinds()) names.push_back(kind.name);
  return fmt::format("After each batch: any of {}", fmt::join(names, ","));
}

}  // namespace

command replay_command() {
  static const std::string track_help = help_for_track();
  const option_group own{
      "Replay",
      {{"graph", "FILE", "Start from this graph (default: an empty one)"},
       {"graph_format", "NAME", "Its format; --format and --columns are the stream's"},
       {"graph_member", "NAME", "Which file of it to read, if it is an archive"},
       {"batch", "N", "Updates in a batch (default: 10000)"},
       {"step", "T", "Go in order of time, with T of it in a batch: a number, or such as 7d"},
       {"origin", "TIME", "A time at which a step begins, or midnight (default: the earliest)"},
       {"window", "T", "Keep only the records of the last T before a batch's end"},
       {"max_wait", "T",
        "Close a batch once its first record has waited T seconds, or such as 250ms"},
       {"track", "NAMES", track_help},
       {"changes", "FILE",
        "Write a JSON line for each tracked answer that changes, and for each birth, death, merge "
        "and split"}}};
  const option_group checkpoints{
      "Checkpoint",
      {{"checkpoint", "FILE",
        "Save the graph and the place in the stream every so often, and when stopped"},
       {"checkpoint_every", "T",
        "Seconds between checkpoints, or such as 10m (default: 5, or more for a large graph)"},
       {"position", "COLUMN",
        "Save this column's value, such as a queue's offset, so that a resumed stream can begin "
        "there"},
       {"resume", "", "Go on from the checkpoint, if there is one"}}};
  std::vector<option_group> groups = tracker_groups();
  groups.insert(groups.begin(), {own, checkpoints});
  groups.insert(
      groups.end(),
      {reading_options(),
       reworded(result_options(), "o,output",
                "Write each vertex's values as CSV, or with the graph as .graphml or .gml"),
       machine_options()});
  return {
      .name = "replay",
      .operands = {"STREAM"},
      .summary = "Apply a stream of updates, and follow how the answers change",
      .description =
          "Applies updates in batches, and prints a line after each. A stream has a line an "
          "update:\n"
          "'+ u v [weight]' inserts an edge and '- u v' erases one. An edge list's rows insert,\n"
          "unless --columns names a sign. -o writes the tracked values that the graph ends with.\n",
      .examples =
          "  vespid replay updates.txt --graph power.graph --track bfs,components\n"
          "  vespid replay mail.txt --columns src,dst,time --step 1d --window 30d --track cluster\n"
          "  tail -f links.log | vespid replay - --batch 100 --track components --json\n"
          "  vespid replay year.txt.gz --track triangles --checkpoint year.checkpoint --resume\n",
      .groups = groups,
      .run = run_replay};
}

}  // namespace vespid::app
