// Tables as people have them, through the program. The ranks are NetworkX's.

#include <gmock/gmock.h>

#include <map>
#include <nlohmann/json.hpp>
#include <numeric>
#include <random>

#include "../datasets/reading.hpp"
#include "corpus.hpp"
#include "running_program.hpp"
#include "test_device.hpp"

namespace vespid::test {
namespace {

using json = nlohmann::json;
using testing::HasSubstr;

class tables_program : public testing::Test {
 protected:
  void SetUp() override {
    if (on_emulated_warps()) GTEST_SKIP();
  }

  outcome run(const std::string& line, std::string_view input = "") {
    return run_program(split(line, {"--device", test_device().name()}), folder, input);
  }
  // Its last line.
  json result(const std::string& line, std::string_view input = "") {
    const outcome done = run(line + " --json", input);
    EXPECT_EQ(done.status, 0) << line << '\n' << done.err;
    const std::size_t last = done.out.rfind('\n', done.out.size() - 2);
    return done.status == 0 ? json::parse(done.out.substr(last + 1)) : json::object();
  }

  scratch_folder folder;
};

TEST_F(tables_program, adds_up_payments_and_takes_the_least_of_lengths) {
  folder.write("pay", "source,target,weight\na,b,5\na,b,5\na,b,1\na,c,2\nb,a,1\nc,a,1\n");
  const json ranks = result("pagerank pay --directed --verify")["top"];
  EXPECT_EQ(ranks[1]["vertex"], "b");
  EXPECT_NEAR(ranks[1]["value"], 0.3999, 1e-4);
  EXPECT_NEAR(ranks[2]["value"], 0.1136, 1e-4);
  EXPECT_THAT(run("pagerank pay --directed").err,
              HasSubstr("2 repeated edges were merged, taking the sum"));
  EXPECT_EQ(result("sssp pay --directed --source a --verify")["sum_distance"], 3);
  EXPECT_EQ(result("sssp pay --directed --source a --duplicates sum")["sum_distance"], 13);
  EXPECT_EQ(
      result("replay pay --directed --source a --track sssp --verify")["sssp"]["sum_distance"], 3);
  EXPECT_THAT(run("replay pay --track sssp,pagerank").err, HasSubstr("--duplicates sum, least"));
  EXPECT_EQ(run("info pay --duplicates most").status, 2);
}

TEST_F(tables_program, follows_directions_for_strong_components_unless_the_file_has_none) {
  EXPECT_EQ(result("components - --strong", "from,to\na,b\nb,c\n")["components"], 3);
  EXPECT_EQ(result("replay - --strong --track components",
                   "from,to\na,b\nb,c\n")["components"]["components"],
            3);
  EXPECT_EQ(result("components - --strong", "# Undirected\na b\nb c\n")["components"], 1);
}

TEST_F(tables_program, prints_times_with_all_their_digits) {
  const std::string table = "src,dst,time\n1,2,1700000000000000001\n";
  EXPECT_EQ(result("info -", table)["first_time"].get<std::int64_t>(), 1700000000000000001);
  EXPECT_EQ(result("replay - --step 1ms --time-unit ns", table)["end_of_step"].get<std::int64_t>(),
            1700000000001000001);
}

TEST_F(tables_program, never_writes_over_its_input) {
  const std::string table = "src,dst,fee\n1,2,3\n";
  std::filesystem::create_symlink(folder.write("x.csv", table), folder / "link.csv");
  for (const char* line : {"convert x.csv x.csv", "convert x.csv ./link.csv"}) {
    EXPECT_EQ(run(line).status, 2);
    EXPECT_EQ(contents_of(folder / "x.csv"), table);
  }
}

TEST_F(tables_program, takes_a_vertex_that_starts_with_a_mark_in_any_file) {
  folder.write("tags", "source,target\n#ai,#ml\n#ml,bob\n");
  folder.write("vector", "#ai,5\n# a remark\n");
  EXPECT_EQ(result("multiply tags --vector vector")["sum"], 5);
}

TEST_F(tables_program, gives_one_graph_at_every_door) {
  std::mt19937 random(7);
  std::string table = "id,payer,payee,amount,timestamp\n";
  std::map<std::pair<std::string, std::string>, std::vector<double>> rows;
  for (int i = 0; i < 200; ++i) {
    const std::pair pair(fmt::format("#{}", random() % 7), fmt::format("#{}", random() % 7));
    const double amount = rows[pair].emplace_back(static_cast<double>(1 + (random() % 99)) / 4);
    table += fmt::format("{},{},{},{},{}\n", i, pair.first, pair.second, amount, i);
  }
  folder.write("pay.csv", table);
  const auto edges_of = [](const graph_data& data) {
    std::map<std::pair<std::string, std::string>, double> edges;
    for (std::size_t i = 0; i < data.edges.sources.size(); ++i) {
      edges[{data.labels[data.edges.sources[i]], data.labels[data.edges.targets[i]]}] +=
          detail::weight_at(data.edges, i).value_or(0);
    }
    return edges;
  };
  for (const char* rule : {"sum", "least", "replace", "keep"}) {
    SCOPED_TRACE(rule);
    std::map<std::pair<std::string, std::string>, double> expected;
    for (const auto& [pair, amounts] : rows) {
      const std::map<std::string_view, double> by_rule{
          {"sum", std::reduce(amounts.begin(), amounts.end())},
          {"least", std::ranges::min(amounts)},
          {"replace", amounts.back()},
          {"keep", amounts.front()}};
      expected[pair] = by_rule.at(rule);
    }
    const std::string options =
        fmt::format(" --directed --columns weight=amount --duplicates {}", rule);
    result("convert pay.csv converted.vespid" + options);
    result(fmt::format("replay pay.csv --batch 33 --verify --checkpoint {}{}", rule, options));
    read_options reading = with_columns("weight=amount");
    reading.directed = true;
    reading.duplicates = rule_named(rule);
    const graph_data data = read_graph(folder / "pay.csv", reading);
    EXPECT_EQ(edges_of(export_graph(build_graph(data, {.device = test_device()}), data.labels)),
              expected);
    EXPECT_EQ(edges_of(read_graph(folder / "converted.vespid")), expected);
    EXPECT_EQ(edges_of(read_graph(folder / rule)), expected);
  }
}

TEST_F(tables_program, reads_public_exports_with_their_known_counts) {
  const std::filesystem::path exports = corpus_folder() / "exports";
  if (!std::filesystem::exists(exports)) GTEST_SKIP();
  const auto counts = [&](const std::string& line) {
    const json found = result(fmt::format("info {}/{}", exports.string(), line));
    return std::pair<int, int>(found.value("vertices", 0), found.value("edges", 0));
  };
  EXPECT_EQ(counts("ethereum_tx.csv --keep value"), std::pair(200, 149));
  EXPECT_EQ(counts("celegansneural.edges"), std::pair(297, 2345));
  EXPECT_THAT(run(fmt::format("info {}/amlsim-tx.csv", exports.string())).err,
              HasSubstr("--columns src="));
  EXPECT_EQ(counts("amlsim-tx.csv --columns src=ACCOUNT_ID,dst=COUNTER_PARTY_ACCOUNT_NUM"),
            std::pair(27, 40));
}

}  // namespace
}  // namespace vespid::test
