// Events from files and in native files, and ranges of time.
#include <vespid/datasets/event_data.hpp>
#include <vespid/datasets/write_graph.hpp>
#include <vespid/graph/sliding_window.hpp>

#include "event_model.hpp"
#include "reading.hpp"
#include "test_device.hpp"

namespace vespid::test {
namespace {

using testing::HasSubstr;

TEST(event_files, a_saved_event_graph_goes_on_as_if_it_had_never_been_saved) {
  const scratch_folder folder;
  for (const on_duplicate rule : {on_duplicate::sum, on_duplicate::least}) {
    event_options options = tagged_events(rule == on_duplicate::sum, 8, rule);
    options.graph.num_vertices = 3;
    event_graph g(options);
    event_model expected(options);
    expected.declared = {0, 1, 2};
    const std::vector<event> events =
        random_events({.count = runs_slowly() ? 120U : 300U, .lateness = 12, .erases = true});
    for (auto first = events.begin(); first != events.end(); first += 60) {
      write_graph(folder / "saved.vespid", export_events(g));
      g = build_events(read_events(folder / "saved.vespid"), {.graph = {.device = test_device()}});
      expected.expect_equal(g);
      EXPECT_EQ(append(g, {first, first + 60}).too_old, expected.append({first, first + 60}));
    }
    write_graph(folder / "saved.vespid", export_events(g));
    const graph_data saved = read_graph(folder / "saved.vespid");
    expected.expect_graph(build_graph(saved, {.device = test_device()}), expected.live());
    EXPECT_THAT(error_of([&] { return build_events(saved).events({.from = -20}); }),
                HasSubstr("have expired"));
    EXPECT_THAT(error_of([&] { return build_events(saved, {.window = 99}).events({.from = -20}); }),
                HasSubstr("have expired"));
    EXPECT_THAT(error_of([&] { read_graph(folder / "saved.vespid", {.from = "-20"}); }),
                HasSubstr("have expired"));
  }
}

TEST(event_files, a_saved_window_keeps_what_each_event_adds_to_a_sum) {
  const scratch_folder folder;
  const std::vector<vertex_id> ends{0, 0};
  sliding_window window(10, {.device = test_device()});
  window.apply({ends, ends, std::vector{100.0, 1.0}, {}, {}, on_duplicate::sum},
               std::vector{0.5, 5.0});
  write_graph(folder / "saved.vespid", export_events(window.events()));
  sliding_window resumed(
      build_events(read_events(folder / "saved.vespid"), {.graph = {.device = test_device()}}));
  EXPECT_EQ(resumed.advance_to(11).table().after.weights.to_host(), std::vector{1.0});
}

TEST(event_files, every_row_is_an_event_and_erasures_stay) {
  const scratch_folder folder;
  const std::string file = folder.write(
      "rows.csv", "action,src,dst,time\nadd,a,b,3\ndelete,a,b,5\nadd,b,c,4\nadd,a,b,1\n");
  const graph_data rows = read_events(file);
  const event_graph g = build_events(rows, {.graph = {.device = test_device()}});
  EXPECT_EQ(g.events().numbers.to_host(), (std::vector<event_id>{3, 0, 2, 1}));
  EXPECT_EQ(g.graph().num_edges(), 1);
  EXPECT_EQ(g.between({.to = 5}).num_edges(), 2);
  EXPECT_EQ(read_graph(file, {.to = "5"}).edges.sources.size(), 2);
  EXPECT_THAT(error_of([&] { read_events(folder.write("plain", "1 2\n")); }),
              HasSubstr("events need times"));
}

TEST(event_files, a_range_leaves_its_rows_and_their_vertices) {
  const std::string dated =
      "src,dst,time\na,b,2024-03-04T23:59:59\n7,8,2024-03-05\nb,c,2024-03-06\n";
  const graph_data tuesday = read_text(dated, {.from = "2024-03-05", .to = "2024-03-06"});
  EXPECT_EQ(std::pair(tuesday.labels.size(), tuesday.labels.numeric()), std::pair(2U, false));
  EXPECT_EQ(tuesday.labels[tuesday.edges.targets.at(0)], "8");
  EXPECT_EQ(read_text(dated, {.to = "2024-03-05T01:00+01:00"}).edges.sources.size(), 1);
  const std::string millis = "src,dst,time\n1,2,1709596799999\n2,3,1709596800000\n";
  EXPECT_EQ(read_text(millis, {.time_unit = time_unit::ms, .from = "2024-03-05"}).labels[0], "2");

  const auto refusal = [](const std::string& text, const read_options& options) {
    return error_of([&] { read_text(text, options); });
  };
  EXPECT_THAT(refusal(millis, {.from = "2024-03-05"}), HasSubstr("too large for that"));
  EXPECT_THAT(refusal(dated, {.from = "2024"}), HasSubstr("must be a date"));
  EXPECT_THAT(refusal(dated, {.from = "2024-03-06", .to = "2024-03-05"}), HasSubstr("reversed"));
  EXPECT_THAT(refusal("1 2\n", {.to = "5"}), HasSubstr("a range needs times"));
}

}  // namespace
}  // namespace vespid::test
