#include <algorithm>
#include <utility>

#include <vespid/datasets/replay.hpp>
#include <vespid/parallel/compose.hpp>
#include <vespid/parallel/error.hpp>

#include "commands.hpp"
#include "support/edge_model.hpp"
#include "support/input.hpp"
#include "support/replay_usage.hpp"
#include "support/result.hpp"
#include "support/result_graph.hpp"
#include "support/scores.hpp"
#include "support/settings.hpp"
#include "support/status_line.hpp"
#include "support/stop_signals.hpp"
#include "support/time_histogram.hpp"

namespace vespid::app {
namespace {

using clock = std::chrono::steady_clock;
using seconds = std::chrono::duration<double>;

analysis_list tracked_by(const arguments& given) {
  analysis_list jobs;
  const std::vector<std::string> names = given.list("track");
  for (const auto make : {make_bfs, make_sssp, make_components, make_pagerank, make_triangles,
                          make_cores, make_cluster}) {
    auto job = make(given);
    if (std::ranges::count(names, job->name()) > 0) jobs.push_back(std::move(job));
  }
  if (jobs.size() != names.size())
    given.refuse("track", "any of bfs, sssp, components, pagerank, triangles, cores and cluster");
  notice_untracked_options(given);
  return jobs;
}

replay_options replay_options_from(const arguments& given, const analysis_list& jobs) {
  given.refuse_together("batch", "step");
  replay_options options{.reading = read_options_from(given),
                         .batches = {.size = given.whole_number("batch", 1, max_batch_size)
                                                 .value_or(batching_options().size),
                                     .step = given.duration("step"),
                                     .window = given.duration("window")},
                         .building = graph_options_from(given),
                         .checkpoint = given.text("checkpoint").value_or(""),
                         .resume = given.has("resume"),
                         .should_stop = stop_was_signalled,
                         .weights = meaning_for(jobs)};
  if (const auto every = given.duration("checkpoint-every")) {
    options.checkpoint_interval = seconds(every->in(time_unit::s, time_unit::s));
  }
  options.notes = [&jobs] {
    replay_notes notes;
    for (const auto& job : jobs) job->save(notes);
    return notes;
  };
  options.building.in_edges = !jobs.empty();
  // Weights cost time and memory, so they are kept only if something can tell.
  const bool needs_weights = wants_result_graph(given) ||
                             std::ranges::any_of(jobs, &analysis::uses_weights) ||
                             given.has("step") || given.has("checkpoint");
  if (!needs_weights) options.building.weights = weight_type::none;
  return options;
}

// The format and all that describes a table are the stream's.
std::optional<graph_data> read_start(const arguments& given, const read_options& of_stream) {
  const std::optional<std::string> file = given.text("graph");
  if (!file) return std::nullopt;
  read_options options = of_stream.for_another_file();
  options.format = format_from(given, "graph-format");
  options.member = given.text("graph-member").value_or("");
  return read_input(*file, options);
}

replay open_replay(const arguments& given, const analysis_list& jobs) {
  replay_options options = replay_options_from(given, jobs);
  std::optional<graph_data> start = read_start(given, options.reading);
  options.reading.progress = show_progress();
  return {home(), given.operands[0], std::move(options), std::move(start)};
}

class tracked_replay {
 public:
  explicit tracked_replay(const arguments& given)
      : given_(given), jobs_(tracked_by(given)), replay_(open_replay(given, jobs_)) {
    print_new_notices();
    if (replay_.resumed()) {
      print_notice(fmt::format("resuming after batch {}", replay_.totals().last_batch));
    }
    if (given.has("verify")) model_.emplace(home().copy_out(replay_.current(), {}).edges);
    for (const auto& job : jobs_) {
      if (replay_.has_unread_columns()) job->check_unread_columns();
      job->restore(replay_.saved_notes());
    }
    stopwatch unused;
    follow({}, unused);
  }

  void run() {
    catch_stop_signals();
    began_ = clock::now();
    while (const std::optional<replay_step> step = replay_.next()) report(*step);
    status_.wipe();
    print_new_notices();
    const bool stopped = stop_was_signalled();
    for (const auto& job : jobs_) job->notice_unused();
    const facts all = summary();
    if (const auto file = given_.text("output"); file && !stopped) write_values(*file);

    const bool json = given_.has("json");
    if (!json && has_printed_) std::ignore = std::putchar('\n');
    print_summary(all, json ? stderr : stdout);
    if (!stopped) return;
    print_notice(fmt::format("stopped after batch {}{}", replay_.totals().last_batch,
                             given_.has("checkpoint") ? "; --resume goes on from there" : ""));
    die_of_stop_signal();
  }

 private:
  void print_new_notices() {
    const std::span all(replay_.notices());
    if (notices_printed_ < all.size()) status_.wipe();
    print_notices(all.subspan(std::exchange(notices_printed_, all.size())));
  }

  void report(const replay_step& step) {
    print_new_notices();
    stopwatch times;
    times.add("read", step.wait_time);
    times.add("update", step.update_time);
    const clock::time_point applied = clock::now();
    try {
      follow(step.made, times);
    } catch (invalid_input& refusal) {
      refusal.set_message(compose("after batch {}, {}", step.batch.number, refusal.message()));
      throw;
    }
    const facts results = step.idle ? facts() : summarize_jobs();
    if (!step.idle) batch_times_.add(step.update_time + (clock::now() - applied));
    updates_ += step.batch.kinds.size();

    if (model_) verify(*model_, step);
    if (!step.idle) print(step, results, times);
    if (status_.is_due()) show_status(step);
  }

  void follow(const changes& made, stopwatch& times) {
    for (const auto& job : jobs_) {
      job->prepare(replay_.current(), replay_.labels());
      times.restart();
      // Results on shards are not repaired, but computed afresh.
      home().ranks() ? job->run(replay_.current()) : job->follow(replay_.current(), made);
      times.lap(job->name());
    }
  }

  facts summarize_jobs() {
    facts results;
    for (const auto& job : jobs_) {
      results.emplace_back(job->name(), job->summarize(replay_.current(), replay_.labels()));
    }
    return results;
  }

  void verify(edge_model& model, const replay_step& step) {
    model.apply(step.batch);
    const edge_list edges = model.confirmed_edges(replay_.current());
    if (step.idle) return;
    for (const auto& job : jobs_) {
      job->fetch();
      job->verify(replay_.current(), edges);
    }
  }

  void print(const replay_step& step, const facts& results, const stopwatch& times) {
    facts line{{"batch", step.batch.number}};
    if (step.batch.end_of_step)
      line.emplace_back("end_of_step", time_value(*step.batch.end_of_step));
    append(line, {{"inserted", step.made.inserted()}, {"erased", step.made.erased()}});
    append(line, facts_about(replay_.current()));
    append(line, results);
    if (shares_terminal_) status_.wipe();
    if (given_.has("json")) {
      line.push_back(times.times());
      print_json(line);
    } else {
      std::erase_if(line, [](const fact& f) {
        return f.key == "directed" || f.key == "device" || f.key == "ranks";
      });
      print_row(line, !has_printed_);
    }
    has_printed_ = true;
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

  void write_values(const std::string& file) {
    summarize_jobs();
    for (const auto& job : jobs_) job->fetch();
    const graph& g = replay_.current();
    if (wants_result_graph(given_)) return write_result_graph(file, g, replay_.labels(), jobs_);
    std::vector<vertex_id> erased;
    if (g.num_vertices() < g.id_bound()) erased = export_graph(g).erased;
    write_csv(file, replay_.labels(), erased, jobs_);
  }

  [[nodiscard]] facts summary() const {
    const replay_totals totals = replay_.totals();
    facts all{{"batches", totals.batches}, {"updates", totals.updates}};
    if (totals.late_records > 0) all.emplace_back("late_records", totals.late_records);
    append(all, facts_about(replay_.current()));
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
  analysis_list jobs_;
  replay replay_;
  std::optional<edge_model> model_;

  status_line status_;
  bool shares_terminal_ = ::isatty(STDOUT_FILENO) != 0;
  bool has_printed_ = false;
  std::size_t notices_printed_ = 0;

  // Of this run alone.
  clock::time_point began_;
  std::uint64_t updates_ = 0;
  time_histogram batch_times_;
};

void run_replay(const arguments& given) {
  check_replay_usage(given);
  tracked_replay(given).run();
}

}  // namespace

command replay_command() {
  const option_group own{
      "Replay",
      {{"graph", "FILE", "Start from this graph (default: an empty one)"},
       {"graph-format", "NAME", "Its format; --format and --columns are the stream's"},
       {"graph-member", "NAME", "Which file of it to read, if it is an archive"},
       {"batch", "N", "Updates in a batch (default: 10000)"},
       {"step", "T", "Go in order of time, with T of it in a batch: a number, or such as 7d"},
       {"window", "T", "Erase the edges last seen more than T before a batch's end"},
       {"track", "NAMES",
        "After each batch: any of bfs,sssp,components,pagerank,triangles,cores,cluster"}}};
  const option_group checkpoints{
      "Checkpoint",
      {{"checkpoint", "FILE",
        "Save the graph and the place in the stream every so often, and when stopped"},
       {"checkpoint-every", "T",
        "Seconds between checkpoints, or such as 10m (default: 5, or more for a large graph)"},
       {"resume", "", "Go on from the checkpoint, if there is one"}}};
  const option_group tracking{
      "Tracking",
      {{"strong", "", "For components: follow directions"},
       {"damping", "D", "For pagerank: the chance of following an edge (default: 0.85)"},
       {"tolerance", "T", "For pagerank: the change in all at which it stops (default: 1e-6)"},
       {"max-iterations", "N", "For pagerank: give up after N in a batch (default: 1000)"},
       top_option}};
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
      .groups = {own, checkpoints, tracking, bfs_option_group(), cluster_option_group(),
                 reading_options(),
                 reworded(
                     result_options(), "o,output",
                     "Write each vertex's values as CSV, or with the graph as .graphml or .gml"),
                 machine_options()},
      .run = run_replay};
}

}  // namespace vespid::app
