// GraphML, GML, Pajek and SIF, in the dialects of the programs that write them; and what Vespid
// refuses to write because a format's own tools would.

#include <limits>

#include <vespid/config.hpp>
#include <vespid/datasets/detail/columns/cells.hpp>
#include <vespid/datasets/write_graph.hpp>

#include "corpus.hpp"
#include "reading.hpp"

namespace vespid::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;

read_options with_columns(const std::vector<std::string>& roles,
                          std::vector<std::string> keep = {}) {
  read_options options;
  options.set_columns(roles);
  options.keep = std::move(keep);
  return options;
}

std::string repeated(std::string_view text, int times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

std::string graphml(std::string_view body, std::string_view keys = "",
                    std::string_view direction = "undirected") {
  return fmt::format(
      "<?xml version='1.0'?>\n<graphml>{}<graph edgedefault='{}'>\n{}</graph></graphml>", keys,
      direction, body);
}

class graphml_file : public testing::Test {
  void SetUp() override {
    if (VESPID_WITH_GRAPHML) return;
    expect_errors({{graphml(""), "it is GraphML, and this build has no Expat"}});
    GTEST_SKIP() << "this build has no Expat";
  }
};

const std::string weight_key =
    "<key id='w' for='edge' attr.name='weight' attr.type='double'><default>7</default></key>";

TEST_F(graphml_file, is_read_in_each_dialect) {
  const std::string name_key = "<key id='k' for='node' attr.name='name'/>";
  const auto named = [](const char* first, const char* second, const char* name) {
    return fmt::format(
        "<node id='{0}'><data key='k'>x</data></node><node id='{1}'><data "
        "key='k'>{2}</data></node><edge source='{0}' target='{1}'/>",
        first, second, name);
  };
  expect_graphs({
      {graphml(
           "<node id='a &amp; &#233;'/><node id='z'/><edge source='a &amp; &#233;' target='b'/>"),
       "a & é-b |z"},
      {graphml("<edge source='10' target='9'><data key='w'>\n 2.5\n</data></edge><edge source='10' "
               "target='9'/>",
               weight_key, "directed"),
       "10>9:2.5 10>9:7"},
      {graphml(named("n0", "n1", "<![CDATA[<y>]]>"), name_key), "x-<y>"},
      {graphml(named("a", "b", "y"), name_key), "a-b"},
      {graphml(named("n0", "n1", "x"), name_key), "n0-n1", {}, "input", "keep the file's ids"},
      {graphml(named("62", "63", "y"), name_key + "<key id='SUID' for='node' attr.name='SUID'/>"),
       "x-y"},
      {graphml("<node id='n0'><data "
               "key='d'><y:ShapeNode><y:NodeLabel>Ann<y:LabelModel/></y:NodeLabel></y:ShapeNode></"
               "data></node><edge source='n0' target='n0'><data "
               "key='e'><y:Path>1</y:Path></data></edge>",
               "<key id='d' for='node' yfiles.type='nodegraphics'/><key id='e' for='edge' "
               "yfiles.type='edgegraphics'/>"),
       "Ann-Ann"},
      {graphml("<edge source='a' target='b' directed='true'/><edge source='b' target='c'/>"),
       "a>b b>c c>b",
       {},
       "input",
       "two arcs"},
      {graphml("<edge source='a' target='b' directed='true'/><edge source='b' target='c'/>"),
       "a-b b-c",
       {.directed = false}},
      {graphml("<node id='g'><graph><node id='a'/><edge source='a' target='b'/></graph></node>", "",
               "directed"),
       "a>b |g",
       {},
       "input",
       "nested graphs"},
      {"<?xml version='1.0' encoding='ISO-8859-1'?><g:graphml xmlns:g='x'><g:graph><g:node "
       "id='\xE9'/></g:graph></g:graphml>",
       " |é"},
  });
}

TEST_F(graphml_file, that_cannot_be_read_rightly_is_refused) {
  const std::string whole = graphml("<node id='a'/>");
  expect_errors({
      {graphml("<hyperedge/>"), "line 3: it has a hyperedge"},
      {graphml("</graph><graph>"), "more than one graph"},
      {graphml("<locator href='other.graphml'/>"), "another file"},
      {graphml("<edge source='a'/>"), "id is missing"},
      {graphml("<node id='a'></edge>"), "line 3: an error in its XML: mismatched tag"},
      {graphml("", "", "sideways"), "edgedefault"},
      {graphml("<edge source='a' target='b'><data key='w'>heavy</data></edge>", weight_key),
       "line 3: "},
      {whole.substr(0, whole.size() - 10), "is it cut off?"},
      {"<graphml/>", "no <graph>"},
      {graphml(repeated("<node id='a'><graph>", 100'000)), "nested more than 1000 deep"},
      {"<!DOCTYPE graphml [<!ENTITY a 'ha'><!ENTITY b '&a;&a;'>]><graphml>&b;</graphml>",
       "entities"},
      {"<!DOCTYPE graphml [<!ENTITY a SYSTEM 'other.xml'>]><graphml>&a;</graphml>", "entities"},
  });
}

TEST(gml_file, is_read_in_each_dialect) {
  const std::string two = "node [ id 1 ] node [ id 2 ] ";
  expect_graphs({
      {"Creator \"x [ y\"\n# note ]\ngraph\n[\n node [ id 7 label \"&#233;&auml;&quot;R&D\" ] node "
       "[ id 0 label \"two\nlines\" ]\n"
       "edge [ source 7 target 0 value 2 ] edge [ source 7 target 0 value +INF key 1 ] directed 1 "
       "]",
       "éä\"R&D>two\nlines:2 éä\"R&D>two\nlines:inf"},
      {"graph[edge[source 0 target 1 graphics[Line[point[x 1]]]]node[id 0 name\"a\"]node[id 1 "
       "name\"b\"]]",
       "a-b"},
      {"graph [ node [ id \"a\" ] node [ id \"b\" ] edge [ id 0 source \"a\" target \"b\" directed "
       "1 ] ]",
       "a>b"},
      {"graph [ node [ id 1 label \"x\" ] node [ id 2 label \"x\" ] ]",
       " |1 |2",
       {},
       "input",
       "file's ids"},
      {"graph [ " + two + "edge [ source 1 target 2 weight 3 value 4 ] ]",
       "1-2:3",
       {},
       "input",
       "unread: 'value'"},
      {"graph [ " + two + "edge [ source 1 target 2 value \"x\" ] ]",
       "1-2",
       {},
       "input",
       "unread: 'value'"},
      {"graph [ " + two + "edge [ source 1 target 2 weight 3 ] edge [ source 2 target 2 ] ]",
       "1-2:3 2-2:1",
       {},
       "input",
       "get 1"},
      {"graph [ " + repeated("x [ ", 100'000) + repeated("]", 100'001), ""},
      {"graph [ node [ id 1 label \"a\" x \"" + repeated("long\n", 120'000) + "\" ] ]", " |a"},
  });
  expect_errors({
      {"graph [\n" + two + "\nedge [ source 1", "line 3: the file ends inside a list"},
      {"graph [ node [ id 1 label \"a ] ]", "a quote is not closed"},
      {"graph [ " + two + "edge [ source 1 target 3 ] ]", "the id '3', which no node has"},
      {"graph [ " + two + two + "]", "two nodes have the id '1'"},
      {"graph [ node [ id 1 graph [ ] ] ]", "nested graph"},
      {"graph [ ] graph [ ]", "more than one graph"},
      {"graph [ edge\xC2\xA0[ source 1 target 2 ] ]", "expected a key"},
      {"graph [ node [ id ] ]", "has no value"},
  });
}

TEST(pajek_file, is_read_with_every_kind_of_section) {
  expect_graphs({
      {"% note\n*Network x\n*Vertices 3\n1 \"a &#34;b\" 0.1 0.2\n2 c ellipse\n*Arcs\n*Edges\n1 2 "
       "2.5 c Blue w 3\n1 2 4\n",
       "a \"b-c:2.5 a \"b-c:4 |3"},
      {"*vertices 1\n1 \"a \"b\" c\" 0.0 0.0 ellipse\n*arcs\n1 1\n", "a \"b\" c>a \"b\" c"},
      {"*Vertices 3\r\n*Arcs\r\n1 2\r\n*Edges\r\n2 3\r\n", "1>2 2>3 3>2", {}, "input", "two arcs"},
      {"*Vertices 3\n*Arcslist\n1 2 -3\n2\n", "1>2 1>3"},
      {"*Vertices 3\n*Edgeslist\n1 2 3\n", "1-2 1-3"},
      {"*Vertices 2\n*Matrix\n0 5\n6\n0\n", "1>2:5 2>1:6"},
      {"*Vertices 2\n*Edges\n1 2 NaN\n2 2 3\n", "1-2:1 2-2:3", {}, "input", "get 1"},
      {"*Vertices 3 1\n*Matrix\n0 2\n", "1-3:2 |2"},
      {"*Vertices 2 1\n1 \"x\"\n2 \"x\"\n*Edges\n1 2\n", "1-2", {}, "input", "file's ids"},
      {"*Vertices 2\n*Arcs :1 \"likes\"\n1 2\n2: 2 1\n",
       "1>2 2>1",
       {},
       "input",
       "unread: 'relation'"},
      {"*Network x\n*Vertices 2\n*Edges\n1 2\n*Partition p\n*Vertices 2\n5\n6\n", "1-2"},
  });
  expect_errors({
      {"*Vertices 2\n*Edges\n1 3\n", "line 3: vertex 3 is out of range"},
      {"*Vertices 2\n*Matrix\n0 1\n", "ends after 2 of its 4 entries"},
      {"*Vertices 1\n*Matrix\n0 1\n", "more than its 1 entries"},
      {"*Vertices 4000000000\n1 a\n", "`max_isolated"},
      {"*Network a\n*Vertices 1\n*Network b\n", "more than one network"},
      {"*Vertices 1\n*Events\n", "not a section"},
      {"*Vertices 1\n1 \"a\n", "not closed"},
  });
}

TEST(sif_file, is_known_by_its_name_or_its_interactions) {
  const std::string unread = "unread: 'interaction'";
  expect_graphs({
      {"a binds b #c\nlone\n", "a-b a-#c |lone", {}, "input.sif", unread},
      {"a b\tbinds to\tc d\nlone one\n", "a b-c d |lone one", {}, "input.sif", unread},
      {"a pp b\nb pd c\n", "a-b b-c", {}, "input", unread},
      {"a pp b\n", "a-b", with_columns({"src", "_", "dst"})},
  });
  expect_errors({{"a pp b\nc d\n", "line 2: a SIF row", {}, "input.sif"}});
}

const std::string payments =
    "graph [ node [ id 1 ] node [ id 2 ]\n"
    "edge [ source 1 target 2 amount 5 when \"2024-03-05\" code \"42\" fee 0.5 n 3 ]\n"
    "edge [ source 2 target 2 amount 6 when \"2024-03-06\" code \"7\" n 4 ] ]";

TEST(edge_attributes, take_roles_and_are_kept_with_their_types) {
  EXPECT_TRUE(read_text(payments).has_unread_columns);
  const graph_data data =
      read_text(payments, with_columns({"weight=amount", "time=when"}, {"code", "fee", "n"}));
  EXPECT_THAT(data.notices, IsEmpty());
  const scratch_folder folder;
  for (const char* name : {"g.gml", "g.graphml"}) {
    EXPECT_THAT(write_graph(folder / name, data), IsEmpty());
    if (name == std::string("g.graphml") && !VESPID_WITH_GRAPHML) continue;
    const graph_data back = read_graph(folder / name, with_columns({}, {"code", "fee", "n"}));
    EXPECT_EQ(describe(back), "1-2:5@1709596800 2-2:6@1709683200");
    EXPECT_EQ(back.times.spec.type, column_type::date);
    ASSERT_EQ(back.columns.size(), 3U);
    EXPECT_THAT(back.columns[0].spec.categories, testing::ElementsAre("42", "7"));
    EXPECT_EQ(detail::cell_text(back.columns[1], 0) + '/' + detail::cell_text(back.columns[1], 1),
              "0.5/");
    EXPECT_EQ(back.columns[2], edge_column::of("n", std::vector<std::int64_t>{3, 4}));
  }
  expect_errors({
      {payments, "no attribute 'sum', but 'amount', 'code'", with_columns({"weight=sum"})},
      {payments, "line 3: the time is missing", with_columns({"time=fee"})},
      {payments, "`columns = weight=NAME", with_columns({"src", "dst", "weight"})},
  });
}

graph_data path_through(const std::vector<std::string>& labels) {
  graph_data data{.edges = {.num_vertices = static_cast<vertex_id>(labels.size())}};
  for (const std::string& label : labels) {
    if (const vertex_id v = data.labels.add(label); v > 0)
      detail::add_edge(data.edges, v - 1, v, std::nullopt);
  }
  return data;
}

TEST(exchanging, keeps_ids_that_look_like_markup) {
  const graph_data data = path_through({"<a href=\"x\">", "]]>", "&amp;", "&#34;", " a\"\tb\" \r\n",
                                        "é€😀", "\\", "007", "*Arcs", "# ] ["});
  const scratch_folder folder;
  for (const std::string name : {"g.graphml", "g.gml", "g.net"}) {
    EXPECT_THAT(write_graph(folder / name, data), IsEmpty());
    if (name == "g.graphml" && !VESPID_WITH_GRAPHML) continue;
    EXPECT_EQ(describe(read_graph(folder / name)), describe(data)) << name;
  }
  EXPECT_THAT(error_of([&] { write_graph(folder / "g.sif", data); }),
              HasSubstr("SIF has no quotes"));
  for (const graph_data& plain : {path_through({"a b", "#c", "7"}), path_through({"a b c"})}) {
    write_graph(folder / "g.sif", plain);
    EXPECT_EQ(describe(read_graph(folder / "g.sif")), describe(plain));
  }
}

TEST(exchanging, spells_out_what_xml_cannot_hold) {
  const scratch_folder folder;
  const graph_data data =
      path_through({"\x01", "caf\xE9", "\xEF\xBF\xBF", "\xC0\x80", "\xED\xA0\x80"});
  EXPECT_THAT(write_graph(folder / "g.graphml", data), Contains(HasSubstr("spelt out")));
  for (const char* id :
       {R"("\x01")", R"("caf\xe9")", R"("\xef\xbf\xbf")", R"("\xc0\x80")", R"("\xed\xa0\x80")"}) {
    EXPECT_THAT(contents_of(folder / "g.graphml"), HasSubstr(id));
  }
  EXPECT_THAT(error_of([&] { write_graph(folder / "g.graphml", path_through({"\x01", "\\x01"})); }),
              HasSubstr("two ids"));
}

TEST(exchanging, writes_typed_attributes_of_the_vertices_that_remain) {
  const scratch_folder folder;
  graph_data data = path_through({"a", "b"});
  data.erased = {data.labels.add("gone")};
  data.edges.num_vertices = 3;
  write_options options{
      .vertex_attributes = {
          {edge_column::of("rank",
                           std::vector{1e20, std::numeric_limits<double>::infinity(), 0.0})},
          {edge_column::of("hop count", std::vector{4, 0, 0}), {false, true, false}}}};
  EXPECT_THAT(write_graph(folder / "g.graphml", data, options), IsEmpty());
  EXPECT_EQ(contents_of(folder / "g.graphml"), R"(<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
  <key id="label" for="node" attr.name="label" attr.type="string"/>
  <key id="n1" for="node" attr.name="rank" attr.type="double"/>
  <key id="n2" for="node" attr.name="hop count" attr.type="int"/>
  <graph edgedefault="undirected">
    <node id="a"><data key="label">a</data><data key="n1">1e+20</data><data key="n2">4</data></node>
    <node id="b"><data key="label">b</data><data key="n1">Infinity</data></node>
    <edge source="a" target="b"></edge>
  </graph>
</graphml>
)");
  write_graph(folder / "g.gml", data, options);
  EXPECT_THAT(contents_of(folder / "g.gml"), HasSubstr("label \"a\" rank 1.0e+20 hop_count 4 ]"));

  const auto refusal = [&](const char* name) {
    return error_of([&] { write_graph(folder / name, data, options); });
  };
  EXPECT_THAT(refusal("g.csv"), HasSubstr("only GraphML and GML"));
  options.vertex_attributes.push_back(options.vertex_attributes[0]);
  EXPECT_THAT(refusal("g.graphml"), HasSubstr("'rank' is taken"));
  options.vertex_attributes = {{edge_column::of("short", std::vector{1})}};
  EXPECT_THAT(refusal("g.graphml"), HasSubstr("not one value for each vertex"));
}

TEST(exchanging, gives_each_share_other_edges_and_all_the_vertices) {
  const scratch_folder folder;
  std::vector<std::string> labels(20'000);
  for (std::size_t v = 0; v < labels.size(); ++v) labels[v] = fmt::format("v{}", v);
  write_graph(folder / "g.net", path_through(labels));
  std::size_t edges = 0;
  for (std::uint32_t index = 0; index < 2; ++index) {
    const graph_data share = read_graph(folder / "g.net", {.share = {index, 2}});
    EXPECT_EQ(share.labels.size(), labels.size());
    EXPECT_GT(share.edges.sources.size(), 9'000U);
    edges += share.edges.sources.size();
  }
  EXPECT_EQ(edges, labels.size() - 1);
}

TEST(exchanging, reads_public_files_with_their_counts) {
  if (!std::filesystem::exists(corpus_folder() / "exports")) GTEST_SKIP() << "there is no corpus";
  const auto counts = [](const char* name, const read_options& options = {}) {
    const graph_data data = read_graph(corpus_folder() / "exports" / name, options);
    const edge_list& edges = data.edges;
    std::set<std::uint64_t> pairs;
    for (std::size_t i = 0; i < edges.sources.size(); ++i) {
      pairs.insert(detail::edge_key(edges.sources[i], edges.targets[i], edges.directed));
    }
    return fmt::format("{} {} {} {}", data.labels.size(), pairs.size(), edges.sources.size(),
                       edges.directed);
  };
  EXPECT_EQ(counts("celegansneural.gml"), "297 2345 2359 true");
  EXPECT_EQ(counts("links.net"), "4 7 7 true");
  if (VESPID_WITH_GRAPHML) {
    EXPECT_EQ(counts("karate_club.graphml"), "34 78 78 false");
  }
  if (!VESPID_WITH_ARCHIVES) return;
  EXPECT_EQ(counts("football.zip"), "115 613 613 false");
  if (!VESPID_WITH_GZIP) return;
  EXPECT_EQ(counts("20K_fanin200cycle200.tgz"), "19980 117036 120558 false");
}

TEST(own_tools, would_accept_whatever_is_written) {
  const scratch_folder folder;
  const auto refusal = [&](const std::string& rows, const char* name) {
    return error_of([&] { write_graph(folder / name, read_text("src dst weight\n" + rows)); });
  };
  for (const std::string weight : {"0.5", "0", "-1", "inf", "2147483648"}) {
    EXPECT_THAT(refusal("1 2 " + weight + '\n', "g.graph"), HasSubstr("whole weights from 1 to"));
  }
  for (const std::string weight : {"0.5", "inf", "1e16"}) {
    EXPECT_THAT(refusal("1 2 " + weight + '\n', "g.gr"),
                HasSubstr("DIMACS takes only whole weights"));
  }
  EXPECT_THAT(refusal("1 1 1\n", "g.graph"), HasSubstr("`drop_loops = true`"));
  EXPECT_THAT(refusal("", "g.graph"), HasSubstr("at least one edge"));
  EXPECT_THAT(refusal("1 1 1\n", "g.e"), HasSubstr("`drop_loops = true`"));
  EXPECT_THAT(refusal("1 2 inf\n", "g.e"), HasSubstr("infinite"));
  EXPECT_THAT(refusal("1 2 inf\n", "g.net"), HasSubstr("infinite"));
  EXPECT_EQ(folder.file_count(), 0);
  EXPECT_THAT(write_graph(folder / "g.e", path_through({"a", "b"})),
              Contains(HasSubstr("ids are lost")));
  EXPECT_EQ(contents_of(folder / "g.e"), "1 2\n");
}

TEST(repeated_rows, have_the_rule_of_their_format) {
  const auto rule = [](const char* text) { return read_text(text).edges.duplicates; };
  EXPECT_EQ(rule("p sp 2 1\na 1 2 3\n"), on_duplicate::least);
  EXPECT_EQ(rule("p max 2 1\na 1 2 3\n"), on_duplicate::sum);
  EXPECT_EQ(rule("p edge 2 1\ne 1 2 3\n"), on_duplicate::least);
  EXPECT_EQ(rule("%%MatrixMarket matrix coordinate real general\n2 2 1\n1 2 3\n"),
            on_duplicate::sum);
  EXPECT_EQ(rule("%%MatrixMarket matrix coordinate pattern general\n2 2 1\n1 2\n"), std::nullopt);

  const scratch_folder folder;
  const std::string parallel = "p sp 2 2\na 1 2 5\na 1 2 3\n";
  write_graph(folder / "g.gr", read_text(parallel));
  EXPECT_EQ(contents_of(folder / "g.gr"), parallel);
  write_graph(folder / "g.gr", read_text("p max 2 2\na 1 2 5\na 1 2 3\n"));
  EXPECT_EQ(contents_of(folder / "g.gr"), "p sp 2 1\na 1 2 8\n");
}

}  // namespace
}  // namespace vespid::test
