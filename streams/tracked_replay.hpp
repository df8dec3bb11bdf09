// A replay with trackers, which gives a line of facts after each batch. The program and Python both
// stand on it, so they give the same lines and resume each other's checkpoints.
//
//   tracked_replay run("mail.csv", {{"components"}, {"pagerank", {{{"damping", "0.9"}}}}});
//   while (const auto step = run.next()) print(step->line);
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <vespid/streams/tracker.hpp>

namespace vespid {

struct tracker_request {
  std::string name;
  named_options options;
};

struct tracked_step : replay_step {
  /// The batch's number, what it changed, the graph's size, the facts of each tracker, and `ms`. An
  /// idle step has none.
  facts line;
  std::chrono::duration<double> tracking_time{};
};

class tracked_replay {
 public:
  /// As replay's. The trackers decide `options.weights`, and a directed graph keeps its in-edges
  /// for them. Throws bad_option, before it reads anything, for an unknown tracker or option.
  tracked_replay(const stream_source& stream, const std::vector<tracker_request>& requests,
                 replay_options options = {}, std::optional<graph_data> start = {});
  tracked_replay(const tracked_replay&) = delete;
  tracked_replay& operator=(const tracked_replay&) = delete;
  ~tracked_replay() = default;

  /// As replay::next. If a tracker throws, its batch has been applied but is not saved. All
  /// trackers then start afresh with the next batch.
  std::optional<tracked_step> next();
  void save();

  /// As of the last batch. Throws invalid_input unless the name is tracked and has a result.
  [[nodiscard]] result_table result(std::string_view name) const;
  /// What the last batch changed. Before the first batch that is every answer, unless the replay
  /// was resumed. Throws as result() does, and bad_option if the name is computed afresh each time.
  [[nodiscard]] changed_table changed(std::string_view name) const;
  /// The columns of all that are tracked.
  [[nodiscard]] result_table results() const;
  /// The replay's and the trackers', since the last call.
  std::vector<message> take_notices();

  [[nodiscard]] const replay& stream() const { return replay_; }
  [[nodiscard]] graph_backend& backend() { return replay_.backend(); }

 private:
  struct entry {
    const tracker_kind* kind;
    named_options options;
    std::unique_ptr<tracker> work;
    bool has_begun = false;
  };

  static std::vector<entry> entries_for(const std::vector<tracker_request>& requests);
  [[nodiscard]] const tracker& current(std::string_view name) const;
  replay_options with_trackers(replay_options options);
  void keep_notes_of(const tracker& work);
  void update_trackers(const changes& made, stopwatch& times);
  facts line_of(const replay_step& step);

  std::vector<entry> tracked_;
  bool is_unweighted_;
  bool is_current_ = false;  // Whether every tracker has followed the last batch.
  bool was_stopped_ = false;
  bool has_finished_ = false;
  bool has_played_ = false;
  replay replay_;
  replay_notes last_notes_;
  std::size_t notices_taken_ = 0;
};

}  // namespace vespid
