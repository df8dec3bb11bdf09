// Each text format, on small files whose graph is known: as specified, as people save them, and
// bad.

#include <thread>

#include <vespid/datasets/detail/text/values.hpp>

#include "reading.hpp"

namespace vespid::test {
namespace {

using testing::HasSubstr;

const read_options as_metis{.format = file_format::metis};
const read_options as_edges{.format = file_format::edges};
const read_options as_updates{.format = file_format::updates};
const read_options as_adjacency{.format = file_format::adjacency};
const read_options with_times{
    .columns = {column_role::source, column_role::target, column_role::time}};

TEST(metis, reads_every_fmt_and_ncon) {
  const std::string unread = "sizes and weights are left unread";
  expect_graphs({
      {"3 2\n2\n1 3\n2\n", "1-2 2-3"},
      {"3 2 0\n2\n1 3\n2", "1-2 2-3"},
      {"3 2 1\n2 5\n1 5 3 .5\n2 .5\n", "1-2:5 2-3:0.5"},
      {"3 2 001\n2 5\n1 5 3 6\n2 6\n", "1-2:5 2-3:6"},
      {"3 2 10\n9 2\n9 1 3\n9 2\n", "1-2 2-3", {}, "input", unread},
      {"3 2 11\n9 2 5\n9 1 5 3 6\n9 2 6\n", "1-2:5 2-3:6", {}, "input", unread},
      {"3 2 100\n9 2\n9 1 3\n9 2\n", "1-2 2-3", {}, "input", unread},
      {"3 2 101\n9 2 5\n9 1 5 3 6\n9 2 6\n", "1-2:5 2-3:6", {}, "input", unread},
      {"3 2 110 2\n7 8 9 2\n7 8 9 1 3\n7 8 9 2\n", "1-2 2-3", {}, "a.graph", unread},
      {"2 1 111 3\n6 7 8 9 2 5\n6 7 8 9 1 5\n", "1-2:5", {}, "input", unread},
  });
}

TEST(metis, blank_lines_are_vertices_and_comments_are_not) {
  expect_graphs({
      {"4 1\n\n3\n2\n\n", "2-3 |1 |4"},
      {"% a\n\n 4 1\n% b\n\n3 \r\n% c\n2\n\n\n\n", "2-3 |1 |4"},
      {"3 0\n\n\n\n", " |1 |2 |3"},
      {"3 1\n2\n1\n", "1-2 |3", {}, "input", "the last vertex has no line"},
      {"0 0\n", "", as_metis},
      {"2 2\n1 2\n1\n", "1-1 1-2"},
      {"3 2\n2\n3\n\n", "1>2 2>3", {.directed = true}},
      {"2 1 1\n2 5\n1 7\n", "1-2:5 2-1:7", {}, "input", "the least weight is kept"},
  });
}

TEST(metis, refuses_what_contradicts_the_header) {
  expect_errors({
      {"3 2\n2\n1 3\n", "line 3: the file ends after 2 of the 3 vertices"},
      {"2 1\n2\n1\n1\n", "line 4: more vertices than the 2", as_metis},
      {"3 5\n2\n1 3\n2\n", "line 1: the header declares 5 edges"},
      {"3 2\n2\n1 4\n2\n", "line 3: vertex 4 is out of range", {}, "a.graph"},
      {"3 2\n2\n0 3\n2\n", "line 3: vertex 0 is out of range", as_metis},
      {"3 2\n% a\n2\n% b\n1 3\n1\n", "line 5: vertex 2 lists 3, but vertex 3 (line 6)"},
      {"2 1 1\n2 nan\n1 nan\n", "line 2: the weight 'nan'"},
      {"2 1 1\n2\n1 3\n", "line 2: the line ends where a weight should be"},
      {"2 1 7\n2\n1\n", "fmt must be", as_metis},
      {"2 1 0 2\n2\n1\n", "ncon is 2", as_metis},
      {"4000000000 9000000000000\n2\n1\n", "ends after 2 of the 4000000000"},
      {"5000000000 1\n2\n1\n", "the limit is 4294967295", {}, "a.graph"},
  });
}

TEST(dimacs, reads_every_problem) {
  expect_graphs({
      {"p edge 4 2\ne 1 2\ne 2 3\n", "1-2 2-3 |4"},
      {"c one\ncomment\np col 2 1\nn 1 7\ne 2 1\n", "2-1"},
      {"p edge 3 2\ne 1 2 4\ne 2 3 0.5\n", "1-2:4 2-3:0.5"},
      {"p sp 2 2\na 1 2 5\nc between\na 2 1 -7\n", "1>2:5 2>1:-7"},
      {"p max  2   1\nn 1 s\nn 2 t\na  1  2  9\n", "1>2:9"},
      {"\xEF\xBB\xBFP SP 2 1\r\n\r\nA 1 2 5\r\n", "1>2:5"},
      {"p sp 2 1\na 1 2\n", "1-2", {.directed = false, .unweighted = true}},
      {"p edge 3 0\n", " |1 |2 |3"},
      {"p edge 0 0\n", ""},
      {"p sp 2 1\na 1 2 5", "1>2:5", {}, "input", "line 2: it has no line end"},
  });
}

TEST(dimacs, refuses_what_contradicts_the_header) {
  expect_errors({
      {"p sp 2 1\na 0 1 5\n", "line 2: vertex 0 is out of range"},
      {"p sp 2 1\na 1 3 5\n", "line 2: vertex 3 is out of range"},
      {"p sp 2 2\na 1 2 5\n", "line 2: the file ends after 1 of the 2 arcs"},
      {"p sp 2 1\na 1 2", "line 2: the line ends where a weight should be"},
      {"p edge 2 1\ne 1 2\ne 2 1\n", "line 1: the header declares 1 edges, but the file has 2"},
      {"p sp 2 1\na 1 2 NaN\n", "line 2: the weight 'NaN'"},
      {"p sp 2 1\na 1 2 1e999\n", "line 2: the weight '1e999'"},
      {"p sp 2 1\ne 1 2\n", "line 2: expected a line that starts with 'a'"},
      {"p sp 2 0\np sp 2 0\n", "line 2: a second problem line"},
      {"c lost\na 1 2 3\n", "line 2: expected a problem line"},
      {"Roads\np edge 2 1\ne 1 2\n", "line 1: expected a problem line"},
      {"c formula\np cnf 3 2\n", "the problem 'cnf'"},
      {"p edge 4000000000 1\ne 1 2\n", "`max_isolated = 4000000000`"},
      {"p edge 4000000000 18446744073709551615\ne 1 2\n", "ends after 1 of the"},
  });
}

std::string mtx(std::string_view rest) { return fmt::format("%%MatrixMarket matrix {}", rest); }

TEST(matrix_market, reads_every_field_and_symmetry) {
  expect_graphs({
      {mtx("coordinate pattern general\n3 3 2\n1 2\n3 2\n"), "1>2 3>2"},
      {mtx("coordinate pattern symmetric\n2 2 2\n1 1\n2 2\n"), " |1 |2", {.drop_loops = true}},
      {mtx("Coordinate Integer Symmetric\n% note\n\n3 3 1\n 2 1 0\n"), "2-1:0 |3"},
      {mtx("coordinate real skew-symmetric\n2 2 1\n2 1 -.5\n"), "2-1:-0.5"},
      {mtx("coordinate real skew-symmetric\n2 2 1\n2 1 inf\n"),
       "2>1:inf 1>2:-inf",
       {.directed = true}},
      {mtx("coordinate complex hermitian\n2 2 1\n2 1 3 4\n"), "2-1", {}, "input", "complex"},
      {mtx("coordinate pattern general\n2 3 2\n1 1\n2 3\n"), "L1>R1 L2>R3 |R2"},
      {mtx("coordinate real general\n2 2 1\n1 2 3"), "1>2:3", {}, "input", "no line end"},
      {mtx("array real general\n2 2\n0\n3\n4\n0\n"), "2>1:3 1>2:4"},
      {mtx("array real symmetric\n2 2\n1\n2\n3\n"), "1-1:1 2-1:2 2-2:3"},
      {mtx("array integer skew-symmetric\n3 3\n1\n0\n2\n"), "2-1:1 3-2:2"},
      {"% mine\n%MatrixMarket matrix coordinate pattern symmetric\n2 2 1\n2 1\n",
       "2-1",
       {},
       "a.csv"},
  });
}

TEST(matrix_market, refuses_what_contradicts_the_header) {
  expect_errors({
      {mtx("coordinate pattern general\n3 3 2\n1 2\n"), "ends after 1 of the 2 entries"},
      {mtx("coordinate pattern general\n2 3 1\n3 1\n"), "line 3: vertex 3 is out of range"},
      {mtx("coordinate pattern general\n2 2 1\n1 2 5\n"), "line 3: unexpected '5'"},
      {mtx("coordinate real general\n2 2 1\n1 2\n"), "line 3: the line ends where a value"},
      {mtx("coordinate pattern symmetric\n2 3 0\n"), "must be square"},
      {"%%MatrixMarket\xC2\xA0matrix\n2 2 1\n1 2 3\n", "found '%%MatrixMarket\\xc2\\xa0matrix'"},
      {mtx("coordinate quaternion general\n"), "found 'quaternion'"},
      {mtx("coordinate pattern general\n% cut"), "ends before the size line"},
      {mtx("array real general\n2 2\n1\n2\n3\n"), "ends after 3 of the 4 entries"},
      {mtx("array real general\n0 0\n1\n"), "declares 0 entries"},
      {mtx("coordinate pattern general\n4000000000 3999999999 0\n"), "pass the limit"},
  });
}

TEST(edge_list, keeps_the_files_own_ids) {
  expect_graphs({
      {"0 1\n", "0-1"},
      {"10 500\n500 70000\n", "10-500 500-70000"},
      {"-1 -9223372036854775808\n18446744073709551615 -1\n",
       "-1--9223372036854775808 18446744073709551615--1"},
      {"7 007\n7 8\n", "7-007 7-8", {}, "input", "'007' is not a plain whole number"},
      {"Zo\xC3\xAB a#b\na#b 50%\n", "Zo\xC3\xAB-a#b a#b-50%"},
      {"New York,Los Angeles\nLos Angeles,3.5\" disk\n",
       "New York-Los Angeles Los Angeles-3.5\" disk"},
      {"\"a,b\",\"c \"\"d\"\"\"\n\"e\r\nf\",\"a,b\"\n", "a,b-c \"d\" e\r\nf-a,b"},
      {"\"New York\" Boston\nBoston \"#1\"\n", "New York-Boston Boston-#1"},
      {"+4420 +4421\n", "+4420-+4421", {}, "input", "taken as names"},
      {"a b\nb 1\n", "a-b b-1"},
  });
}

TEST(edge_list, numbers_vertices_in_the_order_of_their_labels) {
  const auto labels_of = [](std::string_view text) {
    const vertex_labels labels = read_text(text).labels;
    std::string all;
    for (vertex_id v = 0; v < labels.size(); ++v) {
      EXPECT_EQ(labels.find(labels[v]), v);
      all += labels[v] + ' ';
    }
    EXPECT_FALSE(labels.find("11"));
    return all;
  };
  EXPECT_EQ(labels_of("100 9\n10 9\n"), "9 10 100 ");
  EXPECT_EQ(labels_of("5000000000 -2\n-10 9\n18446744073709551615 18446744073709551614\n"),
            "-10 -2 9 5000000000 18446744073709551614 18446744073709551615 ");
  EXPECT_EQ(labels_of("9 b\nb 10\nB b\n"), "10 9 B b ");
}

TEST(edge_list, reads_the_same_however_it_is_saved) {
  std::vector<file_case> cases;
  for (const char* text : {
           "source,target,weight\n1,2,0.5\n2,3,4\n",
           "\xEF\xBB\xBFsource,target,weight\r\n1,2,0.5\r\n2,3,4",
           "source,target,weight\r1,2,0.5\r2,3,4\r",
           "weight,source,target\r0.5,1,2\r4,2,3\n",
           "SRC;Dst;Weight\n1;2;0,5\n2;3;4\n",
           "sep=;\nfrom;to;weight\n1;2;0.5\n2;3;4\n",
           "from|to|weight\n1|2|.5\n2|3|4e0\n",
           "Source\tTarget\tWeight\t\n1\t2\t0.5\t\n\t\t\t\n2\t3\t+4\t\n",
           "  source   target \t weight\n  1   2  0.5\n\n2\t3 4 \n",
           "\"src\",\"dst\",\"weight\"\n\"1\",\"2\",\"0,5\"\n\"\",\"\",\"\"\n\"2\",\"3\",\"4\"\n",
           "source, target, weight\n1, 2, 0.5\n,,\n2 , 3 , 4\n",
           "weight,target_id,Source ID\n0.5,2,1\n4,3,2\n",
           "# made by \"numpy\n# source target weight\n1 2 0.5\n% and\n2 3 4\n",
           "source,target,weight\n1,2,0.5\n\xEF\xBB\xBFsource,target,weight\n2,3,4\n",
       }) {
    cases.push_back({text, "1-2:0.5 2-3:4"});
  }
  expect_graphs(cases);
}

TEST(edge_list, says_what_it_guessed) {
  expect_graphs({
      {"Calls, 2024\n\nsource,target\na,b\n",
       "a-b",
       {},
       "input",
       "line 1: 'Calls, 2024' is taken as a title"},
      {"My graph,,\nsource,target,weight\n1,2,3\n", "1-2:3", {}, "input", "taken as a title"},
      {"Roads of the county\n1 2\n2 3\n", "1-2 2-3", {}, "input", "taken as a title"},
      {"u,v\n1,2\n2,3\n", "1-2 2-3", {}, "input", "'u,v' is taken as a header"},
      {"who,whom\nann,bob\nbob,cy\n", "who-whom ann-bob bob-cy", {}, "input", "if it is a header"},
      {"1 2 5\n2 1 7\n", "1-2 2-1", {}, "input", "`columns"},
      {"src;dst;weight\n1;2;1,125\n2;3;0,5\n", "1-2:1.125 2-3:0.5"},
      {",source,target\n0,5,6\n", "5-6", {}, "input", "`columns"},
      {"a;b,c\n", "a-b,c", {}, "input", "`separator"},
      {"a;b,c\n", "a;b-c", {.separator = ','}},
      {"9 4\n1 2\n1 3\n1 4\n1 9\n", "9-4 1-2 1-3 1-4 1-9", {}, "input", "VERTICES EDGES"},
      {"# Nodes: 3 Edges: 2\n1 2\n", "1-2", {}, "input", "is it cut off?"},
  });
  EXPECT_TRUE(read_text("1 2 5\n").has_unread_columns);
  EXPECT_FALSE(read_text("1 2 5\n", with_times).has_unread_columns);
}

TEST(edge_list, follows_snap_and_konect_comments) {
  expect_graphs({
      {"# Directed graph (each pair once)\n# FromNodeId\tToNodeId\n1\t2\n", "1>2"},
      {"# Undirected graph\n1 2\n", "1-2"},
      {"# Directed graph\n1 2\n", "1-2", {.directed = false}},
      {"% asym posweighted\n% 1 2 2\n1 2  1.5\n", "1>2:1.5"},
      {"% sym unweighted\n1 2 1 99\n", "1-2@99"},
      {"% bip positive\n1 1 2 7\n1 2 1 8\n", "L1-R1:2@7 L1-R2:1@8"},
      {"% sym dynamic\n1 2 +1 5\n2 3 +1 6\n2 1 -1 7\n", "2-3@6 |1"},
  });
}

TEST(edge_list, reads_times) {
  expect_graphs({
      {"1 2 1082040961.5\n", "1-2@1082040961.5", with_times},
      {"1 2 1970-01-02 00:01\n", "1-2@86460", with_times},
      {"Timestamp,from,to\n2024-02-29T12:30:00Z,a,b\n", "a-b@1709209800"},
  });
}

// Plain rows of numbers have a parser of their own, which a leading blank keeps them from.
TEST(edge_list, plain_rows_read_like_any_others) {
  const std::vector<std::string> values{"0",
                                        "7",
                                        "007",
                                        "-3",
                                        "1.5",
                                        "1e3",
                                        "1.",
                                        "+2",
                                        "inf",
                                        "nan",
                                        "1e999",
                                        "268435456",
                                        "999999999999999999",
                                        "9007199254740993",
                                        "18446744073709551617",
                                        "2024-01-01",
                                        "1,5",
                                        ""};
  const scratch_folder folder;
  const auto outcome = [&](const std::string& text) {
    std::string graph;
    const std::string problem =
        error_of([&] { graph = describe(read_graph(folder.write("g", text))); });
    return graph + problem.substr(0, problem.find('\''));
  };
  for (const std::string& id : values) {
    for (const std::string& value : values) {
      for (const auto& [head, row] :
           {std::pair("src dst weight\n1 2 3\n", fmt::format("5 {} {}\n", id, value)),
            std::pair("time;src;dst\n", fmt::format("{};{};5\r\n", value, id)),
            std::pair("- 1 2\n", fmt::format("+ {}\t5 {}\n", id, value))}) {
        EXPECT_EQ(outcome(head + row), outcome(head + (' ' + row))) << row;
      }
    }
  }
}

// A blank in front sends a row the long way.
TEST(edge_list, plain_names_read_like_any_others) {
  std::vector<std::string> names{
      "a b",   "a ",       "#a",        "%",      "\"a\"",    "\"a,b\"",
      "\"\"",  "\"'=a\"",  "\"a\"\"\"", "\"a\"b", "a\"b",     "\"a\nb\"",
      "\"7\"", "7a",       "a\rb",      "a\tb",   "\xC3\xA9", "2024-01-01 12:30",
      "src",   "12345678", "123456789"};
  names.emplace_back(detail::longest_label + 1, 'a');
  const scratch_folder folder;
  const auto outcome = [&](const std::string& text, char separator) {
    std::string graph;
    const std::string problem = error_of(
        [&] { graph = describe(read_graph(folder.write("g", text), {.separator = separator})); });
    return graph + problem.substr(0, problem.find('\''));
  };
  for (const char separator : {',', ' ', '\t'}) {
    const std::string head = fmt::format("src{0}note{0}dst\n", separator);
    const std::string tail = fmt::format("first{0}second{0}third\n", separator);
    for (const std::string& name : names) {
      for (const std::string& row : {fmt::format("{1}{0}x{0}y\n", separator, name),
                                     fmt::format("x{0}{1}{0}y\n", separator, name),
                                     fmt::format("x{0}y{0}{1}\r\n", separator, name)}) {
        EXPECT_EQ(outcome(fmt::format("{}{}{}{}", head, row, head, tail), separator),
                  outcome(fmt::format("{} {}{}", head, row, tail), separator));
      }
    }
  }
}

TEST(edge_list, tells_apart_names_that_differ_in_any_one_letter) {
  std::set<std::string> names;
  for (std::size_t length = 1; length <= 33; ++length) {
    names.emplace(length, 'a');
    for (std::size_t at = 0; at < length; ++at)
      names.insert(std::string(length, 'a').replace(at, 1, "b"));
  }
  std::string text;
  for (const std::string& name : names) text += fmt::format("{0},{0}\n{0},a\n", name);
  const graph_data data = read_text(text);
  ASSERT_EQ(data.labels.size(), names.size());
  for (vertex_id v = 0; const std::string& name : names) {
    EXPECT_EQ(data.labels[v], name);
    EXPECT_EQ(data.edges.sources.at((2 * v) + 1), v);
    ++v;
  }
}

TEST(edge_list, takes_float_only_when_that_loses_nothing) {
  const auto is_float = [](std::string_view weight) {
    const graph_data data = read_text(fmt::format("src dst weight\n1 2 1\n2 3 {}\n", weight));
    return std::holds_alternative<std::vector<float>>(data.edges.weights);
  };
  EXPECT_TRUE(is_float("0.25") && is_float("16777216") && is_float("inf"));
  EXPECT_FALSE(is_float("0.1") || is_float("16777217") || is_float("1e300") || is_float("1e-300"));
}

TEST(edge_list, refuses_what_is_ambiguous_or_broken) {
  using namespace std::string_literals;
  expect_errors({
      {"", "it is empty"},
      {"10 500\n500 70000\n3", "line 3: expected 2 columns, but found 1"},
      {"0 1\n1 2 3 4\n", "`format = adjacency`"},
      {"0 1\n1 2 # no comment\n", "line 2: expected 2 columns"},
      {"src,dst,weight\na,b,1\nb,c,\n", "line 3: the weight is missing"},
      {"src,dst,weight\na,b,n/a\n", "line 2: the weight 'n/a'"},
      {"src,dst,weight\na,b,0,5\n", "line 2: expected 3 columns, but found 4"},
      {"src;dst;weight\na;b;1,234\n", "decimals or thousands"},
      {"src;dst;weight\n1;2;0,5\n2;3;1.500\n", "line 3: the '.' in '1.500' could mark"},
      {"dst,time\n1,2\n2,3\n", "the header leaves it unclear"},
      {"src,dst,time\na,b,01/02/2024\n", "line 2: the time '01/02/2024'"},
      {"src,dst\n\"a\nb\",c\n\"d,e\nf,g\n", "line 4: in '\"d,e"},
      {"src,dst\n\"Weird Al\" Y,b\n", "has text after it"},
      {"src,src,dst\n1,2,3\n", "unclear which column"},
      {"\xFF\xFE"
       "1\0 \0002\0"s,
       "UTF-16"},
      {"1 2\n2 3\n\0\0"s, "line 3: a zero byte"},
  });
}

TEST(limits, are_met_and_then_refused) {
  const std::string longest(detail::longest_label, 'x');
  EXPECT_EQ(read_text("a " + longest).labels[1], longest);
  std::string wide;
  for (std::size_t i = 0; i <= detail::most_columns; ++i) wide += "1,";
  std::string unclosed = "src,dst\n\"a,b\n";
  while (unclosed.size() < 2 * detail::longest_quoted_field) unclosed += "1234567,7654321\n";
  expect_errors({{"a x" + longest, "longer than the limit of 65536 bytes"},
                 {wide, "16384 columns at most"},
                 {unclosed, "line 2: in '\"a,b', a quote is not closed"}});
  EXPECT_THAT(error_of([] { read_graph("/dev/zero"); }), HasSubstr("a zero byte"));
}

TEST(adjacency, reads_a_row_a_vertex) {
  expect_graphs({
      {"1 2 3\n2\n4\n", "1-2 1-3 |4", as_adjacency},
      {"# Directed graph\na: b \"c d\"\nb: a", "a>b a>c d b>a", {}, "a.adj"},
      {"1,2,3\n2,3,\n4,,\n", "1-2 1-3 2-3 |4", as_adjacency},
  });
}

TEST(updates, give_the_graph_that_they_end_with) {
  expect_graphs({
      {"+ 1 2\n+ 2 3\n# gone\n- 2 1\n- 7 8\n", "2-3 |1 |7 |8"},
      {"+ 1 2\n+ 2 3\n- 2 1\n", "1>2 2>3", {.directed = true}},
      {"+ a b 5\n+ b c\n+ b a 7\n", "b-c:1 b-a:7"},
      {"+1 2\n+2 3\n-1 2\n", "2-3 |1"},
      {"+,1,2\r\n-,1,2\r\n+,-1,2,4\r\n", "-1-2:4 |1"},
      {"# 4 9\n1 0 1\n1 1 2\n0 0 1\n", "1-2 |0 |3", as_updates},
      {"# 4 9\n+ 0 1\n", "0-1"},
  });
  expect_errors({
      {"+ 1 2\n1 2 3\n", "`format = updates`"},
      {"+ 1 2\n* 1 2\n", "line 2: an update is"},
      {"+ 1 2\n+ 1", "line 2: a vertex id is missing"},
      {"+ 1 2 nan\n", "line 1: the weight 'nan'"},
      {"- 1 2 3\n", "has more"},
      {"# 4000000000 1\n1 0 1\n", "`max_isolated", as_updates},
  });
}

TEST(updates, may_have_been_through_a_spreadsheet) {
  expect_graphs({
      {"\"+\",1,2\n\"+\",2,3\n\"-\",1,2\n", "2-3 |1"},
      {"op,src,dst\n+,1,2\n+,2,3\n-,1,2\n", "2-3 |1"},
      {"op;from;to;weight\n+;1;2;5\n+;2;3;6\n-;1;2;5\n-;3;1;\n", "2-3:6 |1"},
      {"op u v\n+ 1 2\n+ 2 3\n- 1 2\n", "2-3 |1", {}, "input", "taken as a header"},
      {"Changes\nop,src,dst\n+,1,2\n-,1,2\n", " |1 |2", {}, "input", "taken as a title"},
      {"\"a\",\"b\"\n\"b\",\"c\"\n\"-\",\"a\"\n", "a-b b-c --a"},
      {"\"-\",\"a\"\n\"-\",\"b\"\n", "--a --b"},
      {"Changes\n+ from to\n+ a b\n", "from-to a-b", {}, "input", "taken as a title"},
  });
  expect_errors({
      {"op,src,dst,time\n+,1,2,10\n", "`columns = sign,src,dst,time`"},
      {"sign,src,dst\n+,1,2\n-,2,3\n", "`format = edges`"},
      {"+ 1 2 10\n- 1 2 20\n", "`columns = sign,src,dst,time`"},
      {"op,dst,src\n+,1,2\n", "line 1: an update is"},
  });
}

TEST(updates, erase_in_a_table_only_if_their_column_is_named) {
  using enum column_role;
  const std::string timed = "+ 1 2 10\n+ 2 3 20\n- 1 2 30\n";
  expect_graphs({
      {timed, "2-3@20 |1", {.columns = {sign, source, target, time}}},
      {"1,2,1\n2,3,1\n1,2,0\n", "2-3 |1", {.columns = {source, target, sign}}},
      {"1,2,5,+\n2,3,6,+\n1,2,,-\n", "2-3:6 |1", {.columns = {source, target, weight, sign}}},
      {timed,
       "1-2@10 2-3@20 1-2@30",
       {.columns = {skip, source, target, time}},
       "input",
       "column 1 sign"},
      {"op,src,dst\n+,1,2\n-,1,2\n",
       "1-2 1-2",
       {.format = file_format::edges},
       "input",
       "column 1 sign"},
      {"a,b,,+\nc,d,5,+\ne,f,6,+\n",
       "a-b:1 c-d:5 e-f:6",
       {.columns = {source, target, weight, sign}}},
      {"\"sign\",\"src\",\"dst\"\n\"+\",1,2\n\"-\",2,3\n", "1-2 2-3", {}, "input", "column 1 sign"},
      {"1,2,+\n2,3,-\n", "1-2 2-3", {.columns = {source, target, skip}}},
      {"src,dst,sign\n1,2,+\n2,3,-\n", "1-2 2-3", {}, "input", "column 3 sign"},
  });
  expect_errors({{"+ 1 2\n* 1 2\n", "line 2: a sign is", {.columns = {sign, source, target}}}});
}

TEST(graphalytics_files, takes_vertices_and_direction_from_the_files_beside) {
  const scratch_folder folder;
  const std::string edges = folder.write("g.e", "1 2 0.5\n\n2 5 3\n");
  EXPECT_EQ(describe(read_graph(edges)), "1-2 2-5");
  folder.write("g.v", "1\n2\n5\n9\n");
  EXPECT_EQ(describe(read_graph(edges)), "1-2:0.5 2-5:3 |9");
  folder.write("g.properties", "# c\ngraph.g.directed = true\ngraph.g.meta.edges = 2\n");
  EXPECT_EQ(describe(read_graph(edges)), "1>2:0.5 2>5:3 |9");

  const auto refusal = [&] { return error_of([&] { read_graph(edges); }); };
  folder.write("g.properties", "graph.g.meta.edges = 3\n");
  EXPECT_THAT(refusal(), HasSubstr("declares 3 edges, but there are 2"));
  folder.write("g.v", "1\n2\n");
  EXPECT_THAT(refusal(), HasSubstr("line 3: vertex '5' is not in"));
}

TEST(detection, goes_by_the_contents_and_lets_the_name_break_a_tie) {
  const std::string triangle = "3 3\n2 3\n1 3\n1 2\n";
  expect_graphs({
      {"9q a9\nts a9\n", "9q-a9 ts-a9", {}, "a.mtx"},
      {"p edge 2 1\ne 1 2\n", "1-2", {}, "a.graph"},
      {"3 2\n2\n1 3\n2\n", "1-2 2-3", {}, "a.txt"},
      {"5 6\n8 9\n", "5-6 8-9", {}, "a.graph", "`format = metis`"},
      {"c d\nc e\np q\n", "c-d c-e p-q"},
      {triangle, "1-2 1-3 2-3", {}, "a.graph"},
      {triangle, "1-2 1-3 2-3"},
      {triangle, "3-3 2-3 1-3 1-2", {}, "a.txt", "`format = metis`"},
      {triangle, "3-3 2-3 1-3 1-2", as_edges},
  });
}

TEST(reading, names_a_file_that_it_cannot_open) {
  const scratch_folder folder;
  EXPECT_THAT(error_of([&] { read_graph(folder / "absent"); }), HasSubstr("absent: No such file"));
  EXPECT_THAT(error_of([&] { read_graph(folder / "."); }), HasSubstr("Is a directory"));
}

detail::text_list numbers_as_texts(int first, int end) {
  detail::text_list texts;
  for (int number = first; number < end; ++number) texts.push_back(std::to_string(number));
  return texts;
}

TEST(labels, that_were_appended_are_found_from_several_threads) {
  vertex_labels labels(0, 10);
  for (int first = 10; first < 2000; first += 500) {
    detail::label_access::append(labels, numbers_as_texts(first, first + 500));
    const vertex_labels copy = labels;
    const auto find_all = [&] {
      for (vertex_id v = 0; v < labels.size(); ++v) {
        EXPECT_EQ(labels.find(std::to_string(v)), v);
        EXPECT_EQ(copy.find(std::to_string(v)), v);
      }
    };
    const std::jthread other(find_all);
    find_all();
  }
  detail::label_access::append(labels, numbers_as_texts(-3, 0));
  EXPECT_EQ(labels.add("-1"), 2012);
  EXPECT_EQ(labels.add("-4"), 2013);
  EXPECT_TRUE(labels.numeric());
  detail::label_access::append(labels, {.bytes = "x3000", .ends = {1, 5}});
  EXPECT_FALSE(labels.numeric());
}

TEST(labels, stay_texts_once_they_list_no_numbers) {
  for (vertex_labels labels : {vertex_labels(), vertex_labels(0, 2)}) {
    labels.set_numbers({});
    detail::label_access::append(labels, numbers_as_texts(2, 5));
    EXPECT_FALSE(labels.numeric());
  }
}

TEST(labels, grow_from_any_form) {
  for (vertex_labels labels :
       {vertex_labels(1, 2), read_text("1 9\n").labels, read_text("1 -9\n").labels}) {
    EXPECT_EQ(labels[labels.add("1")], "1");
    EXPECT_EQ(labels.add("0"), 2);
    EXPECT_EQ(labels.add("10"), 3);
    EXPECT_TRUE(labels.numeric() && labels.precedes(1, 3) && labels.precedes(2, 1));
    EXPECT_EQ(labels.add("01"), 4);
    EXPECT_FALSE(labels.numeric());
    EXPECT_EQ(labels.find("10"), 3);
    EXPECT_THROW(labels.add(""), invalid_input);
    EXPECT_THROW(std::ignore = labels[5], invalid_input);
  }
}

}  // namespace
}  // namespace vespid::test
