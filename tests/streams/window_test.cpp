// A replay's window, against a plain list of records under their names.
#include <fmt/core.h>

#include <map>
#include <random>
#include <set>

#include <vespid/algorithms/components.hpp>
#include <vespid/streams/detail/id_numbering.hpp>
#include <vespid/streams/tracked_replay.hpp>

#include "../datasets/reading.hpp"
#include "corpus.hpp"
#include "test_device.hpp"

namespace vespid::test {
namespace {

using named_edges = std::map<std::pair<std::string, std::string>, double>;

named_edges edges_by_name(const replay& run) {
  const graph_data data = export_graph(run.current(), run.labels());
  named_edges edges;
  for (std::size_t i = 0; i < data.edges.sources.size(); ++i) {
    edges[{data.labels[data.edges.sources[i]], data.labels[data.edges.targets[i]]}] =
        std::get<std::vector<double>>(data.edges.weights)[i];
  }
  return edges;
}

// Ever new names, of which some come back long after they have expired. A record's time is its row.
struct drifting_names {
  explicit drifting_names(int count) {
    std::mt19937 random(1);
    for (int time = 0; time < count; ++time) {
      const auto name = [&] {
        return fmt::format("n{}", random() % 10 == 0 ? random() % (time + 1) : time + random() % 3);
      };
      const auto& [u, v] = rows.emplace_back(time == 0 ? "first" : name(), name());
      text += fmt::format("{},{},1,{},{}\n", u, v, time, time);
    }
  }

  void expect_window(const replay& run, int end, int length) const {
    named_edges edges;
    std::set<std::string> vertices;
    for (int time = std::max(0, end - length); time < std::min<int>(end, std::ssize(rows));
         ++time) {
      ++edges[rows[time]];
      vertices.insert({rows[time].first, rows[time].second});
    }
    EXPECT_TRUE(edges_by_name(run) == edges) << end;
    EXPECT_EQ(run.current().num_vertices(), vertices.size());
  }

  std::vector<std::pair<std::string, std::string>> rows;
  std::string text = "src,dst,weight,time,offset\n";
};

TEST(replay_window, gives_the_positions_of_expired_vertices_to_new_names) {
  if (runs_very_slowly()) GTEST_SKIP() << "too slow";
  const scratch_folder folder;
  const drifting_names stream(30'000);
  const std::string file = folder.write("stream.csv", stream.text);
  const vertex_id usual = detail::most_remembered_ids.exchange(2000);
  // With positions the file is taken as it comes, and so the reader forgets ids too.
  for (const char* position : {"", "offset"}) {
    const replay_options options{.reading = {.directed = true, .duplicates = on_duplicate::sum},
                                 .batches = {.step = 500, .window = 700, .position = position},
                                 .building = {.device = test_device()},
                                 .checkpoint = folder / fmt::format("saved{}", position),
                                 .resume = true};
    for (const std::uint64_t last_batch : {33, 60}) {
      tracked_replay run(file, {{"bfs", {{{"source", "first"}}}}}, options);
      while (run.stream().totals().last_batch < last_batch && !HasFailure()) {
        const tracked_step step = run.next().value();
        stream.expect_window(run.stream(), 500 * static_cast<int>(step.batch.number), 700);
        const auto reached = std::get<std::uint64_t>(
            value_of(std::get<facts>(value_of(step.line, "bfs")), "reached"));
        EXPECT_EQ(reached > 0, step.batch.number == 1);
      }
      EXPECT_LT(run.stream().labels().size(), 7000);
      run.save();
    }
  }
  detail::most_remembered_ids = usual;
}

class window_of_text : public testing::Test {
 protected:
  replay open(const std::string& text, replay_options options,
              std::optional<graph_data> start = {}) {
    options.building.device = test_device();
    return replay(folder.write("stream", text), std::move(options), std::move(start));
  }

  // The number of each batch that is not idle, with the graph's vertices and edges after it.
  std::string outline(const std::string& text, replay_options options,
                      std::optional<graph_data> start = {}) {
    replay run = open(text, std::move(options), std::move(start));
    std::string all;
    while (const auto step = run.next()) {
      if (step->idle) continue;
      all += fmt::format("{}:{}/{} ", step->batch.number, run.current().num_vertices(),
                         run.current().num_edges());
    }
    return all;
  }

  scratch_folder folder;
};

TEST_F(window_of_text, sums_fall_as_their_events_expire) {
  std::string text = "src,dst,weight,time\n";
  for (int day = 0; day <= 95; day += 5) text += fmt::format("a,b,100,{}\n", day);
  replay run = open(
      text, {.reading = {.duplicates = on_duplicate::sum}, .batches = {.size = 3, .window = 7}});
  while (run.next()) EXPECT_EQ(edges_by_name(run).begin()->second, 200);
  EXPECT_EQ(run.events()->num_events(), 2);
}

TEST_F(window_of_text, a_step_that_only_renews_an_edge_is_idle) {
  EXPECT_EQ(
      outline("src,dst,time\na,b,0\na,b,1\na,b,2\nc,d,9\n", {.batches = {.step = 1, .window = 2}}),
      "1:2/1 5:0/0 10:2/1 ");
}

TEST_F(window_of_text, the_starts_vertices_stay_and_its_edges_until_a_record_names_them) {
  const std::string text = "src,dst,time\na,b,0.5\nx,y,9\ny,z,20\n";
  const graph_data start = read_text("a b\nb c\n");
  EXPECT_EQ(outline(text, {.batches = {.size = 1, .window = 2}}, start), "1:3/2 2:5/2 3:5/2 ");
  EXPECT_EQ(outline(text, {.batches = {.size = 3, .window = 2}}, start), "1:5/2 ");
}

TEST_F(window_of_text, steps_can_begin_at_midnight_and_keep_to_a_range) {
  const std::string text =
      "src,dst,time\na,b,1603-03-24T23:00\nb,c,1603-03-25T01:00\nc,d,1603-03-26T12:00\n";
  const time_length day(1, time_unit::d);
  EXPECT_EQ(outline(text, {.batches = {.step = day, .window = day}}), "1:3/2 2:2/1 ");
  EXPECT_EQ(outline(text, {.batches = {.step = day, .window = day, .origin = "midnight"}}),
            "1:2/1 2:2/1 3:2/1 ");
  EXPECT_EQ(outline(text, {.reading = {.from = "1603-03-25"},
                           .batches = {.step = day, .origin = "2000-01-01T13:00"}}),
            "1:2/1 2:3/2 ");
  EXPECT_THAT(error_of([&] { outline(text, {.batches = {.origin = "0"}}); }),
              testing::HasSubstr("needs `step`"));
}

TEST_F(window_of_text, takes_a_date_far_past_the_others) {
  const std::string near = "a,b,2024-03-01\nb,c,2024-03-02\n";
  const std::string far = "c,d,9999-12-31\n";
  const time_length day(1, time_unit::d);
  for (const std::string& rows : {near + far, far + near}) {
    EXPECT_EQ(outline("src,dst,time\n" + rows, {.batches = {.step = day, .window = day}}),
              "1:2/1 2:2/1 3:0/0 2913114:2/1 ");
  }
}

// Records with positions are taken as they come, as those of a pipe are.
TEST_F(window_of_text, does_not_expire_toward_a_date_that_it_must_refuse) {
  const time_length day(1, time_unit::d);
  replay run = open("src,dst,time,offset\na,b,2024-03-01,1\nc,d,9999-12-31,2\n",
                    {.batches = {.step = day, .window = day, .position = "offset"}});
  ASSERT_TRUE(run.next());
  EXPECT_THAT(error_of([&] { run.next(); }), testing::HasSubstr("the date 9999-12-31"));
  EXPECT_EQ(run.totals().last_batch, 1);
  EXPECT_EQ(run.current().num_edges(), 1);
}

// The file is longer than a block, so its first rows alone would pass for all in order.
TEST_F(window_of_text, the_last_row_of_a_long_file_is_known_before_the_first_batch) {
  if (runs_very_slowly()) GTEST_SKIP() << "too slow";
  std::string text = "src,dst,time\n";
  for (int row = 0; row < 300'000; ++row) text += fmt::format("a,b,{}\n", row / 100'000);
  const replay_options options{.batches = {.step = 1, .window = 1}};
  EXPECT_EQ(outline(text + "c,d,2\n", options), "1:2/1 3:4/2 ");
  EXPECT_EQ(outline(text + "c,d,0\n", options), "1:4/2 2:2/1 ");
  EXPECT_THAT(error_of([&] { open(text + "c,d,soon\n", options); }), testing::HasSubstr("300002"));
}

TEST(replay_window, counts_only_the_vertices_of_bitcoins_last_week) {
  const std::filesystem::path file = corpus_folder() / "soc-sign-bitcoinotc.csv.gz";
  if (!can_read(file) || runs_very_slowly()) GTEST_SKIP() << "needs the corpus, gzip and time";
  using enum column_role;
  replay run(file, {.reading = {.columns = {source, target, weight, time}},
                    .batches = {.window = std::chrono::days(7)},
                    .building = {.device = test_device()}});
  while (run.next()) {
  }
  EXPECT_EQ(run.current().num_vertices(), 15);
  EXPECT_EQ(connected_components(run.current()).count, 5);
}

}  // namespace
}  // namespace vespid::test
