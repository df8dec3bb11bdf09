#include <vespid/datasets/detail/formats/checkpoint.hpp>
#include <vespid/datasets/detail/formats/formats.hpp>
#include <vespid/datasets/detail/io/checked_arrays.hpp>
#include <vespid/graph/errors.hpp>
#include <vespid/streams/tracked_replay.hpp>

#include "../datasets/reading.hpp"
#include "test_device.hpp"

namespace vespid::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

template <class T>
T tracked_fact(const std::optional<tracked_step>& step, std::string_view tracker,
               std::string_view key) {
  return std::get<T>(value_of(std::get<facts>(value_of(step.value().line, tracker)), key));
}

class tracking : public testing::Test {
 protected:
  tracked_replay open(const std::string& text, const std::vector<tracker_request>& requests,
                      const std::filesystem::path& checkpoint = {}) {
    return {folder.write("stream", text),
            requests,
            {.batches = {.size = 2},
             .building = {.device = test_device()},
             .checkpoint = checkpoint,
             .resume = !checkpoint.empty()}};
  }

  // Of a replay that has taken no records, with the note that the released Python package wrote.
  void write_version_1_checkpoint(const std::string& python_note) const {
    detail::graph_output out(folder / "old");
    detail::array_writer arrays(out, {"a checkpoint", "\x89VCHECK\n", 1});
    arrays.write_one(std::array<std::uint64_t, 10>{});
    arrays.write(std::vector<std::uint64_t>());
    for (const auto& [name, value] :
         {std::pair<std::string, std::string>("batch", "2"), {"python", python_note}}) {
      arrays.write_one(std::uint64_t{1});
      arrays.write(name);
      arrays.write(value);
    }
    detail::write_native(out, {});
    out.commit();
  }

  scratch_folder folder;
};

TEST_F(tracking, gives_facts_and_whole_results_after_each_batch) {
  tracked_replay run = open("+ a b 2\n+ b d 3\n+ x y 1\n- a b\n",
                            {{"components"}, {"sssp", {{{"source", "d"}, {"parents", "true"}}}}});
  const auto first = run.next();
  EXPECT_EQ(tracked_fact<double>(first, "sssp", "sum_distance"), 8);
  EXPECT_EQ(tracked_fact<std::string>(first, "sssp", "source"), "d");
  EXPECT_THAT(run.result("sssp").on_host<vertex_id>("parent"), ElementsAre(1, 2, 2));
  EXPECT_EQ(tracked_fact<std::uint64_t>(run.next(), "components", "components"), 3);
  EXPECT_FALSE(run.next());

  write_results(folder / "out.csv", run.results(), run.backend(), run.stream().labels());
  EXPECT_EQ(contents_of(folder / "out.csv"),
            "vertex,distance,parent,component\na,,,a\nb,3,d,b\nd,0,d,b\nx,,,x\ny,,,x\n");
}

TEST_F(tracking, refuses_what_it_does_not_know) {
  const auto refusal = [&](const std::vector<tracker_request>& requests) {
    return error_of([&] { open("+ a b\n", requests); });
  };
  EXPECT_THAT(refusal({{"katz"}}), HasSubstr("any of bfs, sssp"));
  EXPECT_THAT(refusal({{"bfs"}, {"bfs"}}), HasSubstr("twice"));
  EXPECT_THAT(refusal({{"cores", {{{"depth", "1"}}}}}), HasSubstr("cores has no option 'depth'"));
  EXPECT_THAT(refusal({{"pagerank", {{{"damping", "1"}}}}}), HasSubstr("a number below 1"));
}

TEST_F(tracking, starts_afresh_after_a_batch_that_a_tracker_refuses) {
  tracked_replay run =
      open("+ a b 1\n+ b c 1\n+ c d -1\n+ p q 1\n+ c d 4\n", {{"sssp"}, {"components"}});
  EXPECT_TRUE(run.next());
  EXPECT_THAT([&] { run.next(); }, testing::ThrowsMessage<bad_weight>(
                                       HasSubstr("after batch 2, the edge from 'c' to 'd'")));
  EXPECT_THAT(error_of([&] { std::ignore = run.result("sssp"); }), HasSubstr("was refused"));
  const auto last = run.next();
  EXPECT_EQ(tracked_fact<std::string>(last, "sssp", "source"), "b");
  EXPECT_EQ(tracked_fact<double>(last, "sssp", "max_distance"), 5);
  EXPECT_EQ(tracked_fact<std::uint64_t>(last, "components", "components"), 2);
}

TEST_F(tracking, keeps_the_source_of_a_version_1_checkpoint_of_python) {
  for (const auto& [note, label] : std::vector<std::pair<std::string, std::string>>{
           {"-12", "-12"},
           {R"("Zo\u00eb\\\ud83d\udc1d\udce9")", "Zo\xC3\xAB\\\xF0\x9F\x90\x9D\xE9"}}) {
    write_version_1_checkpoint(note);
    tracked_replay run = open("+ a b\n+ b " + label + '\n', {{"bfs"}}, folder / "old");
    EXPECT_EQ(tracked_fact<std::string>(run.next(), "bfs", "source"), label);
  }
}

}  // namespace
}  // namespace vespid::test
