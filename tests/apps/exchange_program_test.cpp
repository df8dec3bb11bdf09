// The program with archives, and with results written as a graph's attributes.

#include <gmock/gmock.h>

#include <vespid/config.hpp>

#include "../datasets/archives.hpp"
#include "running_program.hpp"

namespace vespid::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

// A triangle with a loop, and an edge apart.
constexpr std::string_view edges = "src,dst,weight\na,b,1\nb,c,2\nc,a,4\nc,c,1\n\"x,<y>\",=z,1\n";

// What the command writes to the file that -o names, or else its error.
std::string written_by(const std::string& command, const std::string& file) {
  const scratch_folder folder;
  const outcome ran = run_program(split(command, {"-", "-o", file}), folder, edges);
  return ran.status == 0 ? contents_of(folder / file) : ran.err;
}

TEST(exchange_program, writes_results_as_typed_attributes) {
  EXPECT_THAT(
      written_by("sssp --source a --parents", "out.graphml"),
      AllOf(
          HasSubstr(R"(attr.name="distance" attr.type="double")"),
          HasSubstr(R"(attr.name="parent" attr.type="string")"),
          HasSubstr(
              R"(<node id="c"><data key="label">c</data><data key="n1">3.0</data><data key="n2">b</data>)"),
          HasSubstr(R"(<data key="label">x,&lt;y&gt;</data></node>)"),
          HasSubstr(R"(<edge source="a" target="c"><data key="weight">4</data>)")));
  EXPECT_THAT(written_by("bfs --source a", "out.gml"),
              AllOf(HasSubstr("label \"b\" depth 1 ]"), HasSubstr("label \"=z\" ]")));
  EXPECT_THAT(written_by("components", "out.gml"), HasSubstr("label \"x,<y>\" component \"=z\" ]"));
  EXPECT_THAT(written_by("propagate", "out.gml"), HasSubstr("propagated_label"));
  EXPECT_THAT(written_by("truss --drop-loops", "out.gml"),
              AllOf(HasSubstr("weight 4.0 truss 3 ]"), HasSubstr("weight 1.0 truss 2 ]")));
  EXPECT_THAT(written_by("truss --directed", "out.gml"), HasSubstr("weight 4.0 truss 3.0 ]"));
  EXPECT_THAT(
      written_by("replay --track cores,triangles", "out.gml"),
      AllOf(HasSubstr("label \"a\" triangles 1 clustering 1.0 core 2 ]"), HasSubstr("weight 4.0")));
}

TEST(exchange_program, refuses_names_that_cannot_hold_the_result) {
  EXPECT_THAT(written_by("pagerank", "out.parquet"), HasSubstr("a Parquet file"));
  EXPECT_THAT(written_by("pagerank", "out.net"), HasSubstr(".graphml or .gml"));
  EXPECT_THAT(written_by("jaccard --pairs p", "out.graphml"), HasSubstr("CSV"));
}

TEST(exchange_program, replays_one_member_on_top_of_another) {
  if (!VESPID_WITH_ARCHIVES) GTEST_SKIP() << "this build has no libarchive";
  const scratch_folder folder;
  folder.write("all.tar", tar_of({{"start.csv", "1,2\n"}, {"later.txt", "+ 2 3\n"}}));
  EXPECT_THAT(run_program(split("replay all.tar", {}), folder, "").err,
              HasSubstr("--member start.csv"));
  const std::string both =
      "replay all.tar --member later.txt --graph all.tar --graph-member start.csv --json";
  EXPECT_THAT(run_program(split(both, {}), folder, "").out, HasSubstr("\"edges\":2"));
}

}  // namespace
}  // namespace vespid::test
