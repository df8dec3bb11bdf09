// The commands for paths, centralities, forests, mixing, similarity, orders and parts.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <random>

#include "running_program.hpp"
#include "test_device.hpp"

namespace vespid::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

constexpr std::string_view payments =
    "from,to,weight,coin\n"
    "ann,bob,5,eur\n"
    "ann,bob,1,chf\n"
    "bob,cy,2,eur\n"
    "cy,ann,9,eur\n"
    "cy,di,4,chf\n"
    "eve,fay,1,eur\n";

class everyday_program : public testing::Test {
 protected:
  void SetUp() override {
    if (on_emulated_warps()) GTEST_SKIP() << "The program has no emulated warps.";
  }

  [[nodiscard]] outcome run(const std::string& line, std::string_view input = payments) const {
    return run_program(split(line, {"--device", test_device().name()}), folder_, input);
  }

  [[nodiscard]] json verified(const std::string& line, std::string_view input = payments) const {
    const outcome done = run(line + " --json --verify", input);
    EXPECT_EQ(done.status, 0) << line << '\n' << done.err;
    return done.status == 0 ? json::parse(done.out) : json::object();
  }

 private:
  scratch_folder folder_;
};

TEST_F(everyday_program, gives_known_answers) {
  const json path = verified("path - --source ann --target di");
  EXPECT_EQ(path["length"], 7);
  EXPECT_EQ(path["path"][1]["vertex"], "bob");
  EXPECT_EQ(verified("path - --source ann --target eve")["reached"], false);
  EXPECT_EQ(verified("sssp - --source di --direction in")["max_distance"], 7);
  EXPECT_EQ(verified("diameter - --directed")["diameter"], 11);
  EXPECT_EQ(verified("forest -")["weight"], 8);
  EXPECT_EQ(verified("betweenness - --edges --weighted")["top"][0]["value"], 4);
  EXPECT_EQ(verified("similar - --vertices di --measure overlap")["top"][0]["similar"], "ann");
  EXPECT_EQ(run("order - -o -", "a b\nd a\n").out,
            "vertex,order,generation\na,1,1\nb,2,2\nd,0,0\n");
  EXPECT_EQ(run("eccentricity - --vertices a -o -", "a b\n").out, "vertex,eccentricity\na,1\nb,\n");
  EXPECT_TRUE(verified("assortativity -", "a b\n")["assortativity"].is_null());
}

TEST_F(everyday_program, agrees_with_its_serial_methods) {
  std::mt19937 random(4);
  std::string rows = "src,dst,weight\n";
  for (int i = 0; i < 200; ++i) {
    for (const char end : {',', ','}) rows += std::to_string(random() % 60) + end;
    rows += std::to_string(1 + random() % 5) + '\n';
  }
  for (const std::string command :
       {"closeness - --directed", "eccentricity - --directed --direction both", "diameter -",
        "eigenvector - --directed", "hits -", "forest - --directed --maximum", "reciprocity -",
        "assortativity - --directed", "similar - --measure cosine", "jaccard - --measure overlap",
        "betweenness - --weighted --directed", "betweenness - --edges", "bfs - --direction in"}) {
    EXPECT_EQ(verified(command, rows)["verified"], true) << command;
  }
}

TEST_F(everyday_program, extracts_the_files_own_rows) {
  const auto rows = [&](const std::string& cuts) {
    outcome done = run("extract - - --keep coin " + cuts);
    std::ranges::replace(done.out, '\t', ' ');
    EXPECT_EQ(done.status, 0) << done.err;
    return done.out;
  };
  EXPECT_THAT(rows("--core 2"),
              testing::EndsWith("ann bob 5 eur\nann bob 1 chf\nbob cy 2 eur\ncy ann 9 eur\n"));
  EXPECT_THAT(rows("--where coin=chf --ego ann --reverse"),
              testing::EndsWith("coin\nbob ann 1 chf\n"));
  EXPECT_THAT(rows("--largest"), testing::Not(HasSubstr("eve")));
}

TEST_F(everyday_program, names_what_it_cannot_take) {
  EXPECT_THAT(run("order -").err, HasSubstr("from 'ann' to 'bob' lies on a cycle"));
  EXPECT_THAT(run("reciprocity - --undirected").err, HasSubstr("needs a directed graph"));
  EXPECT_THAT(run("path - --source ann --target zoe").err, HasSubstr("'zoe' is not a vertex"));
  EXPECT_THAT(run("extract - - --radius 2").err, HasSubstr("--radius needs --ego"));
  EXPECT_EQ(run("bfs - --direction up").status, 2);
}

}  // namespace
}  // namespace vespid::test
