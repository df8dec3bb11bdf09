// Feeds, interrupts and kills `vespid replay`.

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>
#include <nlohmann/json.hpp>
#include <random>
#include <thread>

#include <vespid/config.hpp>
#include <vespid/datasets/output_file.hpp>

#include "../../apps/support/time_histogram.hpp"
#include "corpus.hpp"
#include "message_log.hpp"
#include "running_program.hpp"
#include "test_device.hpp"

namespace vespid::test {
namespace {

using nlohmann::json;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

// Each batch's line without its times, by its number.
using batch_lines = std::map<int, json>;

batch_lines lines_of(const std::string& printed) {
  batch_lines lines;
  std::istringstream in(printed);
  for (std::string text; std::getline(in, text);) {
    json line = json::parse(text);
    line.erase("ms");
    lines[line.at("batch")] = line;
  }
  return lines;
}

class replay_program : public testing::Test {
 protected:
  void SetUp() override {
    if (on_emulated_warps()) GTEST_SKIP() << "The program has no emulated warps.";
  }

  static words command(const std::string& line) {
    return split("replay " + line, {"--device", test_device().name()});
  }
  [[nodiscard]] outcome run(const std::string& line) const {
    return run_program(command(line), folder, "");
  }
  [[nodiscard]] std::string file(std::string_view name) const { return contents_of(folder / name); }
  [[nodiscard]] std::string graph_in(const std::string& checkpoint) const {
    const outcome done = run_program({"convert", checkpoint, "-", "--to", "updates"}, folder, "");
    EXPECT_EQ(done.status, 0) << done.err;
    return done.out;
  }

  // Every run is also fed `piped`, from its beginning.
  void expect_kills_to_change_nothing(std::string line, const std::string& piped = "") const {
    line += " --track bfs,sssp,components,pagerank,triangles,cores,cluster --duplicates sum --json";
    std::mt19937 random(line.size());
    const auto attempt = [&](const std::string& more, bool killed) {
      test_pipe input;
      input.send(piped);
      if (!killed) input.close();
      running_program program(command(line + more), folder, input.read_end());
      if (killed) {
        program.wait_for_lines(static_cast<int>(random() % 12));
        std::this_thread::sleep_for(std::chrono::microseconds(random() % 3000));
        program.send(SIGKILL);
      }
      const outcome done = program.finish();
      EXPECT_TRUE(done.status == 0 || (killed && done.signal == SIGKILL)) << done.err;
      return done;
    };
    const outcome alone = attempt(" --checkpoint alone -o alone.csv --changes alone.jsonl", false);
    const batch_lines expected = lines_of(alone.out);
    ASSERT_GT(expected.size(), 100);

    // Saving all the time makes it likely that a kill falls into a save.
    batch_lines seen;
    outcome last;
    const int kills = test_device().kind() == device_kind::cuda ? 3 : 8;
    for (int round = 0; round <= kills; ++round) {
      const bool killed = round < kills && seen.size() + 12 < expected.size();
      last = attempt(fmt::format(" --checkpoint killed -o killed.csv --changes killed.jsonl "
                                 "--resume --checkpoint-every {}",
                                 killed ? 1e-6 : 5),
                     killed);
      for (const auto& [batch, printed] : lines_of(last.out)) {
        EXPECT_EQ(seen[batch] = printed, expected.at(batch));
      }
    }
    EXPECT_EQ(seen.size(), expected.size());
    EXPECT_THAT(last.err, ContainsRegex("resuming after batch [1-9]"));
    EXPECT_THAT(last.err, ContainsRegex(fmt::format("batches +{}\n", expected.size())));
    EXPECT_EQ(graph_in("killed"), graph_in("alone"));
    EXPECT_EQ(file("killed.csv"), file("alone.csv"));
    EXPECT_TRUE(file("killed.jsonl") == file("alone.jsonl"));
  }

  scratch_folder folder;
};

// What does not depend on the device. Starting a GPU takes far longer than these runs.
class replay_program_on_cpu : public replay_program {
 protected:
  void SetUp() override {
    if (test_device().kind() == device_kind::cuda) GTEST_SKIP() << "The CPU suite covers this.";
    replay_program::SetUp();
  }
};

TEST_F(replay_program, killed_at_random_ends_as_if_left_alone) {
  const std::string name = VESPID_WITH_GZIP ? "log.gz" : "log";
  output_file log(folder / name);
  log.write(message_log(1500, 1));
  log.commit();
  expect_kills_to_change_nothing(name + " --step 20 --window 300");
}

TEST_F(replay_program_on_cpu, killed_on_a_pipe_ends_as_if_left_alone) {
  expect_kills_to_change_nothing("- --step 20 --window 300 --directed", message_log(1500, 2));
}

TEST_F(replay_program_on_cpu, killed_on_a_starting_graph_ends_as_if_left_alone) {
  for (const char* line : {"generate kron g.graph --scale 7 --weighted",
                           "generate updates u --graph g.graph --count 1200"}) {
    ASSERT_EQ(run_program(split(line, {}), folder, "").status, 0);
  }
  expect_kills_to_change_nothing("u --graph g.graph --batch 10");
}

TEST_F(replay_program_on_cpu, resumes_with_the_positions_that_expired_names_left_free) {
  std::string rows = "from,to,time\n";
  const auto play_until = [&](int end, const std::string& name) {
    for (auto t = std::ranges::count(rows, '\n') - 1; t < end; ++t) {
      rows += fmt::format("a{},b{},{}\n", t / 2, t, t);
    }
    folder.write("new.csv", rows);
    const outcome done =
        run(fmt::format("new.csv --step 200 --window 200 --track components,bfs --source a1 "
                        "--checkpoint {0} --resume --changes {0}.jsonl",
                        name));
    EXPECT_EQ(done.status, 0) << done.err;
    return file(name + ".jsonl");
  };
  play_until(4000, "parts");
  EXPECT_TRUE(play_until(8000, "parts") == play_until(8000, "whole"));
}

TEST_F(replay_program_on_cpu, writes_what_changed_under_the_files_ids) {
  folder.write("mail", "+ ann b\"ob\n+ cy di\n+ di b\"ob\n");
  ASSERT_EQ(run("mail --batch 2 --track components,bfs --source cy --changes out").status, 0);
  EXPECT_THAT(file("out"), testing::EndsWith(
                               R"({"batch":2,"track":"bfs","vertex":"ann","old":null,"new":3}
{"batch":2,"track":"bfs","vertex":"b\"ob","old":null,"new":2}
{"batch":2,"track":"components","vertex":"cy","old":2,"new":0}
{"batch":2,"track":"components","vertex":"di","old":2,"new":0}
{"batch":2,"track":"components","event":"merge","id":2,"other":0,"size":2}
)"));
  ASSERT_EQ(run("mail --track cores --changes out --checkpoint saved").status, 0);
  folder.write("notes", std::string(9999, 'x'));
  folder.write("out", "");
  for (const auto& [line, cause] : std::map<std::string, std::string>{
           {"--changes out", "needs --track"},
           {"--track cores --changes mail", "would write over"},
           {"--track cores --changes out.gz", "a plain file"},
           {"--track components --strong --changes out", "cannot say what changed"},
           {"--track cores --changes out --checkpoint saved --resume", "now has fewer"},
           {"--track cores --changes notes --checkpoint saved --resume", "is not the file"},
           {"--track bfs --changes out --checkpoint saved --resume", "the same --track"}}) {
    EXPECT_THAT(run("mail " + line).err, HasSubstr(cause));
  }
}

TEST_F(replay_program_on_cpu, says_if_its_source_never_appeared) {
  folder.write("mail", "1 2\n2 3\n");
  EXPECT_THAT(run("mail --batch 1 --track bfs --source 7").err, HasSubstr("never appeared"));
  EXPECT_THAT(run("mail --batch 1 --track bfs --source 3").err, Not(HasSubstr("never appeared")));
}

TEST_F(replay_program_on_cpu, says_if_an_option_cannot_do_what_was_meant) {
  folder.write("ms", "src dst time\n1 2 1700000000000\n2 3 1700000900000\n");
  EXPECT_THAT(run("ms --step 1d").err, HasSubstr("--time-unit ms"));
  EXPECT_THAT(run("ms --window 1d").err, HasSubstr("--time-unit ms"));
  EXPECT_THAT(run("ms --strong --track bfs").err, HasSubstr("nothing without --track components"));
  EXPECT_EQ(run("ms --step 86400000 --source 1 --track sssp").err, "");
}

TEST_F(replay_program_on_cpu, names_the_batch_with_a_weight_that_it_cannot_track) {
  folder.write("u", "+ 1 2 1\n+ 3 4 -1\n");
  EXPECT_THAT(run("u --batch 1 --track sssp").err, HasSubstr("after batch 2, the edge from '3'"));
}

TEST_F(replay_program, tracks_spectral_clusters_of_a_graph_that_is_too_small_for_a_while) {
  folder.write("u", "+ 1 2\n+ 2 3\n+ 3 4\n- 2 3\n- 3 4\n- 1 2\n");
  const outcome done =
      run("u --batch 1 --track cluster --method spectral --clusters 3 --verify --json");
  EXPECT_EQ(done.status, 0) << done.err;
  std::vector<int> counts;
  for (const auto& [batch, line] : lines_of(done.out))
    counts.push_back(line.at("cluster").at("communities"));
  EXPECT_THAT(counts, testing::ElementsAre(2, 3, 3, 3, 2, 0));
}

// A replay that held a line back, or slept through a signal, would hang here.
TEST_F(replay_program_on_cpu, prints_and_saves_while_a_pipe_is_silent) {
  for (const int signal : {SIGINT, SIGTERM}) {
    const std::string options =
        fmt::format(" --batch 2 --track bfs --json -o d.csv --checkpoint saved{}", signal);
    const test_pipe input;
    running_program program(command("-" + options), folder, input.read_end());
    input.send("+ a b\n+ b x\n");
    EXPECT_EQ(lines_of(program.wait_for_lines(1)).at(1).at("edges"), 2);
    input.send("+ x d\n+ x e\n+ unfinished batch\n");
    EXPECT_EQ(lines_of(program.wait_for_lines(2)).at(2).at("edges"), 4);
    program.send(signal);
    const outcome stopped = program.finish();
    EXPECT_EQ(stopped.signal, signal);
    EXPECT_THAT(stopped.err, HasSubstr("stopped after batch 2; --resume"));
    EXPECT_THAT(stopped.err, ContainsRegex("updates +4\n"));
    EXPECT_FALSE(std::filesystem::exists(folder / "d.csv"));

    // By now x has the highest degree, but the source was chosen before.
    folder.write("whole", "+ a b\n+ b x\n+ x d\n+ x e\n- a b\n");
    const batch_lines rest = lines_of(run("whole --resume --verify" + options).out);
    ASSERT_EQ(rest.size(), 1);
    EXPECT_EQ(rest.at(3).at("bfs").at("source"), "b");
    EXPECT_EQ(file("d.csv"), "vertex,depth\na,\nb,0\nx,1\nd,2\ne,2\n");
    std::filesystem::remove(folder / "d.csv");
  }
}

// A replay that waited for a full batch would hang here.
TEST_F(replay_program_on_cpu, closes_batches_by_the_clock_and_resumes_from_its_position) {
  const std::string line = "- --max-wait 20ms --position offset --checkpoint c --resume --json";
  test_pipe input;
  running_program program(command(line), folder, input.read_end());
  input.send("src,dst,offset\na,b,7\n");
  EXPECT_EQ(lines_of(program.wait_for_lines(1)).at(1).at("edges"), 1);
  input.send("b,d,8\n");
  EXPECT_EQ(lines_of(program.wait_for_lines(2)).at(2).at("edges"), 2);
  program.send(SIGTERM);
  EXPECT_EQ(program.finish().signal, SIGTERM);

  EXPECT_EQ(json::parse(run_program({"info", "c", "--json"}, folder, "").out).at("position"), "8");
  const outcome rest = run_program(command(line), folder, "src,dst,offset\nb,d,8\nd,e,9\n");
  EXPECT_EQ(lines_of(rest.out).at(3).at("edges"), 3);
}

TEST_F(replay_program, keeps_the_ids_of_communities_when_it_resumes) {
  const std::string stream = "+ 1 2\n+ 3 4\n+ 5 6\n+ 1 3\n+ 1 4\n+ 2 3\n+ 2 4\n- 5 6\n+ 7 8\n";
  const std::string line = "u --batch 3 --track cluster --verify --checkpoint c --resume -o ";
  folder.write("u", stream);
  ASSERT_EQ(run(line + "before.csv").status, 0);
  folder.write("u", stream + "+ 7 9\n");
  ASSERT_EQ(run(line + "after.csv").status, 0);
  EXPECT_THAT(file("after.csv"), testing::StartsWith(file("before.csv")));
  EXPECT_NE(file("before.csv"), run_program({"cluster", "-", "-o", "-"}, folder, stream).out);
}

TEST_F(replay_program_on_cpu, sums_up_its_speed_and_late_records) {
  test_pipe input;
  input.send("src dst time\n1 2 10\n2 3 25\n3 4 11\n");
  input.close();
  const std::string printed =
      running_program(command("- --step 10"), folder, input.read_end()).finish().out;
  for (const char* part :
       {"batch +end_of_step +inserted", " 2 +30 +2 ", "late records +1\n",
        "updates per second +[1-9]", "batch ms +median [0-9.]+, p99 [0-9.]+\n"}) {
    EXPECT_THAT(printed, ContainsRegex(part));
  }
  EXPECT_THAT(run("-").out, Not(HasSubstr("median")));
}

TEST_F(replay_program_on_cpu, refuses_to_lose_a_file_or_to_resume_from_nowhere) {
  folder.write("u", "+ 1 2\n");
  ASSERT_EQ(run("u --checkpoint c").status, 0);
  for (const auto& [line, status, cause] : std::vector<std::tuple<std::string, int, std::string>>{
           {"u --resume", 2, "--resume needs --checkpoint"},
           {"u --checkpoint-every 1m", 2, "needs --checkpoint"},
           {"u --checkpoint -", 2, "the name of a file"},
           {"u --checkpoint new -o ./new --track bfs", 2, "over the checkpoint"},
           {"u --checkpoint u", 1, "u is not a checkpoint"},
           {"u --checkpoint c", 1, "--resume goes on from it"},
           {"u --checkpoint no/where", 1, "cannot write no/where"},
           {"u --step 1", 1, "--batch cuts it"}}) {
    const outcome done = run(line);
    EXPECT_EQ(done.status, status) << line;
    EXPECT_THAT(done.err, HasSubstr(cause));
  }
  EXPECT_EQ(file("u"), "+ 1 2\n");
  EXPECT_EQ(folder.file_count(), 2);
}

TEST_F(replay_program, tracks_a_real_network_as_serial_methods_do) {
  const std::string network = corpus_folder() / "Contacts_Hospital.csv.gz";
  if (!can_read(network)) GTEST_SKIP();
  words line = command(
      "--columns time,src,dst --step 4h --window 8h --json --verify "
      "--track bfs,sssp,components,pagerank,triangles,cores,cluster");
  line.push_back(network);
  const outcome done = run_program(line, folder, "");
  EXPECT_EQ(done.status, 0) << done.err;
  EXPECT_THAT(done.err, ContainsRegex("verified +yes"));
  EXPECT_EQ(lines_of(done.out).at(25).at("vertices"), 44);  // Of the 75, by pandas.
}

TEST(time_histogram, gives_percentiles_to_three_digits) {
  app::time_histogram times;
  for (int i = 1000; i > 0; --i) times.add(std::chrono::microseconds(1234 * i));
  EXPECT_EQ(times.percentile_ms(50), 617);
  EXPECT_EQ(times.percentile_ms(99), 1220);
}

}  // namespace
}  // namespace vespid::test
