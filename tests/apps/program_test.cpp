// Runs the vespid program that lies beside the test program, as a user would.

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "corpus_table.hpp"
#include "running_program.hpp"
#include "test_device.hpp"

namespace vespid::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

// Each test has a folder of its own, in which the program runs.
class program : public testing::Test {
 protected:
  void SetUp() override {
    if (on_emulated_warps()) GTEST_SKIP() << "The program has no emulated warps.";
  }

  [[nodiscard]] outcome run_exactly(words arguments, std::string_view input = "") const {
    return run_program(std::move(arguments), folder, input);
  }

  /// On the suite's device.
  [[nodiscard]] outcome run(const std::string& line, std::string_view input = "",
                            words more = {}) const {
    more.insert(more.end(), {"--device", test_device().name()});
    return run_exactly(split(line, more), input);
  }

  /// The objects that a verified run prints.
  [[nodiscard]] std::vector<json> results(const std::string& line, std::string_view input = "",
                                          const words& more = {}) const {
    const outcome done = run(line + " --json --verify", input, more);
    EXPECT_EQ(done.status, 0) << line << '\n' << done.err;
    std::vector<json> objects;
    std::istringstream lines(done.out);
    for (std::string next; std::getline(lines, next);) {
      const json& object = objects.emplace_back(json::parse(next));
      EXPECT_EQ(object.at("device"), test_device().name());
      EXPECT_TRUE(object.at("ms").is_object() && object.at("directed").is_boolean());
    }
    return objects;
  }

  /// `expected` is JSON: a list with some of the keys of each object that is printed.
  void expect(const std::string& line, std::string_view input, const std::string& expected,
              const words& more = {}) const {
    const std::vector<json> found = results(line, input, more);
    const json wanted = json::parse('[' + expected + ']');
    ASSERT_EQ(found.size(), wanted.size()) << line;
    for (std::size_t i = 0; i < found.size(); ++i) {
      json patched = found[i];
      patched.update(wanted[i], true);
      EXPECT_EQ(found[i].dump(), patched.dump()) << line;
    }
  }

  static void expect_failure(const outcome& done, int status, const std::string& cause) {
    EXPECT_EQ(done.status, status) << cause;
    EXPECT_EQ(done.out, "");
    EXPECT_THAT(done.err, HasSubstr(cause));
  }

  [[nodiscard]] std::string file(std::string_view name) const { return contents_of(folder / name); }

  scratch_folder folder;
};

// What does not depend on the device. Starting a GPU takes far longer than these runs.
class program_on_cpu : public program {
 protected:
  void SetUp() override {
    if (test_device().kind() == device_kind::cuda) GTEST_SKIP() << "The CPU suite covers this.";
    program::SetUp();
  }
};

TEST_F(program, counts_vertices_as_each_format_does) {
  expect("components - -o c.csv", "p edge 4 2\ne 1 2\ne 2 3\n",
         R"({"vertices": 4, "edges": 2, "components": 2, "largest_component": 3})");
  EXPECT_EQ(file("c.csv"), "vertex,component\n1,1\n2,1\n3,1\n4,4\n");
  expect("components -", "4 1\n\n3\n2\n\n", R"({"vertices": 4, "edges": 1, "components": 3})");
  expect("components - --drop-loops",
         "%%MatrixMarket matrix coordinate pattern symmetric\n2 2 2\n1 1\n2 2\n",
         R"({"vertices": 2, "edges": 0, "components": 2})");
  expect("bfs - --source 10", "10 500\n500 70000\n",
         R"({"vertices": 3, "source": 10, "max_depth": 2, "sum_depth": 3})");
}

TEST_F(program, keeps_directions_and_merges_repeats) {
  expect("bfs - --source 1", "%%MatrixMarket matrix coordinate pattern general\n3 3 2\n1 2\n3 2\n",
         R"({"directed": true, "edges": 2, "reached": 2})");
  expect("info -", "1 2\n2 3\n3 1\n2 1\n", R"({"edges": 3, "max_degree": 2, "format": "edges"})");
  const outcome merged = run("info - --columns src,dst,weight --verify", "1 2 5\n2 1 7\n");
  EXPECT_THAT(merged.out, HasSubstr("edges         1\n"));
  EXPECT_THAT(merged.err, HasSubstr("1 repeated edge was merged, taking the sum"));
}

TEST_F(program, searches_from_the_source_that_the_user_means) {
  expect("bfs - --source 5 -o d.csv", "5 6\n8 9\n", R"({"reached": 2})");
  EXPECT_EQ(file("d.csv"), "vertex,depth\n5,0\n6,1\n8,\n9,\n");
  expect_failure(run("bfs - --source 7 -o e.csv", "5 6\n8 9\n"), 1,
                 "the source '7' is not a vertex");
  EXPECT_EQ(folder.file_count(), 1);
  expect("bfs - --max-depth 1", "10 9\n9 100\n10 7\n", R"({"source": 9, "reached": 3})");
}

TEST_F(program, gives_graphs_without_edges_their_answers) {
  expect("cluster -", "p edge 3 0\n", R"({"communities": 3, "modularity": 0.0})");
  expect("components -", "p edge 3 0\n", R"({"components": 3, "largest_component": 1})");
  expect("bfs -", "p edge 0 0\n", R"({"vertices": 0, "source": null, "reached": 0})");
  expect("components -", "p edge 0 0\n", R"({"components": 0, "largest_component": 0})");
  expect("cluster -", "p edge 0 0\n", R"({"communities": 0, "modularity": 0.0})");
}

TEST_F(program, writes_features_and_cycles) {
  folder.write("pay.csv",
               "payer,payee,weight,time,note\n"
               "=ann,007,10,2024-03-05T10:00:00,\"a,b\"\n"
               "007,cy,2.5,2024-03-05T10:30:00,\n"
               "cy,=ann,1,2024-03-05T11:00:00,@x\n");
  expect("features pay.csv --windows 45m,1h --keep note -o f.csv --cycles c.csv", "",
         R"({"events": 3, "columns": 62, "cycles": 1})");
  EXPECT_EQ(file("c.csv"),
            "closed_by,event,source,target,time,weight,note\n"
            "2,0,\"'=ann\",007,2024-03-05T10:00:00,10,\"a,b\"\n"
            "2,1,007,cy,2024-03-05T10:30:00,2.5,\n"
            "2,2,cy,\"'=ann\",2024-03-05T11:00:00,1,\"'@x\"\n");
  EXPECT_THAT(file("f.csv"), HasSubstr(",note,source_out_count_45m,"));
  EXPECT_THAT(file("f.csv"), testing::EndsWith(",0,0,0,0,3,,1800,3600,\n"));
  expect("features - --windows 2.5 --undirected --no-relays --max-cycle 0",
         "src,dst,time\n1,2,0.5\n2,1,0.25\n2,3,2.75\n", R"({"columns": 31})");

  expect_failure(run("features pay.csv"), 2, "--windows is missing");
  expect_failure(run("features pay.csv --windows soon"), 2, "not 'soon'");
  expect_failure(run("features pay.csv --windows 1h --max-cycle 13"), 2, "--max-cycle");
  expect_failure(run("features pay.csv --windows 1h --cycles ./pay.csv"), 2,
                 "the file that is read");
  expect_failure(run("features pay.csv --windows 1h --cycles x -o x"), 2, "the same file");
  expect_failure(run("features - --windows 1h", "1 2\n"), 1, "events need times");
}

TEST_F(program, takes_no_days_for_seconds) {
  const std::string input = "src,dst,time\na,b,45356.5\nb,a,45357\n";
  for (const std::string line :
       {"features - --windows 1h", "motifs - --within 1h", "reach - --source a --max-wait 1h"}) {
    expect_failure(run(line, input), 1, "a spreadsheet's days");
    expect(line + " --time-unit d", input, R"({"events": 2})");
  }
  expect("features - --windows 11h --time-unit d", input, R"({"cycles": 0})");
  expect("features - --windows 12h --time-unit d", input, R"({"cycles": 1})");
}

TEST_F(program, counts_motifs) {
  const std::string input = "src,dst,weight,time\na,b,5,1\nb,c,5,2\nc,a,5,3\nc,a,1,3\nd,d,1,3\n";
  expect("motifs - --within 2", input, R"({"instances": 4, "motifs": {"ab_bc_ca": 2}})");
  expect("motifs - --within 2 --where weight=2.. -o m.csv", input, R"({"instances": 1})");
  EXPECT_THAT(file("m.csv"), HasSubstr("\nb,0,0,0,0,0,0,0,0,0,1,0,"));
  expect_failure(run("motifs -", input), 2, "--within is missing");
}

TEST_F(program, clusters) {
  const json found = results("cluster - -o c.csv", "1 2\n2 3\n1 3\n3 4\n4 5\n5 6\n4 6\n").at(0);
  EXPECT_NEAR(found.at("modularity").get<double>(), 5.0 / 14, 1e-9);
  EXPECT_EQ(file("c.csv"), "vertex,community\n1,0\n2,0\n3,0\n4,1\n5,1\n6,1\n");
  expect_failure(run("cluster -", "p sp 4 2\na 1 2 2\na 4 3 -2\n"), 1,
                 "the edge from '4' to '3' has the weight -2");
}

TEST_F(program, clusters_by_both_of_two_opposite_arcs) {
  folder.write(
      "arcs.csv",
      "source,target,weight\na,b,100\nb,a,1\nx,y,100\ny,x,1\nb,x,5\ny,a,5\ny,z,2\nz,y,0\n");
  for (const std::string method : {"leiden", "spectral --clusters 2"}) {
    const json found = results("cluster arcs.csv --directed -o c.csv --method " + method).at(0);
    EXPECT_NEAR(found.at("modularity").get<double>(), 0.453227, 1e-6);
    EXPECT_EQ(file("c.csv"), "vertex,community\na,0\nb,0\nx,1\ny,1\nz,1\n");
  }
}

TEST_F(program, katz_converges_by_default) {
  const json found = results("katz -", "source,target,weight\na,b,500\nb,c,1\nc,d,1\n").at(0);
  EXPECT_EQ(found.at("converged"), true);
  EXPECT_NEAR(found.at("top").at(0).at("value").get<double>(), 251.376437, 1e-6);
}

TEST_F(program, verifies_every_analysis) {
  ASSERT_EQ(run("generate kron g.gr --scale 7 --weighted").status, 0);
  folder.write(
      "d", "p sp 6 8\na 1 2 1\na 2 3 0\na 3 1 4\na 3 2 0\na 3 4 2\na 4 4 1\na 4 2 9\na 4 5 1\n");
  folder.write("empty", "p edge 0 0\n");
  for (const std::string line :
       {"sssp --parents", "components --strong", "pagerank", "katz", "betweenness --samples 20",
        "triangles", "cores", "truss", "propagate", "jaccard", "multiply --transposed"}) {
    EXPECT_EQ(results(line + " g.gr --undirected -o out.csv").size(), 1);
    if (test_device().kind() == device_kind::cuda) continue;  // Each start takes long.
    for (const char* name : {" d", " empty"}) EXPECT_EQ(results(line + name).size(), 1);
  }
  ASSERT_EQ(run("generate updates u --graph g.gr --count 300").status, 0);
  EXPECT_EQ(
      results("replay u --graph g.gr --batch 100 --track sssp,pagerank,triangles,cores").size(), 3);
}

TEST_F(program_on_cpu, finds_shortest_paths) {
  const std::string input = "a b 2\na x 0.5\nx b 1\nd e 1\n";
  expect("sssp - --columns src,dst,weight --source a --parents -o d.csv", input,
         R"({"source": "a", "reached": 3, "max_distance": 1.5, "sum_distance": 2.0})");
  EXPECT_EQ(file("d.csv"), "vertex,distance,parent\na,0,a\nb,1.5,x\nd,,\ne,,\nx,0.5,a\n");
  expect("sssp - --unweighted", input, R"({"max_distance": 1.0})");
  expect_failure(run("sssp -", input), 1, "--unweighted makes every edge 1");
  expect_failure(run("replay - --track sssp", input), 1, "--unweighted makes every edge 1");
  expect_failure(run("sssp -", "p sp 4 4\na 1 2 2\na 1 3 3\na 3 2 -2\na 2 4 1\n"), 1,
                 "the edge from '3' to '2' has the weight -2");
}

TEST_F(program_on_cpu, ranks_vertices) {
  folder.write("g", "1 2\n2 3\n3 1\n1 3\n");
  const json top = results("pagerank g --directed --top 2 -o r.csv").at(0).at("top");
  ASSERT_EQ(top.size(), 2);
  EXPECT_EQ(top[0].at("vertex"), 3);
  EXPECT_NEAR(top[1].at("value").get<double>(), 0.3878, 1e-4);
  expect("pagerank g --directed --start r.csv", "", R"({"iterations": 1, "converged": true})");
  EXPECT_THAT(run("pagerank g --directed --max-iterations 2").err, HasSubstr("did not converge"));
  expect("pagerank g --damping 0 --top 1 --personalization -", "\xEF\xBB\xBFNode;Odds\r\n2;0,5\r\n",
         R"({"top": [{"vertex": 2, "value": 1.0}]})");
  for (const auto& [rows, cause] : std::vector<std::pair<std::string, std::string>>{
           {"1 0\n", "the sum of the personalization is 0"},
           {"1,1\n9,1\n", "line 2: '9' is not a vertex"},
           {"1,1\n1,2\n", "listed twice"},
           {"1,much\n", "'much'"},
           {"1\n", "two columns"}}) {
    expect_failure(run("pagerank g --personalization -", rows), 1, cause);
  }
}

TEST_F(program_on_cpu, measures_cohesion) {
  folder.write("g", "1 2\n2 3\n3 1\n3 4\n3 3\n4 4\n2 1\n");
  expect("triangles g", "", R"({"triangles": 1, "transitivity": 0.6})");
  expect("cores g -o c.csv", "", R"({"max_core": 2})");
  EXPECT_EQ(file("c.csv"), "vertex,core\n1,2\n2,2\n3,2\n4,1\n");
  expect("truss g -o t.csv", "", R"({"max_truss": 3, "edges_in_max_truss": 3})");
  EXPECT_EQ(file("t.csv"), "source,target,truss\n1,2,3\n1,3,3\n2,3,3\n3,4,2\n");
  expect("jaccard g --drop-loops --pairs - -o j.csv", "4 1\n", R"({"pairs": 1})");
  EXPECT_EQ(file("j.csv"), "source,target,jaccard\n4,1,0.5\n");
  expect("modularity g --drop-loops --labels -", "1,red\n2,red\n3,dark blue\n4,dark blue\n",
         R"({"communities": 2, "modularity": 0.0})");
  expect_failure(run("modularity g --labels -", "1,red\n"), 1, "no community for the vertex '2'");
}

TEST_F(program, replays_erasures_and_duplicates) {
  folder.write("path", "1 2\n2 3\n");
  expect("replay - --graph path --batch 2 --track bfs,components -o last.csv",
         "- 1 2\n- 1 2\n- 1 2\n- 1 3\n+ 1 3\n+ 3 1\n+ 4 5\n- 4 5\n",
         R"({"batch": 1, "edges": 1, "erased": 1, "bfs": {"source": 2, "reached": 2}},
            {"batch": 2, "edges": 1, "erased": 0, "components": {"components": 2}},
            {"batch": 3, "edges": 2, "inserted": 1, "bfs": {"source": 2, "max_depth": 2}},
            {"batch": 4, "vertices": 5, "inserted": 0, "erased": 0, "components": {"components": 3}})");
  EXPECT_EQ(file("last.csv"), "vertex,depth,component\n1,2,1\n2,0,1\n3,1,1\n4,,4\n5,,5\n");
}

TEST_F(program, replays_by_time_through_a_window) {
  expect("replay - --step 1d --window 2d --track bfs --source c",
         "from,to,time\nc,d,2024-01-09\na,b,2024-01-01\nb,a,2024-01-02\n",
         R"({"batch": 1, "vertices": 2, "inserted": 1, "bfs": {"source": "c", "reached": 0}},
            {"batch": 4, "vertices": 0, "edges": 0, "erased": 1},
            {"batch": 9, "vertices": 2, "edges": 1, "bfs": {"reached": 2}})");
}

// Such a file is read through first for its columns' types, and for the order of its times.
TEST_F(program, replays_all_of_a_long_file_on_standard_input) {
  if (runs_very_slowly()) GTEST_SKIP() << "too slow";
  std::string text = "src,dst,time,fee\n";
  for (int row = 0; row < 200'000; ++row) text += "a" + std::to_string(row) + ",b,1,7\n";
  expect("replay - --keep fee --batch 200000", text, R"({"edges": 200000})");
  expect("replay - --step 1", text, R"({"edges": 200000})");
}

TEST_F(program, follows_payments_forward_and_back_in_time) {
  const std::string payments =
      "from,to,weight,time,coin\nann,bob,9,2024-03-02,eur\nbob,cy,8,2024-03-01,eur\n"
      "bob,\"=di\",7,2024-03-03,eur\n\"=di\",ed,6,2024-03-09,usd\n";
  expect("reach - --source ann --target ed -o reached.csv", payments,
         R"({"events": 4, "reached": 4, "max_hops": 3, "last_arrival": "2024-03-09T00:00:00"})");
  EXPECT_THAT(file("reached.csv"), testing::HasSubstr("\nbob,2024-03-02T00:00:00,1,ann\n"));
  ASSERT_EQ(run("convert - both.vespid", payments).status, 0);
  EXPECT_THAT(run("reach both.vespid --source cy").err, HasSubstr("each event goes both ways"));
  expect("reach both.vespid --source cy --directed", "", R"({"reached": 1})");
  expect("reach - --source ann --max-wait 2d", payments, R"({"reached": 3})");
  expect("reach - --source ann --keep coin --where coin=eur,weight=8..", payments,
         R"({"reached": 2})");
  expect("reach - --source ed --backward --max-hops 2", payments,
         R"({"reached": 3, "first_departure": "2024-03-03T00:00:00"})");
  expect("components - --from 2024-03-02 --to 2024-03-04", payments,
         R"({"vertices": 3, "components": 1})");
  expect("reach - --source ann --target ed --to 2024-03-05", payments, R"({"reached": 3})");
  expect_failure(run("reach - --source ann --where coin=eur", payments), 1, "--keep coin");
  const std::string days = "src,dst,time\na,b,20240101\nb,c,20240305\n";
  expect_failure(run("reach - --source a --where weight=5..", days), 1, "have no weights");
  expect_failure(run("reach - --source a --max-wait 2d", days), 1, "look like dates");
  expect_failure(run("components - --from 2024-02-01", days), 1, "look like dates");
  expect_failure(run("reach - --source ann --from 2024-03-03", payments), 1,
                 "has no event in the range");
}

TEST_F(program, replays_a_generated_stream_to_the_graph_that_it_predicts) {
  ASSERT_EQ(run("generate kron g.graph --scale 8 --weighted").status, 0);
  const json made = json::parse(run("generate updates u --graph g.graph --count 900 --json").out);
  const auto batches =
      results("replay u --graph g.graph --batch 300 --track bfs,components,cluster");
  ASSERT_EQ(batches.size(), 3);
  EXPECT_EQ(batches.back().at("edges"), made.at("edges"));
  expect_failure(run("info g.graph --max-memory 1K"), 1, "--max-memory");
}

TEST_F(program, gives_the_corpus_its_known_answers) {
  std::vector<corpus_row> rows = corpus_rows();
  if (rows.empty()) GTEST_SKIP();
  // The library's tests take the corpus to the GPU, without starting it anew for each file.
  if (test_device().kind() == device_kind::cuda) rows.resize(1);
  for (corpus_row& row : rows) {
    SCOPED_TRACE(row.file);
    row.options.insert(row.options.end(),
                       {row.file, "--undirected", "--unweighted", "--drop-loops"});
    expect("info", "", fmt::format(R"({{"vertices": {}, "edges": {}}})", row.vertices, row.edges),
           row.options);
    expect("components", "",
           fmt::format(R"({{"components": {}, "largest_component": {}}})", row.components,
                       row.largest_component),
           row.options);
    expect("triangles", "", fmt::format(R"({{"triangles": {}}})", row.triangles), row.options);
    expect("cores", "", fmt::format(R"({{"max_core": {}}})", row.max_core), row.options);
    const std::string source = json::accept(row.source) ? row.source : json(row.source).dump();
    expect("bfs", "",
           fmt::format(R"({{"source": {}, "reached": {}, "max_depth": {}, "sum_depth": {}}})",
                       source, row.reached, row.max_depth, row.sum_depth),
           row.options);
  }
  expect_failure(run("info", "", {corpus_folder() / "gapbs-4.graph"}), 1, "gapbs-4.graph: line 3");
}

TEST_F(program_on_cpu, gives_one_result_for_one_seed) {
  const auto labels = [&](int threads) {
    return run(fmt::format("cluster - --seed 5 -o - --threads {}", threads),
               "1 2\n2 3\n3 4\n4 5\n5 6\n6 1\n")
        .out;
  };
  const std::string first = labels(1);
  EXPECT_THAT(first, testing::StartsWith("vertex,community\n1,0\n"));
  for (int round = 1; round < 20; ++round) EXPECT_EQ(labels(1 + (round % 3)), first);
}

TEST_F(program_on_cpu, chooses_a_replays_source_once_and_by_label) {
  expect("replay - --batch 1 --track bfs", "- z y\n+ z y\n+ z a\n",
         R"({"bfs": {"source": null, "reached": 0}}, {"bfs": {"source": "y", "reached": 2}},
            {"bfs": {"source": "y", "reached": 3}})");
  const outcome stopped = run("replay - --batch 1", "+ 1 2\n+ 2\n");
  EXPECT_EQ(stopped.status, 1);
  EXPECT_THAT(stopped.out, HasSubstr("inserted"));
  EXPECT_THAT(stopped.err, HasSubstr("standard input: line 2"));
}

TEST_F(program_on_cpu, writes_awkward_labels_safely) {
  const std::string input = "from,to\n\"a,\"\"b\"\"\nc\",=1+1\n=1+1,-5\n";
  expect("bfs - -o d.csv", input, R"({"source": "a,\"b\"\nc"})", {"--source", "a,\"b\"\nc"});
  EXPECT_EQ(file("d.csv"), "vertex,depth\n-5,2\n\"'=1+1\",1\n\"a,\"\"b\"\"\nc\",0\n");
  expect("bfs - --source -5", input, R"({"source": "-5", "max_depth": 2})");
  expect("bfs -", "18446744073709551615 -1\n18446744073709551615 2\n",
         R"({"source": 18446744073709551615})");
}

TEST_F(program_on_cpu, converts) {
  const outcome lossy = run("convert - g.mtx", "ann bob\nbob cy\n");
  EXPECT_THAT(lossy.err, HasSubstr("own ids are lost"));
  EXPECT_EQ(run("convert g.mtx - --to dimacs").out, "p edge 3 2\ne 1 2\ne 2 3\n");
  EXPECT_EQ(run("convert g.mtx g.vespid").err, "");
  expect("info g.vespid", "", R"({"format": "vespid", "edges": 2})");
  expect_failure(run("convert g.vespid g.graph --directed"), 1, "--undirected");
  EXPECT_EQ(folder.file_count(), 2);
}

TEST_F(program_on_cpu, fails_with_status_1_and_the_cause) {
  folder.write("g", "1 2 3\n");
  expect_failure(run("bfs -", "p sp 2 1\na 0 1 5\n"), 1, "standard input: line 2: vertex 0");
  expect_failure(run("bfs absent"), 1, "cannot read absent");
  expect_failure(run("bfs g -o no/where.csv"), 1, "cannot write no/where.csv");
  expect_failure(run("bfs g -o /dev/full"), 1, "No space left");
  expect_failure(run("replay g --step 5"), 1, "--columns");
  expect_failure(run_exactly({"bfs", "g", "--device", "cuda:99"}), 1, "cannot use cuda:99");
}

TEST_F(program_on_cpu, refuses_bad_usage_with_status_2) {
  folder.write("g", "1 2\n");
  for (const auto& [line, cause] : std::vector<std::pair<std::string, std::string>>{
           {"", "a command is missing"},
           {"search g", "'search' is not a command"},
           {"bfs", "FILE is missing"},
           {"bfs g h", "one argument too many"},
           {"bfs g --sauce 1", "sauce"},
           {"bfs g --source", "source"},
           {"bfs g --source 1 --source 2", "more than once"},
           {"bfs g --device gpu", "auto, cpu, cuda"},
           {"bfs g --format xml", "the formats are"},
           {"bfs g --columns src,weight", "one src and one dst"},
           {"bfs g --directed --undirected", "cannot go together"},
           {"bfs g --threads 0", "from 1 to"},
           {"bfs g --max-memory lots", "512M"},
           {"bfs g -o ./g", "over the input"},
           {"bfs g -o - --json", "standard output"},
           {"cluster g --resolution -1", "not negative"},
           {"pagerank g --damping 1", "below 1"},
           {"pagerank g --iterations 2 --max-iterations 3", "cannot go together"},
           {"betweenness g --samples 0", "--samples takes"},
           {"modularity g", "--labels"},
           {"jaccard - --pairs -", "only one file"},
           {"multiply h --vector g -o g", "over the input"},
           {"replay g --batch 0", "--batch takes"},
           {"replay g --batch 1 --step 1", "cannot go together"},
           {"replay g --step 1M", "30m"},
           {"replay g --track bfs,nothing", "--track takes"},
           {"convert g out.xyz", "--to"},
           {"generate ring out", "KIND is"},
           {"generate road out --scale 5", "even"},
           {"generate updates out", "needs --graph"}}) {
    expect_failure(run_exactly(split(line, {})), 2, cause);
  }
  EXPECT_EQ(folder.file_count(), 1);
}

TEST_F(program_on_cpu, explains_every_command) {
  const outcome overview = run_exactly({"--help"});
  for (const std::string name :
       {"info", "bfs", "components", "cluster", "replay", "convert", "generate", "sssp", "pagerank",
        "katz", "betweenness", "triangles", "cores", "truss", "propagate", "modularity", "jaccard",
        "multiply", "assortativity"}) {
    EXPECT_THAT(overview.out, HasSubstr("\n  " + name + " "));
    const outcome help = run_exactly({name, "--help"});
    EXPECT_EQ(help.status, 0);
    EXPECT_THAT(help.out, HasSubstr("Examples:\n  vespid " + name));
    EXPECT_EQ(help.out, run_exactly({"help", name}).out);
  }
}

TEST_F(program, names_its_version_and_devices) {
  const std::string text = run_exactly({"--version"}).out;
  EXPECT_THAT(text, testing::StartsWith("vespid " VESPID_VERSION "\ncpu back end: "));
  EXPECT_THAT(text, HasSubstr(VESPID_WITH_CUDA ? "cuda back end: CUDA 1" : "not in this build"));
  if (device::automatic() != device::cpu()) {
    EXPECT_THAT(text, HasSubstr("\ncuda:0: "));
  } else if (VESPID_WITH_CUDA) {
    EXPECT_THAT(text, testing::ContainsRegex("no GPU: |unusable: "));
  }
}

TEST_F(program, mines_a_table) {
  const std::string table = "=x,y,kind\n0,0,a\n0,2,a\n10,0,b\n10,2,b\n";
  const auto mine = [&](const std::string& line) {
    const outcome done = run("mine " + line + " - --columns 1,y --verify --json", table);
    EXPECT_EQ(done.status, 0) << done.err;
    return json::parse(done.out);
  };
  EXPECT_EQ(mine("kmeans --clusters 2 --model m.csv").at("inertia"), 4);
  EXPECT_THAT(contents_of(folder / "m.csv"), HasSubstr("cluster,size,\"'=x\",y\n"));
  EXPECT_THAT(contents_of(folder / "m.csv"), HasSubstr(",2,10,1\n"));
  EXPECT_EQ(mine("em --clusters 2").at("converged"), true);
  EXPECT_EQ(mine("em --clusters 2 --iterations 1").at("converged"), false);
  EXPECT_NEAR(mine("pca --components 1 -o s.csv").at("explained"), 25.0 / 26, 1e-12);
  EXPECT_EQ(contents_of(folder / "s.csv"), "row,pc1\n1,-5\n2,-5\n3,5\n4,5\n");

  expect_failure(run("mine pca -", table), 1, "column 3 ('kind') has 'a'");
  expect_failure(run("mine kmeans - --clusters 3", "1\n2\n"), 1, "more clusters (3) than points");
  expect_failure(run("mine kmeans -", table), 2, "needs --clusters");
  expect_failure(run("mine pca s.csv --model s.csv"), 2, "would write over");
}

TEST_F(program, clusters_by_the_spectral_method) {
  const std::string triangles = "1 2\n2 3\n1 3\n3 4\n4 5\n5 6\n4 6\n";
  const std::string line = "cluster - --method spectral --clusters ";
  EXPECT_NEAR(results(line + "2", triangles).at(0).at("modularity"), 5.0 / 14, 1e-12);
  expect_failure(run(line + "7", triangles), 1, "more clusters (7) than vertices");
  expect_failure(run("cluster - --clusters 2", triangles), 2, "needs --method spectral");
}

}  // namespace
}  // namespace vespid::test
