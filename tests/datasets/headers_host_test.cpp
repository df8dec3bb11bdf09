// Which rows of a table are data, and which columns are its ends.

#include <vespid/datasets/detail/tables/table_head.hpp>

#include "reading.hpp"

namespace vespid::test {
namespace {

const std::string guess = "is taken as a header";
const std::string unread = "left unread";

TEST(headers, decide_the_ends_in_any_case_and_however_joined) {
  std::vector<file_case> cases;
  for (const char* header :
       {"source,target", "SRC,DST", "sender,receiver", "Payer,Payee", "from_address,to_address",
        "FromNodeId,ToNodeId", "fromaccount,toaccount", "id_from,id_to", "Source Name,Target Name",
        ":START_ID(Person),:END_ID(Person)", "start-node,end-node", "~from,~to",
        "#source,target"}) {
    cases.push_back({fmt::format("{}\nann,bob\nbob,cy\n", header), "ann-bob bob-cy"});
  }
  expect_graphs(cases);
  expect_graphs({
      {"hash,nonce,from_address,to_address\n0xa1,0,0xaa,0xbb\n0xa2,1,0xaa,0xcc\n",
       "0xaa-0xbb 0xaa-0xcc",
       {},
       "input",
       "'hash', 'nonce'"},
      {"to,from_date,from\nb,2024-01-01,a\n", "a-b", {}, "input", unread},
      {"src,dst,v\n1,2,9\n", "1-2", {}, "input", unread},
      {"#,source,target\n1,a,b\n", "a-b", {}, "input", unread},
      {"# id source target\n7 1 2\n", "1-2", {}, "input", unread},
      {"# Links from users to\n1 2 3 4\n", "1-2", {}, "input", unread},
      {"sender,receiver\nann,bob\nbob,cy\n", "ann-bob bob-cy", with_columns("src,dst")},
      {"source,target\nsource,a\na,target\n", "source-a a-target"},
  });
}

TEST(headers, may_name_the_ends_as_a_pair) {
  expect_graphs({
      {"node1,node2\nann,bob\n", "ann-bob", {}, "input", guess},
      {"#node1,node2\nann,bob\n", "ann-bob", {}, "input", guess},
      {"score,Protein A,Protein B\n0.5,p53,mdm\n", "p53-mdm", {}, "input", guess},
      {"tail\trelation\thead\nann\tknows\tbob\n", "ann-bob", {}, "input", guess},
      {"id2,id1,source\n1,2,survey\n", "1-2", {}, "input", guess},
      {",a,b\n0,5,6\n1,6,7\n", "5-6 6-7", {}, "input", guess},
      {"u v\nann bob\n", "ann-bob", {}, "input", guess},
      {"Person.id|Person.id|creationDate\n1|2|3\n", "1-2", {}, "input", guess},
      {"user,friend\n1,2\n", "1-2", {}, "input", guess},
      {"from_user,to_user\nann,bob\n", "ann-bob", {}, "input", guess},
      {"src_ip,dst_ip\n10.0.0.1,10.0.0.2\n", "10.0.0.1-10.0.0.2", {}, "input", guess},
  });
}

TEST(headers, are_edges_if_their_words_are_numbers_or_ids) {
  expect_graphs({
      {"1,2\n3,4\n", "1-2 3-4"},
      {"a,b\n", "a-b"},
      {"a,b\nb,c\n", "a-b b-c"},
      {"a,b\nc,d\n", "a-b c-d"},
      {"u v\nv w\n", "u-v v-w"},
      {"n1 n2\nn3 n4\n", "n1-n2 n3-n4"},
      {"head,tail\ntail,fur\n", "head-tail tail-fur"},
      {"#ai,#ml\na,b\nx,y\n", "#ai-#ml a-b x-y"},
      {"a,b,500\nx,y,1\n", "a-b:500 x-y:1", with_columns("src,dst,weight")},
      {"node1,node2\nann,bob\n", "node1-node2 ann-bob", {.header = false}},
      {"source,target\nann,bob\n", "source-target ann-bob", {.header = false}},
      {"who,whom\nann,bob\n", "ann-bob", {.header = true}},
      {"0,1\n5,6\n", "5-6", {.header = true}},
  });
}

TEST(headers, are_not_rows_whose_ids_are_a_headers_words) {
  expect_graphs({
      {"# source\ttarget\nfrom\tto\nto\tx\n", "from-to to-x"},
      {"word1,word2,weight\nthe,cat,4\nfrom,to,3\n", "the-cat:4 from-to:3", {}, "input", guess},
      {"the,cat\nfrom,to\nto,the\n", "the-cat from-to to-the"},
      {"from to 3\nto x 2\n", "from-to to-x", {}, "input", unread},
      {"# source target note\nann bob x\nbob cy note\n", "ann-bob bob-cy", {.keep = {"note"}}},
      {"% a b c\nNew York\tcy\nann\tcy\n", "New York-cy ann-cy"},
      {"# Graph A B\n1 2 3\n", "1-2", {}, "input", unread},
      {"To Email,From Email\nann,bob\n", "bob-ann", {}, "input", guess},
      {"topic,who\n#ai,ann\n#ml,bob\n",
       "topic-who #ai-ann #ml-bob",
       {},
       "input",
       "give `header = true`"},
  });
  expect_errors({{"src;dst;weight\n1;2;1,234\n2;3;12.50\n3;4;0,5\n", "decimals or thousands"}});
}

TEST(headers, that_leave_a_doubt_are_refused_with_the_option_to_give) {
  const std::string option = "`columns = src=NAME,dst=NAME`";
  expect_errors({
      {"step,type,amount,nameOrig,nameDest\n1,PAY,9.5,C1,M1\n", "'amount', 'nameOrig', 'nameDest'"},
      {"step,type,amount,nameOrig,nameDest\n1,PAY,9.5,C1,M1\n", option},
      {"user_id,item_id,timestamp\n0,0,1\n1,0,2\n0,1,3\n", option},
      {"id,from_user,to_user\nx,ann,bob\n", option},
      {"#who,whom,amount\nann,bob,5\n", option},
      {"who,whom,paid\nann,bob,$5\n", option},
      {"uid,vid,rating\n1,2,3\n", option},
      {"start,end,label\n1,2,x\n", option},
      {",0,1\n0,5,6\n1,6,7\n", option},
      {"from_id,from_name,to_id,to_name\n1,a,2,b\n", option},
      {"node1,node2,score1,score2\na,b,1,2\n", option},
      {"src,dst,time,timestamp\n1,2,3,4\n", "`columns = time=NAME`"},
  });
}

TEST(headers, give_names_that_options_can_use) {
  const std::string table = "when;Value;a b;c\n7;0,5;x;y\n";
  const std::string ratings = "user_id,item_id,timestamp\n0,0,1\n1,0,2\n0,1,3\n";
  read_options two_kinds = with_columns("src=user_id,dst=item_id");
  two_kinds.bipartite = true;
  expect_graphs({
      {table, "x-y:0.5@7", with_columns("src=a b,dst=c,weight=value,time=when")},
      {"from,to,weight,fee\n1,2,3,4\n", "1-2:4", with_columns("weight=fee"), "input", "'weight'"},
      {"from,to,time\n1,2,noon\n", "1-2", with_columns("time=_"), "input", unread},
      {"7,1,2\n", "2-1", with_columns("src=3,dst=2"), "input", unread},
      {"id,from,to\n7,1,2\n", "7-1", with_columns("from,to"), "input", "'to' is no end"},
      {ratings, "L0-R0@1 L1-R0@2 L0-R1@3", two_kinds},
      {"+ 1 1\n", "L1-R1", {.bipartite = true}},
  });
  expect_errors({
      {table, "no column is called 'who'; they are 'when'", with_columns("src=who,dst=c")},
      {"id,id,x\n1,2,3\n", "several columns are called", with_columns("src=id,dst=x")},
      {table, "two roles", with_columns("src=c,dst=c")},
      {"p edge 2 1\ne 1 2\n", "leave out `bipartite = true`", {.bipartite = true}},
      {"p edge 2 1\ne 1 2\n", "no column is called 'fee'", {.keep = {"fee"}}},
  });
  for (const char* wrong : {"payer,payee", "src,dst=b", "src=a,src=b", "src,weight"}) {
    EXPECT_THROW(with_columns(wrong), invalid_input) << wrong;
  }
}

TEST(rows, that_start_with_a_mark_are_data_among_names) {
  const std::string comment = "taken for a comment; the first is line 3";
  expect_graphs({
      {"source,target\nann,#ai\n#ai,#ml\n#ml,#gpu\nbob,ann\n", "ann-#ai #ai-#ml #ml-#gpu bob-ann"},
      {"source target\n#ai #ml\n%x y\n", "#ai-#ml %x-y"},
      {"#ai\t#ml\n#ml\t#gpu\n", "#ai-#ml #ml-#gpu"},
      {"source,target,weight\n#ai,5,2\n#ml,\"a\nb\",3\n", "#ai-5:2 #ml-a\nb:3"},
      {"source,target\n1,#ai\n#ai,2\n", "1-#ai #ai-2", {}, "input", "taken as names"},
      {"tag,source,target\nx,1,2\n#ai,2,3\n", "1-2 2-3", {}, "input", unread},
      {"# Tags, and more\nsource,target\na,b\n# the end\n#\n", "a-b"},
      {"source,target\na,b\n# c,d\n", "a-b", {}, "input", comment},
      {"source,target\n1,2\n#3,4\n", "1-2", {}, "input", comment},
      {"a b\nb c\n#ai #ml\n", "a-b b-c", {}, "input", comment},
      {"source,target\n1,2\n#x,\"y,z\n2,3\n", "1-2 2-3", {}, "input", comment},
  });
}

TEST(rows, that_contradict_the_first_ones_get_the_file_refused) {
  std::string numbers;
  for (std::size_t i = 0; i <= detail::deciding_rows; ++i) numbers += fmt::format("{},7\n", i);
  expect_errors(
      {{"source,target\n" + numbers + "#ai,#ml\nann,bob\n", "would be an edge among names"},
       {"ann,bob\n" + numbers + "bob,5\n", "`header = true` or `header = false`"}});
}

TEST(rows, may_erase_long_after_the_first_ones) {
  std::string text = "source,target,op\n";
  for (std::size_t i = 0; i <= detail::deciding_rows; ++i) text += fmt::format("{},7,add\n", i);
  EXPECT_EQ(read_text(text + "0,7,delete\n").edges.sources.size(), detail::deciding_rows);
  expect_errors({{text + "0,7,view\n", "`columns = sign=_`"}});
}

TEST(rows, with_an_empty_end_are_left_out_and_counted) {
  expect_graphs({
      {"from,to\na,b\nc,\nb,d\n", "a-b b-d", {}, "input", "1 row has an empty end"},
      {"from,to,weight\n,a,1\na,\"\",\na,b,2\n", "a-b:2", {}, "input", "2 rows have"},
      {"1\t2\n3\t\n\t4\n5\t6\n", "1-2 5-6", {}, "input", "the first is line 2"},
  });
  expect_errors({{"from,to\na,b\nc\n", "line 3: expected 2 columns, but found 1"}});
}

TEST(rows, take_their_direction_from_a_statement_and_never_from_header_words) {
  const std::string gephi = "Source,Target,Type,Weight\n1,2,Directed,3\n2,1,";
  expect_graphs({
      {"# Directed, weighted\n1 2 3\n2 1 4\n", "1>2:3 2>1:4"},
      {"% weighted directed graph\n1 2 3\n", "1>2:3"},
      {"# directed: false\n1 2\n", "1-2", {.directed_unless_stated = true}},
      {"# Directed, unweighted\n1 2 3\n", "1>2", {}, "input", unread},
      {gephi + "directed,4\n", "1>2:3 2>1:4"},
      {gephi + "Undirected,4\n", "1-2:3 2-1:4", {.directed = false}},
      {"from,to\na,b\n", "a-b"},
      {"from,to\na,b\n", "a>b", {.directed_unless_stated = true}},
      {"% sym\n1 2\n", "1-2", {.directed_unless_stated = true}},
  });
  expect_errors({{gephi + "Undirected,4\n", "line 3: this edge's Type is 'Undirected'"}});
}

TEST(ids, lose_their_point_zero_only_if_all_are_whole) {
  expect_graphs({
      {"source,target\n1,2.0\n2,3.0\n3,1.0\n", "1-2 2-3 3-1"},
      {"-1.0 9007199254740991.0\n", "-1-9007199254740991"},
      {"1.0 1\n", "L1-R1", {.bipartite = true}},
      {"+ 1 2.0\n- 2 1.0\n", " |1 |2"},
      {"1.0 1.5\n", "1.0-1.5", {}, "input", "taken as names"},
      {"1.0 9007199254740992\n", "1.0-9007199254740992", {}, "input", "taken as names"},
  });
  EXPECT_TRUE(read_text("10.0 9\n").labels.numeric());
}

TEST(rows, may_end_in_the_dict_that_networkx_writes) {
  expect_graphs({
      {"1 2 {'weight': 5}\n2 3 {'weight': 1}\n", "1-2:5 2-3:1"},
      {"1 2 {}\n2 3 {}\n", "1-2 2-3"},
      {"a,b,{}\nb,c,{'weight': np.float64(0.5), 'time2': [1, 2]}\n",
       "a-b:1 b-c:0.5",
       {},
       "input",
       "'time2'"},
      {"a b {'note': \"it's, {so}\", 'cost': 2}\n", "a-b:2", with_columns("weight=cost"), "input",
       unread},
      {"a\tb\t{'time': '1970-01-02'}\n", "a-b@86400"},
  });
  expect_errors({{"1 2 {}\n2 3\n", "line 2: expected two ids and a dict"},
                 {"1 2 {'weight': 'heavy'}\n", "the weight 'heavy'"}});
}

TEST(rows, erase_if_a_column_has_nothing_but_words_for_that) {
  const std::string sign = "says whether a row inserts or erases";
  expect_graphs({
      {"action,src,dst\nadd,a,b\ndelete,a,b\n", " |a |b", {}, "input", sign},
      {"src,dst,op\na,b,INSERT\nb,c,Insert\nb,a,Remove\n", "b-c |a", {}, "input", sign},
      {"add a b\nadd b c\nremove a b\n", "b-c |a", {}, "input", sign},
      {"op,src,dst,amount\n+,a,b,5\n-,a,b,\n", " |a |b", with_columns("weight=amount")},
      {"action,src,dst\nadd,a,b\nadd,a,b\n", "a-b", {}, "input", sign},
      {"action,src,dst\nadd,a,b\ndelete,a,b\nview,a,b\n",
       "a-b a-b a-b",
       {},
       "input",
       "every row inserts"},
      {"action,src,dst\nadd,a,b\ndelete,a,b\n", "a-b a-b", with_columns("sign=_"), "input", unread},
  });
}

}  // namespace
}  // namespace vespid::test
