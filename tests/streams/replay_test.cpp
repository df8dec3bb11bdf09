#include <poll.h>

#include <map>

#include <vespid/streams/replay.hpp>

#include "../datasets/reading.hpp"
#include "message_log.hpp"
#include "test_device.hpp"
#include "test_pipe.hpp"
#include "version_1_checkpoint.hpp"

namespace vespid::test {
namespace {

using testing::HasSubstr;

std::string graph_of(const replay& run) {
  graph_data data = export_graph(run.current(), run.labels());
  data.times = {};
  return describe(data);
}

replay_step next_of(replay& run) { return run.next().value_or(replay_step()); }

// For each batch that is not idle, the graph after it. It stops after `most` of them.
using history = std::map<std::uint64_t, std::string>;

void play(replay& run, history& graphs, std::size_t most = 1000) {
  for (std::optional<replay_step> step; most > 0 && (step = run.next());) {
    if (step->idle) continue;
    graphs[step->batch.number] = graph_of(run);
    --most;
  }
}

class replaying : public testing::Test {
 protected:
  replay open(const std::string& text, replay_options options = {},
              std::optional<graph_data> start = {}) {
    options.building.device = test_device();
    if (!piped) return replay(folder.write("stream", text), std::move(options), std::move(start));
    test_pipe pipe;
    pipe.send(text);
    pipe.close();
    return replay(pipe.path(), std::move(options), std::move(start));
  }

  replay resume(const std::string& text, replay_options options = {},
                std::optional<graph_data> start = {}) {
    options.checkpoint = saved;
    options.resume = true;
    return open(text, std::move(options), std::move(start));
  }

  static history all_of(replay run) {
    history graphs;
    play(run, graphs);
    return graphs;
  }

  scratch_folder folder;
  std::string saved = folder / "saved";
  bool piped = false;
};

TEST_F(replaying, applies_batches_and_names_only_the_vertices_that_it_has_reached) {
  replay run = open("+ a b 2\n+ b c\n- b a\n- d e\n+ b c 5\n", {.batches = {.size = 2}});
  EXPECT_EQ(next_of(run).made.inserted(), 2);
  EXPECT_EQ(graph_of(run), "a-b:2 b-c:1");
  EXPECT_EQ(next_of(run).made.erased(), 1);
  EXPECT_EQ(next_of(run).share_read, 1);
  EXPECT_EQ(graph_of(run), "b-c:5 |a |d |e");
  EXPECT_FALSE(run.next() || run.next());
  EXPECT_EQ(run.totals().updates, 5);
  EXPECT_EQ(graph_of(open("# 2 0\n", {.reading = {.format = file_format::updates}})), " |0 |1");
}

TEST_F(replaying, knows_the_latest_time_of_the_batches_that_it_has_given) {
  replay run = open("src dst time\n1 2 7\n2 3 5\n3 4 20\n", {.batches = {.step = 10}});
  EXPECT_EQ(run.latest_time(), std::nullopt);
  run.next();
  EXPECT_EQ(run.latest_time(), 7);
}

TEST_F(replaying, a_window_takes_its_direction_from_the_start) {
  const history graphs =
      all_of(open("src dst time\n2 1 0\n3 4 9\n", {.batches = {.step = 5, .window = 5}},
                  read_text("1 2\n", {.directed = true})));
  EXPECT_EQ(graphs.at(2), "1>2 3>4");
}

TEST_F(replaying, resumes_anywhere_as_if_it_had_never_stopped) {
  const std::string log = message_log(runs_slowly() ? 20 : 70, 3);
  for (const batching_options& batches : {batching_options{.size = 7},
                                          {.size = 7, .window = 20},
                                          {.step = 8},
                                          {.step = 8, .window = 20}}) {
    for (const bool on_pipe : {false, true}) {
      piped = on_pipe;
      const replay_options options{.reading = {.directed = piped, .drop_loops = piped},
                                   .batches = batches};
      replay alone = open(log, options);
      history expected;
      play(alone, expected);

      history found;
      std::filesystem::remove(saved);
      for (std::size_t i = 0; i < expected.size(); i += 2) {
        replay run = resume(log, options);
        EXPECT_EQ(run.resumed(), i > 0);
        play(run, found, 2);
        run.save();
      }
      EXPECT_EQ(found, expected);
      replay last = resume(log, options);
      play(last, found);
      EXPECT_EQ(last.totals().batches, expected.size());
      EXPECT_EQ(last.totals().updates, alone.totals().updates);
      EXPECT_EQ(last.totals().late_records, alone.totals().late_records);
    }
  }
}

TEST_F(replaying, completes_the_batch_in_which_a_pipe_broke_off) {
  piped = true;
  const std::string start = "src dst time\n1 2 10\n2 3 11\n3 4 20\n";
  const std::string rest = "4 55 21\n1 2 32\n";
  for (const batching_options& batches :
       {batching_options{.size = 2}, {.step = 10, .window = 10}}) {
    const history expected = all_of(open(start + rest, {.batches = batches}));
    for (const std::size_t length : {0, 3, 6, 7, 8}) {
      std::filesystem::remove(saved);
      history found;
      std::ignore = error_of([&] {
        replay broken = resume(start + rest.substr(0, length), {.batches = batches});
        play(broken, found);
      });
      replay run = resume(start + rest, {.batches = batches});
      play(run, found);
      EXPECT_TRUE(run.resumed());
      EXPECT_EQ(found, expected) << length;
    }
  }
}

TEST_F(replaying, keeps_the_batches_before_a_bad_line_and_goes_on_once_it_is_mended) {
  const replay_options options{.batches = {.size = 2}};
  EXPECT_THAT(error_of([&] { all_of(resume("+ a b\n+ b c\n+ x y\n+ oops\n", options)); }),
              HasSubstr("line 4"));
  EXPECT_EQ(describe(read_graph(saved)), "a-b:1 b-c:1");
  EXPECT_EQ(all_of(resume("# mended\r\n+ a b\r\n+ b c 1\r\n+ c d\r\n", options)),
            (history{{2, "a-b:1 b-c:1 c-d:1"}}));
}

TEST_F(replaying, refuses_another_stream_and_contradicting_options) {
  const std::string log = "src dst time\n1 2 1\n2 3 2\n3 4 3\n4 5 4\n6 7 6\n5 6 5\n";
  const batching_options batches{.step = 2};
  const graph_data start = read_text("8 9\n");
  all_of(resume(log, {.batches = batches}, start));
  const std::string before = contents_of(saved);

  const auto with = [&](std::string_view from, std::string_view to) {
    const std::string other = std::string(log).replace(log.find(from), from.size(), to);
    return error_of([&] { resume(other, {.batches = batches}); });
  };
  EXPECT_THAT(with("1 2 1", "2 1 1"), HasSubstr("saved began with: record 1 differs"));
  EXPECT_THAT(with("3 4 3", "3 4 3.5"), HasSubstr("differs within records 3 to 4"));
  EXPECT_THAT(with("6 7 6", "6 70 6"), HasSubstr("differs within records 5 to 6"));
  EXPECT_THAT(with("6 7 6\n", ""), HasSubstr("ends after 5 records, and 6 had been replayed"));

  const auto under = [&](const replay_options& options, std::optional<graph_data> from = {}) {
    return error_of([&] { resume(log, options, std::move(from)); });
  };
  EXPECT_THAT(under({}), HasSubstr("with `step = 2`, and cannot be resumed without `step`"));
  EXPECT_THAT(under({.batches = {.step = 0.5}}), HasSubstr("resumed with `step = 0.5`"));
  EXPECT_THAT(under({.batches = {.step = 2, .window = 9}}), HasSubstr("with `window = 9`"));
  EXPECT_THAT(under({{.directed = true}, batches}), HasSubstr("resumed with `directed = true`"));
  EXPECT_THAT(under({{.unweighted = true}, batches}),
              HasSubstr("resumed with `unweighted = true`"));
  EXPECT_THAT(under({{.drop_loops = true}, batches}),
              HasSubstr("resumed with `drop_loops = true`"));
  EXPECT_THAT(under({{.columns = {column_role::target, column_role::source}}, batches}),
              HasSubstr("resumed with `columns = dst,src`"));
  EXPECT_THAT(under({.batches = batches}, read_text("8 10\n")), HasSubstr("another `graph`"));
  EXPECT_EQ(under({.batches = batches}, start), "(no error)");
  piped = true;
  EXPECT_THAT(under({.batches = batches}), HasSubstr("a pipe as it comes"));
  EXPECT_EQ(contents_of(saved), before);
}

TEST_F(replaying, says_how_adding_to_a_file_can_make_it_another_stream) {
  const auto after_adding = [&](const std::string& text, const char* more,
                                batching_options batches) {
    std::filesystem::remove(saved);
    all_of(resume(text, {.batches = batches}));
    return error_of([&] { resume(text + more, {.batches = batches}); });
  };
  EXPECT_THAT(after_adding("src dst time\n1 2 10\n2 3 31\n", "3 4 30\n", {.step = 10}),
              HasSubstr("adding an earlier record"));
}

TEST_F(replaying, resumes_from_a_checkpoint_of_version_1) {
  folder.write("saved", version_1_checkpoint);
  replay run = resume("ann,bob,0.5,10\nbob,a very long name,2,12\nann,bob,3,21\nbob,cy,1,30\n",
                      {.reading = {.columns = {column_role::source, column_role::target,
                                               column_role::weight, column_role::time}},
                       .batches = {.step = 10, .window = 20}},
                      read_text("ann zoe\n"));
  EXPECT_EQ(run.saved_notes(), (replay_notes{{"source", "bob"}}));
  EXPECT_EQ(graph_of(run), "ann-zoe:1 ann-bob:3 bob-a very long name:2");
  EXPECT_EQ(next_of(run).batch.number, 3);
  EXPECT_EQ(graph_of(run), "ann-zoe:1 ann-bob:3 bob-cy:1 |a very long name");
  EXPECT_FALSE(run.current().has_vertex(run.labels().find("a very long name").value()));
}

TEST_F(replaying, refuses_a_checkpoint_that_is_changed_or_cut_off) {
  for (std::size_t at = 1; at < version_1_checkpoint.size(); at += 7) {
    std::string changed(version_1_checkpoint);
    changed[at] ^= 4;
    for (const std::string& damaged : {changed, changed.substr(0, at)}) {
      folder.write("saved", damaged);
      EXPECT_THAT(error_of([&] { resume(""); }),
                  HasSubstr(at < 8 ? "is not a checkpoint" : "is damaged"));
    }
  }
}

// A replay that could not leave a silent pipe would hang here.
TEST_F(replaying, saves_and_stops_while_a_pipe_is_silent_and_can_go_on) {
  const test_pipe pipe;
  pipe.send("1 2\n");
  replay run(pipe.path(), {.batches = {.size = 1},
                           .building = {.device = test_device()},
                           .checkpoint = saved,
                           .checkpoint_interval = std::chrono::milliseconds(60),
                           .should_stop = [&] { return std::filesystem::remove(saved); }});
  EXPECT_TRUE(run.next());
  EXPECT_FALSE(run.next());
  pipe.send("2 3\n");
  EXPECT_EQ(next_of(run).batch.number, 2);
}

TEST_F(replaying, reads_ahead_by_itself_but_not_without_bound) {
  const test_pipe pipe;
  std::string lines;
  while (lines.size() < 4096) lines += "1 2\n";
  pipe.send(lines);
  const replay run(pipe.path(), {.batches = {.size = 1000}, .building = {.device = test_device()}});

  // Sending would hang before the first bound if nothing read ahead.
  std::size_t sent = 0;
  for (; sent < 200'000; sent += lines.size()) pipe.send(lines);
  pollfd room{.fd = pipe.write_end(), .events = POLLOUT};
  for (; sent < 20'000'000 && ::poll(&room, 1, 100) > 0; sent += lines.size()) pipe.send(lines);
  EXPECT_LT(sent, 20'000'000);
}

}  // namespace
}  // namespace vespid::test
