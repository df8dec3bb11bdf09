// Feeds of columns, batches that the clock closes, and resuming from the caller's own position.
#include <algorithm>
#include <map>
#include <random>

#include <vespid/streams/replay.hpp>

#include "../datasets/reading.hpp"
#include "test_device.hpp"
#include "test_pipe.hpp"

namespace vespid::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;
using numbers = std::vector<std::int64_t>;

std::string graph_in(const replay& run) {
  return describe(export_graph(run.current(), run.labels()));
}

std::map<std::uint64_t, std::string> graphs_of(replay run, std::size_t most = 10'000) {
  std::map<std::uint64_t, std::string> graphs;
  for (std::optional<replay_step> step; graphs.size() < most && (step = run.next());) {
    if (!step->idle) graphs[step->batch.number] = graph_in(run);
  }
  run.save();
  return graphs;
}

// A queue of payments in order of time. A message holds one or more of them.
struct payment_queue {
  explicit payment_queue(std::size_t count) {
    std::mt19937 random(7);
    for (std::size_t i = 0; i < count; ++i) {
      payers.push_back(static_cast<std::int64_t>(random() % 12) - 2);
      payees.push_back(static_cast<std::int64_t>(random() % 12));
      amounts.push_back(static_cast<double>(1 + (random() % 9)));
      times.push_back((i == 0 ? 1000 : times.back()) + static_cast<std::int64_t>(random() % 3));
      offsets.push_back((i == 0 ? 50 : offsets.back()) + (random() % 3 == 0 ? 0 : 1));
    }
  }

  [[nodiscard]] std::size_t row_at(std::int64_t offset) const {
    return std::ranges::lower_bound(offsets, offset) - offsets.begin();
  }

  [[nodiscard]] record_feed from(std::size_t row, std::size_t together) const {
    return {.next = [=, this]() mutable -> std::optional<record_columns> {
      const std::size_t count = std::min(together, payers.size() - row);
      if (count == 0) return std::nullopt;
      const std::size_t first = std::exchange(row, row + count);
      const auto part = [&](const auto& all) { return std::span(all).subspan(first, count); };
      const auto copy = [&](const numbers& all) {
        return numbers(part(all).begin(), part(all).end());
      };
      return record_columns{.sources = id_column::numbers(part(payers)),
                            .targets = id_column::numbers(part(payees)),
                            .weights = part(amounts),
                            .times = edge_column::of("time", copy(times)),
                            .columns = {edge_column::of("offset", copy(offsets))}};
    }};
  }

  [[nodiscard]] std::string as_text(std::size_t first_row = 0) const {
    std::string text = "src,dst,weight,time,offset\n";
    for (std::size_t i = first_row; i < payers.size(); ++i) {
      text +=
          fmt::format("{},{},{},{},{}\n", payers[i], payees[i], amounts[i], times[i], offsets[i]);
    }
    return text;
  }

  numbers payers, payees, times, offsets;
  std::vector<double> amounts;
};

class live_feeds : public testing::Test {
 protected:
  [[nodiscard]] static replay_options with(batching_options batches) {
    batches.position = "offset";
    return {.batches = std::move(batches), .building = {.device = test_device()}};
  }
  [[nodiscard]] replay_options resuming(const batching_options& batches) const {
    replay_options options = with(batches);
    options.checkpoint = saved;
    options.resume = true;
    return options;
  }
  [[nodiscard]] std::int64_t saved_offset() const {
    return std::stoll(saved_position(saved).value_or("0"));
  }

  scratch_folder folder;
  std::filesystem::path saved = folder / "saved";
};

TEST_F(live_feeds, give_the_batches_of_a_file_however_their_records_arrive) {
  const payment_queue queue(90);
  for (const batching_options& batches : {batching_options{.size = 8}, {.step = 6, .window = 15}}) {
    const auto expected = graphs_of(replay(folder.write("file", queue.as_text()), with(batches)));
    EXPECT_GT(expected.size(), 10);
    for (const std::size_t together : {1, 7, 1000}) {
      EXPECT_EQ(graphs_of(replay(queue.from(0, together), with(batches))), expected);
    }
  }
}

TEST_F(live_feeds, resume_from_their_position_without_the_past) {
  const payment_queue queue(runs_slowly() ? 700 : 1500);
  for (const batching_options& batches :
       {batching_options{.size = 101}, {.size = 101, .window = 40}, {.step = 90, .window = 100}}) {
    const auto expected = graphs_of(replay(queue.from(0, 50), with(batches)));
    std::filesystem::remove(saved);
    std::map<std::uint64_t, std::string> found;
    for (std::size_t round = 0; round < expected.size(); round += 2) {
      // A feed may begin earlier than it must, and a file may stand in for it.
      const std::size_t row = queue.row_at(saved_offset() - (round % 4 == 0 ? 3 : 0));
      const stream_source rest = round % 3 == 0
                                     ? stream_source(folder.write("rest", queue.as_text(row)))
                                     : queue.from(row, 33);
      found.merge(graphs_of(replay(rest, resuming(batches)), 2));
    }
    EXPECT_EQ(found, expected);
    EXPECT_GT(queue.row_at(saved_offset()) + 10, queue.payers.size());
  }
}

TEST_F(live_feeds, refuse_to_resume_past_a_gap_or_from_other_records) {
  payment_queue queue(60);
  const batching_options batches{.size = 20};
  graphs_of(replay(queue.from(0, 9), resuming(batches)), 1);
  const std::string before = contents_of(saved);
  const std::size_t row = queue.row_at(saved_offset());
  const auto error_from = [&](const stream_source& rest) {
    return error_of([&] { replay(rest, resuming(batches)); });
  };
  EXPECT_THAT(error_from(queue.from(queue.row_at(saved_offset() + 1), 9)),
              HasSubstr("must go on from the position"));
  EXPECT_THAT(error_from(folder.write("late", queue.as_text(40))),
              HasSubstr("no record has the position"));
  ++queue.amounts[row];
  EXPECT_THAT(error_from(queue.from(row, 9)), HasSubstr("differs"));
  EXPECT_EQ(contents_of(saved), before);
  EXPECT_EQ(read_graph(saved).position, saved_position(saved));
}

// A replay that waited for a full batch would hang here.
TEST_F(live_feeds, close_a_batch_by_the_clock) {
  const test_pipe pipe;
  pipe.send("src,dst,time\na,b,1\n");
  replay run(pipe.path(),
             {.batches = {.size = 3, .max_wait = 20ms}, .building = {.device = test_device()}});
  EXPECT_EQ(run.next().value_or(replay_step()).batch.number, 1);
  pipe.send("b,c,2\nc,d,3\nd,e,4\ne,f,5\n");
  EXPECT_EQ(run.next().value_or(replay_step()).made.inserted(), 3);
  EXPECT_EQ(run.next().value_or(replay_step()).batch.number, 3);
  EXPECT_EQ(graph_in(run), "a-b b-c c-d d-e e-f");
}

TEST_F(live_feeds, give_the_rest_of_a_step_under_its_number) {
  const test_pipe pipe;
  pipe.send("src,dst,time\na,b,0\n");
  replay run(pipe.path(),
             {.batches = {.step = 10, .max_wait = 20ms}, .building = {.device = test_device()}});
  std::vector<std::uint64_t> seen{run.next().value_or(replay_step()).batch.number};
  for (const char* line : {"b,c,9\n", "c,d,25\n"}) {
    pipe.send(line);
    seen.push_back(run.next().value_or(replay_step()).batch.number);
  }
  EXPECT_THAT(seen, testing::ElementsAre(1, 1, 3));
  EXPECT_EQ(run.totals().batches, 2);
}

TEST_F(live_feeds, refuse_bad_records_and_keep_the_batches_before) {
  const numbers ids{1, 2};
  const std::vector<std::int32_t> whole{0, 1, 2};
  const std::vector<std::int32_t> overrun{0, 1, 9};
  const std::vector<std::int32_t> with_empty{0, 0, 2};
  const std::string bytes = "12";
  const std::vector<double> with_gap{1, std::nan("")};
  const id_column texts = id_column::texts(whole, bytes);
  for (const auto& [second, cause] : std::vector<std::pair<record_columns, std::string>>{
           {{id_column::numbers(ids), id_column::numbers(ids)}, "the first came with texts"},
           {{texts, id_column::numbers(ids)}, "both be texts"},
           {{texts, id_column::texts(overrun, bytes)}, "record 4 of the feed has an id of more"},
           {{id_column::texts(with_empty, bytes), texts}, "record 3 of the feed has an id that is"},
           {{texts, id_column::texts(std::span(whole).first(2), bytes)}, "2 sources but 1 targets"},
           {{texts, texts, with_gap}, "comes with texts as ids, weights"}}) {
    const std::vector<record_columns> all{{texts, texts}, second};
    replay run(record_feed{[&, i = 0]() mutable { return all.at(i++); }},
               {.batches = {.size = 2}, .building = {.device = test_device()}});
    ASSERT_TRUE(run.next());
    EXPECT_THAT(error_of([&] { run.next(); }), HasSubstr(cause));
    EXPECT_THAT(error_of([&] { run.next(); }), HasSubstr(cause));
    EXPECT_EQ(graph_in(run), "1-1 2-2");
    EXPECT_FALSE(run.labels().numeric());
  }
}

// Long enough for many pieces and several blocks. Names turn up only near the end.
TEST(long_streams, number_their_ids_by_first_mention_in_any_order_of_time) {
  const int rows = runs_slowly() ? 20'000 : 150'000;
  std::mt19937 random(3);
  std::vector<std::tuple<int, std::string, std::string>> records;
  std::string text = "src,dst,time\n";
  for (int row = 0; row < rows; ++row) {
    const auto id = [&] {
      return (row > rows - 900 && random() % 2 == 0 ? "n" : "") + std::to_string(random() % 90'000);
    };
    const auto& [time, source, target] = records.emplace_back(random() % 1000, id(), id());
    text += fmt::format("{},{},{}\n", source, target, time);
  }
  const scratch_folder folder;
  const std::filesystem::path file = folder.write("stream", text);
  for (const batching_options& batches : {batching_options{.size = 7001}, {.step = 100}}) {
    if (batches.step) std::ranges::stable_sort(records, {}, [](auto& r) { return std::get<0>(r); });
    std::map<std::string, vertex_id> position;
    std::vector<vertex_id> expected;
    for (const auto& [time, source, target] : records) {
      for (const std::string& id : {source, target}) {
        expected.push_back(position.try_emplace(id, position.size()).first->second);
      }
    }
    update_reader reader(file, {.device = test_device()}, batches);
    vertex_labels labels;
    std::vector<vertex_id> found;
    for (update_batch batch; reader.read(batch, labels);) {
      for (std::size_t i = 0; i < batch.kinds.size(); ++i) {
        found.insert(found.end(), {batch.sources[i], batch.targets[i]});
      }
      EXPECT_EQ(labels.size(), std::ranges::max(found) + 1);
    }
    EXPECT_TRUE(found == expected);
    EXPECT_TRUE(
        std::ranges::all_of(position, [&](auto& id) { return labels[id.second] == id.first; }));
  }
}

}  // namespace
}  // namespace vespid::test
