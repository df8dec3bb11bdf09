// vespid-mpi must say and write what vespid does.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include <vespid/datasets/read_graph.hpp>
#include <vespid/datasets/write_graph.hpp>

#include "running_program.hpp"
#include "test_device.hpp"

namespace vespid::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

// Sums that are taken in another order differ in their last bits.
void expect_alike(const json& found, const json& expected) {
  const json one = found.flatten();
  const json other = expected.flatten();
  EXPECT_EQ(one.size(), other.size()) << found << '\n' << expected;
  for (const auto& [key, value] : other.items()) {
    if (!value.is_number_float()) {
      EXPECT_EQ(one.value(key, json()), value) << key;
    } else {
      EXPECT_NEAR(one.value(key, 0.0), value.get<double>(), 1e-5 * value.get<double>()) << key;
    }
  }
}

class mpi_program : public testing::Test {
 protected:
  void SetUp() override {
    if (on_emulated_warps()) GTEST_SKIP() << "The program has no emulated warps.";
    if (!std::filesystem::exists(beside_tests("vespid-mpi"))) GTEST_SKIP() << "It is not built.";
    folder.write("names.csv",
                 "source,target,weight,time\nAda,Bo,2.5,1\nBo,Cy,0,2\nCy,Ada,7,9\nBo,Ada,1,12\n"
                 "Di,Ed,3,13\nEd,Ed,1,14\nCy,Fay,0.1,30\nAda,Bo,2,31\n");
  }

  /// With no ranks, it is vespid that runs.
  [[nodiscard]] outcome run(int ranks, const std::string& line, std::string_view input = "") const {
    const words launcher{beside_tests("mpirun-here"), std::to_string(ranks),
                         beside_tests("vespid-mpi")};
    const std::string device = test_device().kind() == device_kind::cpu ? "cpu" : "cuda";
    return run_program(split(line, {"--device", device}), folder, input,
                       ranks > 0 ? launcher : words());
  }

  /// Compares the objects that the two print, and the files that they write as out.csv.
  void expect_same(int ranks, const std::string& line, std::string_view input = "") const {
    SCOPED_TRACE(line);
    const outcome alone = run(0, line + " --json", input);
    const std::string written = contents_of(folder / "out.csv");
    std::filesystem::remove(folder / "out.csv");
    const outcome shared = run(ranks, line + " --json", input);
    ASSERT_EQ(alone.status, 0) << alone.err;
    ASSERT_EQ(shared.status, 0) << shared.err;
    EXPECT_EQ(contents_of(folder / "out.csv"), written);
    std::filesystem::remove(folder / "out.csv");
    if (!line.starts_with("replay")) {
      EXPECT_EQ(shared.err, alone.err);
    }
    const std::vector<json> expected = objects_in(alone.out);
    std::vector<json> found = objects_in(shared.out);
    for (json& object : found) {
      EXPECT_EQ(object.at("ranks"), ranks);
      object.erase("ranks");
    }
    expect_alike(found, expected);
  }

  static std::vector<json> objects_in(const std::string& printed) {
    std::vector<json> objects;
    std::istringstream lines(printed);
    for (std::string next; std::getline(lines, next);) {
      json& object = objects.emplace_back(json::parse(next));
      object.erase("ms");
      object.erase("memory_bytes");
    }
    return objects;
  }

  void expect_failure(int ranks, const std::string& line, int status, const std::string& cause,
                      std::string_view input = "") const {
    const outcome done = run(ranks, line, input);
    EXPECT_EQ(done.status, status) << line;
    EXPECT_THAT(done.err, HasSubstr(cause));
    EXPECT_EQ(done.err.find(cause), done.err.rfind(cause)) << done.err;
  }

  scratch_folder folder;
};

TEST_F(mpi_program, gives_the_answers_of_one_device) {
  folder.write("jumps.csv", "Ada,3\nEd,1\n");
  expect_same(3, "info names.csv -o out.csv");
  expect_same(4, "bfs - --max-depth 1 -o out.csv", "5 6\n6 7\n");
  expect_same(2, "sssp names.csv --directed --source Bo --parents -o out.csv");
  expect_same(1, "components names.csv --verify -o out.csv");
  expect_same(3, "pagerank names.csv --directed --personalization jumps.csv --top 3");
}

TEST_F(mpi_program, replays_from_a_graph_with_erased_vertices) {
  const graph_data start = read_graph(folder / "names.csv", {.duplicates = on_duplicate::sum});
  graph g = build_graph(start, {.device = device::cpu()});
  g.erase_vertices(std::vector<vertex_id>{1, 3});
  write_graph(folder / "start.vespid", export_graph(g, start.labels));
  expect_same(3, "replay - --graph start.vespid --batch 2 --track bfs,sssp,components -o out.csv",
              "+ Ada Ed 2\n- Gus Hal\n+ Fay Bo 4\n- Ada Cy\n+ Cy Ivy 1\n");
  expect_same(2, "replay names.csv --step 5 --window 10 --track components --verify");
  expect_same(
      2, "replay - --graph start.vespid --step 2 --window 3 --track bfs,components --source x",
      "action,src,dst,time\nadd,x,y,0\ndelete,Ada,Cy,1\nadd,u,v,9\ndelete,x,w,12\nadd,x,y,14\n");
  expect_same(3, "components names.csv --from 5 --to 20 -o out.csv");
}

TEST_F(mpi_program, shares_its_checkpoints_with_vespid) {
  const std::string line = "replay - --batch 1 --track bfs --json --checkpoint saved --resume";
  ASSERT_EQ(run(2, line, "+ 1 2\n+ 2 3\n").status, 0);
  ASSERT_EQ(run(0, line, "+ 1 2\n+ 2 3\n+ 3 4\n").status, 0);
  const std::vector<json> last = objects_in(run(3, line, "+ 1 2\n+ 2 3\n+ 3 4\n+ 4 5\n").out);
  ASSERT_EQ(last.size(), 1);
  EXPECT_EQ(last[0].at("batch"), 4);
  EXPECT_EQ(last[0].at("bfs").at("sum_depth"), 10);
}

TEST_F(mpi_program, reports_a_fault_once_and_ends) {
  // Only the rank that keeps this edge can see that it is listed from one end.
  folder.write("lopsided.graph", "3 2\n2\n1 3\n\n");
  expect_failure(3, "bfs lopsided.graph", 1, "vertex 2 lists 3, but vertex 3 (line 4) does not");
  expect_failure(2, "info - --format dimacs", 1,
                 "standard input: line 3:", "p sp 2 2\na 1 2 1\na 1 9 1\n");
  expect_failure(2, "sssp - --columns src,dst,weight", 1, "from 'b' to 'c' has the weight -1",
                 "a b 1\nb c -1\n");
  expect_failure(2, "info names.csv --max-memory 1K", 1, "--max-memory sets the limit");
  expect_failure(2, "replay names.csv --track cores", 2, "any of bfs, sssp, components and");
}

}  // namespace
}  // namespace vespid::test
