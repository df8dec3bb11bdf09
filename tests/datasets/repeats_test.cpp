// What rows that repeat a pair become, in a graph that is built from a file and in a replay.

#include <map>
#include <random>

#include <vespid/datasets/detail/columns/cells.hpp>
#include <vespid/datasets/write_graph.hpp>
#include <vespid/streams/replay.hpp>

#include "reading.hpp"
#include "test_device.hpp"
#include "test_pipe.hpp"

namespace vespid::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using enum on_duplicate;

const std::string payments = "source,target,weight\na,b,2\na,b,1\nb,a,4\n";

std::string built(std::string_view text, const read_options& options = {}) {
  std::string found;
  const std::string problem = error_of([&] {
    const graph_data data = read_text(text, options);
    found = describe(export_graph(build_graph(data, {.device = test_device()}), data.labels));
  });
  return found.empty() ? problem : found;
}

TEST(repeated_rows, follow_the_rule_that_is_given_and_else_are_refused) {
  EXPECT_EQ(built(payments, {.duplicates = sum}), "a-b:7");
  EXPECT_EQ(built(payments, {.duplicates = least}), "a-b:1");
  EXPECT_EQ(built(payments, {.duplicates = replace}), "a-b:4");
  EXPECT_EQ(built(payments, {.duplicates = keep}), "a-b:2");
  EXPECT_EQ(built(payments, {.unweighted = true}), "a-b");
  EXPECT_EQ(built(payments, {.unweighted = true, .duplicates = sum}), "a-b:3");
  EXPECT_THAT(built(payments), HasSubstr("('a', 'b') has several rows"));
}

TEST(repeated_rows, follow_their_format) {
  EXPECT_EQ(built("p sp 2 2\na 1 2 5\na 1 2 3\n"), "1>2:3");
  EXPECT_EQ(built("p max 2 2\na 1 2 5\na 1 2 3\n"), "1>2:8");
  EXPECT_EQ(built("% sym positive\n1 2 2\n2 1 3\n"), "1-2:5");
  EXPECT_EQ(built("% sym positive\n1 2 2\n2 1 3\n", {.unweighted = true}), "1-2");
  EXPECT_EQ(built("+ 1 2 2\n+ 1 2 3\n"), "1-2:3");
  EXPECT_EQ(built("+ 1 2 9\n- 1 2\n+ 1 2 2\n+ 1 2 3\n", {.duplicates = sum}), "1-2:5");
  EXPECT_EQ(built("src dst weight\n1 2 5\n2 1 5\n"), "1-2:5");
  EXPECT_THAT(built("src dst weight time\n1 2 5 1\n2 1 5 2\n"), HasSubstr("several rows"));
}

TEST(repeated_rows, have_the_latest_of_their_times) {
  EXPECT_EQ(built("source,target,time\na,b,10\na,c,15\na,b,30\n"), "a-b@30 a-c@15");
  EXPECT_EQ(built("src,dst,weight,time\na,b,2,30\na,b,1,10\n", {.duplicates = least}), "a-b:1@30");
}

TEST(repeated_rows, stay_apart_with_their_rule_where_a_format_can_hold_them) {
  const scratch_folder folder;
  write_graph(folder / "g.vespid", read_text("p sp 2 2\na 1 2 5\na 1 2 3\n"));
  const graph_data back = read_graph(folder / "g.vespid");
  EXPECT_EQ(describe(back), "1>2:5 1>2:3");
  EXPECT_EQ(back.edges.duplicates, least);
  EXPECT_THAT(write_graph(folder / "g.updates", read_text(payments)),
              Contains(HasSubstr("the sum")));
  EXPECT_EQ(describe(read_graph(folder / "g.updates")), "a-b:7");
}

class replayed_rows : public testing::Test {
 protected:
  replay open(const std::string& text, replay_options options) {
    options.building.device = test_device();
    return replay(folder.write("stream", text), std::move(options));
  }

  // The graph that it ends with, or the error.
  std::string played(const std::string& text, replay_options options) {
    std::string found;
    const std::string problem = error_of([&] {
      replay run = open(text, std::move(options));
      while (run.next()) {
      }
      notices = run.notices();
      found = describe(export_graph(run.current(), run.labels()));
    });
    return found.empty() ? problem : found;
  }

  std::string resumed(const std::string& text, replay_options options) {
    options.checkpoint = saved;
    options.resume = true;
    return played(text, std::move(options));
  }

  scratch_folder folder;
  std::string saved = folder / "saved";
  std::vector<message> notices;
};

TEST_F(replayed_rows, add_up_unless_they_are_lengths_and_say_which) {
  EXPECT_EQ(played(payments, {.batches = {.size = 2}}), "a-b:7");
  EXPECT_THAT(notices, testing::ElementsAre(HasSubstr("the sum")));
  EXPECT_EQ(played(payments, {.weights = weight_meaning::lengths}), "a-b:1");
  EXPECT_THAT(played(payments, {.weights = weight_meaning::both}), HasSubstr("`duplicates = sum`"));
  EXPECT_EQ(played("src dst weight\n1 2 5\n2 1 5\n", {}), "1-2:10");
  EXPECT_EQ(played("1 2\n2 1\n", {.reading = {.duplicates = sum}}), "1-2:2");
  const std::string apart = "src dst weight time\n1 2 5 0\n2 3 5 9\n1 2 6 20\n";
  EXPECT_EQ(played(apart, {.batches = {.window = 5}, .weights = weight_meaning::both}),
            "1-2:6@20 |3");
  EXPECT_THAT(played(apart, {.batches = {.window = 20}, .weights = weight_meaning::both}),
              HasSubstr("batch 1 repeats a pair"));
  EXPECT_EQ(played(apart, {.batches = {.step = 8, .window = 2}, .weights = weight_meaning::both}),
            " |1 |2 |3");
}

TEST_F(replayed_rows, hold_a_checkpoint_to_its_rule_once_that_has_mattered) {
  const std::string start = "source,target,weight\na,b,2\n";
  EXPECT_EQ(resumed(start, {.weights = weight_meaning::both}), "a-b:2");
  EXPECT_THAT(resumed(payments, {.weights = weight_meaning::both}),
              HasSubstr("`duplicates = sum`"));
  EXPECT_EQ(resumed(payments, {}), "a-b:7");
  EXPECT_THAT(resumed(payments, {.reading = {.duplicates = least}}),
              HasSubstr("with `duplicates = sum`"));
  EXPECT_THAT(resumed(payments, {.weights = weight_meaning::lengths}), HasSubstr("does not suit"));
  EXPECT_EQ(resumed(payments + "a,b,1\n",
                    {.reading = {.duplicates = sum}, .weights = weight_meaning::lengths}),
            "a-b:8");
}

TEST_F(replayed_rows, leave_their_edge_when_they_leave_the_window) {
  struct row {
    int u, v, weight, time;
  };
  std::mt19937 random(1);
  std::vector<row> rows;
  std::string text = "src dst weight time\n";
  for (int i = 0; i < (runs_slowly() ? 30 : 150); ++i) {
    const auto below = [&](int bound) { return static_cast<int>(random() % bound); };
    const auto [u, v, weight, time] =
        rows.emplace_back(row{below(3), below(3), 1 + below(9), i / 2});
    text += fmt::format("{} {} {} {}\n", u, v, weight, time);
  }
  for (const on_duplicate rule : {sum, least, replace, keep}) {
    std::filesystem::remove(saved);
    const replay_options options{.reading = {.directed = true, .duplicates = rule},
                                 .batches = {.step = 4, .window = 10},
                                 .checkpoint = saved,
                                 .resume = true};
    for (bool has_more = true; has_more;) {
      replay run = open(text, options);
      for (int i = 0; i < 3 && has_more; ++i) {
        const std::optional<replay_step> step = run.next();
        has_more = step.has_value();
        if (!step) break;
        const exact_time end = step->batch.end_of_step.value_or(0);
        std::map<std::string, double> expected;
        for (const auto [u, v, weight, time] : rows) {
          if (time >= end || time < end - 10) continue;
          const auto [edge, is_new] = expected.try_emplace(fmt::format("{}>{}", u, v), weight);
          if (!is_new && rule == sum) edge->second += weight;
          if (rule == replace || (rule == least && weight < edge->second)) edge->second = weight;
        }
        const edge_list edges = export_graph(run.current()).edges;
        std::map<std::string, double> found;
        for (std::size_t e = 0; e < edges.sources.size(); ++e) {
          found[run.labels()[edges.sources[e]] + '>' + run.labels()[edges.targets[e]]] =
              detail::weight_at(edges, e).value_or(0);
        }
        ASSERT_EQ(found, expected) << rule_name(rule) << " until " << end;
      }
      run.save();
    }
  }
  EXPECT_EQ(played("src dst weight time\n1 2 1e18 0\n1 2 0.01 5\n3 4 1 11\n",
                   {.batches = {.size = 1, .window = 10}}),
            "1-2:0.01@5 3-4:1@11");
}

TEST_F(replayed_rows, bring_their_kept_columns_into_the_graph_and_the_checkpoint) {
  const std::string start = "src,dst,fee,unit,time\n1,2,1,EUR,1\n2,3,0.5,USD,2\n";
  const replay_options options{.reading = {.keep = {"fee", "unit"}}, .batches = {.step = 1}};
  resumed(start, options);
  resumed(start + "1,2,7,GBP,3\n3,4,,USD,4\n", options);
  const graph_data data = read_graph(saved);
  std::string cells;
  for (std::size_t row = 0; row < data.edges.sources.size(); ++row) {
    for (const edge_column& column : data.columns) cells += detail::cell_text(column, row) + ' ';
  }
  EXPECT_EQ(cells, "7.0 GBP 0.5 USD  USD ");
  EXPECT_THAT(resumed(start, {.batches = {.step = 1}}), HasSubstr("with `keep = fee,unit`"));

  std::filesystem::remove(saved);
  resumed("src,dst,fee\n1,2,1\n", {.reading = {.keep = {"fee"}}});
  resumed("src,dst,fee\n1,2,1\n2,3,2.5\n", {.reading = {.keep = {"fee"}}});
  EXPECT_EQ(read_graph(saved).columns.at(0), edge_column::of("fee", std::vector{1.0, 2.5}));

  test_pipe pipe;
  pipe.send("src,dst,fee\n1,2,1\n");
  replay live(pipe.path(), {.reading = {.keep = {"fee"}},
                            .batches = {.size = 1},
                            .building = {.device = test_device()}});
  pipe.send("2,3,0.5\n");
  EXPECT_TRUE(live.next());
  EXPECT_THAT(error_of([&] { live.next(); }), HasSubstr("column_types[\"fee\"] = float64"));
}

TEST_F(replayed_rows, are_read_as_a_whole_file_is) {
  EXPECT_EQ(played("source,target\n1,2.0\n2,3.0\n3,\n3,1.0\n", {.batches = {.size = 1}}),
            "1-2 1-3 2-3");
  EXPECT_THAT(notices, testing::ElementsAre(HasSubstr("1 row has an empty end")));
  EXPECT_EQ(played("source,target\n#ai,#ml\n1.0,#ai\n", {}), "#ai-#ml #ai-1.0");
  const std::string erased =
      "op,src,dst,time\ndelete,1,2,1700000000000000100\nadd,1,2,1700000000000000001\n";
  EXPECT_EQ(played(erased, {}), " |1 |2");
  EXPECT_EQ(played(erased, {.batches = {.step = 1000}}), " |1 |2");
}

TEST_F(replayed_rows, go_on_from_a_file_whose_last_line_was_unfinished) {
  for (const batching_options& batches : {batching_options{.size = 2}, {.step = 10}}) {
    std::filesystem::remove(saved);
    const std::string start = "src dst time\n1 2 100\n2 3 111\n300 40 12";
    EXPECT_THAT(resumed(start, {.batches = batches}), HasSubstr("300-40"));
    EXPECT_THAT(describe(read_graph(saved)), HasSubstr("300-40"));
    replay unchanged = open(start, {.batches = batches, .checkpoint = saved, .resume = true});
    EXPECT_FALSE(unchanged.next());
    EXPECT_EQ(resumed(start + "5\n", {.batches = batches}), "1-2 2-3 300-40");
  }
  std::filesystem::remove(saved);
  resumed("+ 1 2\n+ 300 40", {});
  EXPECT_EQ(resumed("+ 1 2\n+ 300 400", {}), "1-2:1 300-400:1");
}

}  // namespace
}  // namespace vespid::test
