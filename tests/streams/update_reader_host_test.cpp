#include <array>
#include <map>
#include <random>
#include <sstream>
#include <thread>

#include <vespid/streams/update_reader.hpp>

#include "../datasets/reading.hpp"
#include "test_pipe.hpp"

namespace vespid::test {
namespace {

using testing::HasSubstr;

const read_options timed{.columns = {column_role::source, column_role::target, column_role::time}};

// Such as "1: +a,b -b,c;".
std::string next_batch(update_reader& reader, vertex_labels& labels) {
  update_batch batch;
  if (!reader.read(batch, labels)) return "";
  EXPECT_EQ(batch.num_vertices, labels.size());
  std::string text = fmt::format("{}:", batch.number);
  for (std::size_t i = 0; i < batch.kinds.size(); ++i) {
    text += fmt::format(" {}{},{}", batch.kinds[i] == update_kind::insert ? '+' : '-',
                        labels[batch.sources[i]], labels[batch.targets[i]]);
  }
  return text + ';';
}

std::string all_batches(update_reader& reader) {
  vertex_labels labels;
  std::string all;
  for (std::string next; !(next = next_batch(reader, labels)).empty();) all += next;
  return all;
}

std::string batches_of(std::string_view text, const read_options& options,
                       const batching_options& batches) {
  const scratch_folder folder;
  update_reader reader(folder.write("stream", text), options, batches);
  return all_batches(reader);
}

TEST(update_reader, cuts_batches_by_count) {
  EXPECT_EQ(batches_of("+ a b\n# c\n- b a\n+ c c\n", {}, {.size = 2}), "1: +a,b -b,a;2: +c,c;");
  EXPECT_EQ(batches_of("u,v\n1,2\n3,3\n", {.drop_loops = true}, {.size = 1}), "1: +1,2;2:;");
  EXPECT_EQ(batches_of("", {}, {}), "");
}

TEST(update_reader, gives_labels_of_every_kind_their_vertices) {
  const std::vector<std::string> kinds{
      "", "0", "-", "900000", "999999999999999999999", std::string(30, 'x')};
  std::string text = "src dst time\n";
  std::string expected = "1:";
  for (int i = 0; i < 500; ++i) {
    const auto label = [&](int k) {
      return kinds[k % kinds.size()] + std::to_string(1 + (k % 47));
    };
    text += fmt::format("{} {} {}\n", label(i), label(i / 3), i);
    expected += fmt::format(" +{},{}", label(i), label(i / 3));
  }
  EXPECT_EQ(batches_of(text, {}, {}), expected + ';');
  EXPECT_EQ(batches_of(text, {}, {.step = 500}), expected + ';');
}

TEST(update_reader, goes_in_order_of_time_and_counts_empty_steps) {
  EXPECT_EQ(batches_of("c d 135\na b 105\nb c 115\nb a 114\n", timed, {.step = 10}),
            "1: +a,b +b,a;2: +b,c;4: +c,d;");
  EXPECT_EQ(batches_of("1 2 0\n2 3 0.3\n", timed, {.step = 0.1}), "1: +1,2;4: +2,3;");
  EXPECT_EQ(batches_of("1 2 0\n2 3 1e15\n", timed, {.step = 1, .window = 5}),
            "1: +1,2;6: -1,2;1000000000000001: +2,3;");
  EXPECT_EQ(batches_of("1 2 0\n2 3 5\n3 4 6\n", timed, {.size = 1, .window = 5}),
            "1: +1,2;2: +2,3;3: +3,4 -1,2;");
}

TEST(update_reader, a_window_holds_the_edges_that_its_definition_says) {
  for (int seed = 0; seed < 20; ++seed) {
    std::mt19937 random(seed);
    const auto below = [&](int bound) { return static_cast<int>(random() % bound); };
    const int step = 1 + below(9);
    const int window = 1 + below(25);
    const int vertices = 5 + seed;
    std::vector<std::array<int, 3>> records{{0, 1, 7}};
    std::string text = "0 1 7\n";
    for (int i = 0; i < 40 + (10 * seed); ++i) {
      const auto [u, v, time] =
          records.emplace_back(std::array{below(vertices), below(vertices), 7 + below(200)});
      text += fmt::format("{} {} {}\n", u, v, time);
    }
    const auto expected_after = [&](std::uint64_t batch) {
      const int end = 7 + (static_cast<int>(batch) * step);
      std::set<std::pair<int, int>> edges;
      for (const auto [u, v, time] : records) {
        if (time < end && time >= end - window) edges.insert(std::minmax(u, v));
      }
      return edges;
    };

    const scratch_folder folder;
    update_reader reader(folder.write("stream", text), timed, {.step = step, .window = window});
    vertex_labels labels(0, vertices);
    std::set<std::pair<int, int>> edges;
    std::uint64_t done = 0;
    for (update_batch batch; reader.read(batch, labels);) {
      while (++done < batch.number) ASSERT_EQ(edges, expected_after(done)) << seed;
      for (std::size_t i = 0; i < batch.kinds.size(); ++i) {
        const std::pair<int, int> edge = std::minmax(batch.sources[i], batch.targets[i]);
        batch.kinds[i] == update_kind::insert ? void(edges.insert(edge)) : void(edges.erase(edge));
      }
      ASSERT_EQ(edges, expected_after(done)) << seed;
    }
    EXPECT_GT(done, 0);
  }
}

// A reader that waited for more than it needs would hang here.
TEST(update_reader, takes_a_batch_from_a_pipe_as_soon_as_it_is_there) {
  test_pipe pipe;
  pipe.send("1 2\n");
  update_reader reader(pipe.path(), {}, {.size = 1});
  vertex_labels labels;
  EXPECT_EQ(next_batch(reader, labels), "1: +1,2;");
  pipe.send("2 3\n3 ");
  EXPECT_EQ(next_batch(reader, labels), "2: +2,3;");
  pipe.send("4\nbad\n");
  EXPECT_EQ(next_batch(reader, labels), "3: +3,4;");
  EXPECT_THAT(error_of([&] { next_batch(reader, labels); }), HasSubstr("line 4"));
}

TEST(update_reader, reads_a_pipes_headings_as_a_files_however_slowly_they_come) {
  for (const auto& [text, options, batches] :
       std::vector<std::tuple<std::string, read_options, batching_options>>{
           {"sender,receiver\n1,2\n2,3\n", {}, {}},
           {"a3f 9bc\nff1 123\nb2c a3f\n", {}, {}},
           {"Payments 2024\nsrc dst\nann bob\n", {}, {}},
           {"op,src,dst\n+,1,2\n-,1,2\n", {}, {.size = 1}},
           {"sender,receiver,ts\nann,bob,5\nbob,cy,6\n", timed, {.step = 1}}}) {
    test_pipe pipe;
    const std::jthread writer([&pipe, in = std::istringstream(text)]() mutable {
      for (std::string line; std::getline(in, line);) {
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
        pipe.send(line + '\n');
      }
      pipe.close();
    });
    update_reader reader(pipe.path(), options, batches);
    EXPECT_EQ(all_batches(reader), batches_of(text, options, batches));
  }
}

TEST(update_reader, says_if_a_first_batch_cannot_wait_to_tell_a_header) {
  const test_pipe pipe;
  pipe.send("who,whom\n");
  EXPECT_THAT(update_reader(pipe.path(), {}, {.size = 1}).notices(),
              testing::ElementsAre(HasSubstr("if it is a header")));
}

TEST(update_reader, takes_signs_with_times) {
  using enum column_role;
  EXPECT_EQ(batches_of("- 1 2 21\n+ 1 2 10\n+ 2 3 20\n", {.columns = {sign, source, target, time}},
                       {.step = 10}),
            "1: +1,2;2: +2,3 -1,2;");
}

TEST(update_reader, a_late_record_on_a_pipe_joins_the_current_batch) {
  test_pipe pipe;
  pipe.send("1 2 10\n2 3 25\n3 4 11\n");
  pipe.close();
  update_reader reader(pipe.path(), timed, {.step = 10});
  vertex_labels labels;
  EXPECT_EQ(next_batch(reader, labels), "1: +1,2;");
  EXPECT_EQ(next_batch(reader, labels), "2: +2,3 +3,4;");
  EXPECT_EQ(reader.late_records(), 1);
}

TEST(update_reader, refuses_what_it_cannot_cut) {
  const auto refusal = [](std::string_view text, const batching_options& batches) {
    return error_of([&] { batches_of(text, {}, batches); });
  };
  EXPECT_THAT(refusal("1 2 99\n", {.step = 1}), HasSubstr("columns = src,dst,time"));
  EXPECT_THAT(refusal("p edge 2 1\ne 1 2\n", {}), HasSubstr("`graph`"));
  EXPECT_THAT(refusal("1 2\n", {.size = 0}), HasSubstr("from 1 to"));
  EXPECT_THAT(refusal("1 2\n", {.step = 0}), HasSubstr("more than zero"));
  EXPECT_THAT(refusal("src dst time\n1 2 0\n1 2 1e300\n", {.step = 1}), HasSubstr("too short"));
}

}  // namespace
}  // namespace vespid::test
