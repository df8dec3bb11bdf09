// Times and kept columns: each value comes back as it went in. The dates' numbers are Python's.

#include <vespid/datasets/detail/columns/cells.hpp>
#include <vespid/datasets/select_rows.hpp>
#include <vespid/datasets/write_graph.hpp>
#include <vespid/streams/update_reader.hpp>

#include "reading.hpp"

namespace vespid::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using whole_numbers = std::vector<std::int64_t>;

std::string table_of(std::string_view name, const std::vector<std::string>& cells) {
  std::string text = fmt::format("src;dst;{}\n", name);
  for (std::size_t i = 0; i < cells.size(); ++i) text += fmt::format("0;{};{}\n", i, cells[i]);
  return text;
}

column_values times_in(const std::vector<std::string>& cells, const read_options& options = {}) {
  return read_text(table_of("time", cells), options).times.values;
}

TEST(dates, read_in_every_spelling_that_cannot_be_mistaken) {
  for (const char* noon : {"2000-03-05T12:00",
                           "2000-03-05 12:00:00.000",
                           "2000-03-05t13:30+01:30",
                           "2000-03-05T07:00:00-0500",
                           "2000-03-05 14:00:00+02",
                           "2000-03-05 12:00 UTC",
                           "2000/03/05 12:00",
                           "2000.3.5 12:00",
                           "20000305T120000Z",
                           "20000305T1300+01",
                           "2000-03-05T12",
                           "2000-065T12:00",
                           "2000-W09-7T12:00",
                           "5 March 2000 12:00 PM",
                           "Mar 5, 2000, 12:00",
                           "05-MAR-2000 12:00",
                           "Sun, 05 Mar 2000 12:00:00 GMT",
                           "Sun Mar 05 12:00:00 +0000 2000",
                           "Sun Mar  5 12:00:00 2000",
                           "05/Mar/2000:04:00:00 -0800",
                           "2000-03-05 1:00 pm GMT+1"}) {
    EXPECT_EQ(times_in({noon}), column_values(whole_numbers{952257600'000'000'000})) << noon;
  }
  EXPECT_EQ(
      times_in({"1969-12-31T23:59:59,5", "1970-01-01T24:00", "1970-01-01T00:00:00.000000001"}),
      column_values(whole_numbers{-500'000'000, 86400'000'000'000, 1}));
  for (const char* bad : {"2023-02-29", "2024-13-01", "2024-01-01T25:00", "2024-01-01T24:59:59",
                          "2024-01-01x", "2024-01/01", "2023-366", "2023-W53-1", "1/2/24", "12:30",
                          "2024-01-01 13:00 pm", "2024-01-01 12:00 EST"}) {
    EXPECT_THAT(error_of([&] { times_in({bad}); }), HasSubstr("`time_format")) << bad;
  }
  expect_graphs({{"1 2 1970/01/02 0:01\n", "1-2@86460", with_columns("src,dst,time")}});
}

TEST(dates, with_the_year_last_need_one_that_shows_the_order_or_a_format) {
  const column_values february(whole_numbers{31 * 86400'000'000'000, 43 * 86400'000'000'000});
  EXPECT_EQ(times_in({"01.02.1970", "13.02.1970"}), february);
  EXPECT_EQ(times_in({"2/1/1970", "2/13/1970"}), february);
  EXPECT_EQ(times_in({"19700201", "19700213"}, {.time_format = "%Y%m%d"}), february);
  EXPECT_EQ(times_in({"1/1/70 01:00:00.25 +0100"}, {.time_format = "%d/%m/%y %H:%M:%S.%f %z"}),
            column_values(whole_numbers{250'000'000}));
  expect_errors({
      {table_of("time", {"01/02/2024"}), "`time_format = %d/%m/%Y`"},
      {table_of("time", {"13/01/2024", "01/13/2024"}), "line 3"},
      {table_of("time", {"20240230"}), "does not fit `time_format", {.time_format = "%Y%m%d"}},
      {table_of("time", {"2024-01-01", "1700000000000"}), "`time_unit"},
      {table_of("time", {"1", ""}), "the time is missing"},
  });
}

TEST(times, take_the_first_type_that_holds_them_all) {
  EXPECT_EQ(times_in({"1700000000000000001", "-9223372036854775807"}),
            column_values(whole_numbers{1700000000000000001, -9223372036854775807}));
  EXPECT_EQ(times_in({"1", "18446744073709551615"}),
            column_values(std::vector<std::uint64_t>{1, 18446744073709551615U}));
  EXPECT_EQ(times_in({"-1", "0.1"}), column_values(std::vector{-1, 0.1}));
  const graph_data far = read_text(table_of("time", {"1970-01-02", "9999-12-31"}));
  EXPECT_EQ(far.times.spec.unit, time_unit::us);
  EXPECT_EQ(describe(far), "0-0@86400 0-1@253402214400");
  EXPECT_THAT(read_text(table_of("time", {"1700000000000000001", "0.5"})).notices,
              ElementsAre(HasSubstr("rounded")));

  EXPECT_THAT(read_text(table_of("time", {"1700000000.123456789", "1"})).notices,
              ElementsAre(HasSubstr("rounded")));

  std::vector<std::string> many(60'000, "1700000000");
  many[40'000] = "0.5";
  const auto reals = std::get<std::vector<double>>(times_in(many));
  EXPECT_EQ(std::ranges::count(reals, 1700000000), 59'999);
  EXPECT_EQ(reals.at(40'000), 0.5);
}

TEST(times, order_insertions_and_erasures_to_the_nanosecond) {
  expect_graphs({
      {"- 1 2 1700000000000000100\n+ 1 2 1700000000000000001\n", " |1 |2",
       with_columns("sign,src,dst,time")},
      {"% sym dynamic\n1 2 -1 7\n1 2 +1 5\n2 3 -1 1\n2 3 +1 2\n", "2-3@2 |1"},
  });
}

// How many batches a day's step makes of the times, or why it cannot.
std::string days_in(const std::vector<std::string>& cells, const read_options& options = {}) {
  const scratch_folder folder;
  int count = 0;
  const std::string problem = error_of([&] {
    update_reader reader(folder.write("g", table_of("time", cells)), options,
                         {.step = std::chrono::days(1)});
    vertex_labels labels;
    for (update_batch batch; reader.read(batch, labels);) ++count;
  });
  return count > 0 ? std::to_string(count) : problem;
}

TEST(times, are_taken_for_seconds_only_if_they_look_like_nothing_else) {
  EXPECT_EQ(days_in({"1700000000", "1700000001", "1700086400"}), "2");
  EXPECT_THAT(days_in({"1700000000000", "1700086400000"}), HasSubstr("time_unit = ms"));
  EXPECT_EQ(
      days_in({"1700000000000", "1700086399999", "1700086400000"}, {.time_unit = time_unit::ms}),
      "2");
  EXPECT_THAT(days_in({"20240130", "20240201", "20240320"}), HasSubstr("time_format = %Y%m%d"));
  EXPECT_EQ(days_in({"20240130", "20240201", "20240320"}, {.time_format = "%Y%m%d"}), "3");
  EXPECT_THAT(days_in({"1998", "2004"}), HasSubstr("years"));
  EXPECT_THAT(days_in({"45000.25", "45001.5"}), HasSubstr("time_unit = d"));
  EXPECT_EQ(days_in({"45000.25", "45001.5"}, {.time_unit = time_unit::d}), "2");
  EXPECT_EQ(days_in({"45000", "45001"}, {.time_unit = time_unit::s}), "1");
  EXPECT_EQ(days_in({"2024-01-01T00:00:00.000000002", "2024-01-02T00:00:00.000000001"}), "1");
}

// Such as "int64: 1,2".
std::string kept(const graph_data& data) {
  const edge_column& column = data.columns.at(0);
  std::string text(type_name(column.spec.type));
  for (std::size_t row = 0; row < column.size(); ++row) {
    text += (row == 0 ? ": " : ",") + detail::cell_text(column, row);
  }
  return text;
}

TEST(kept_columns, take_their_type_from_all_their_cells_and_keep_it_through_files) {
  for (const auto& [cells, expected] :
       std::vector<std::pair<std::vector<std::string>, std::string>>{
           {{"1", "-9007199254740993"}, "int64: 1,-9007199254740993"},
           {{"1", "18446744073709551615"}, "uint64: 1,18446744073709551615"},
           {{"1", "0.5", "NA", ""}, "float64: 1.0,0.5,,"},
           {{"2.0", "3.0"}, "float64: 2.0,3.0"},
           {{"0,5", "1,250"}, "float64: 0.5,1.25"},
           {{"2024-02-29", "", "2024-02-29 12:30:00.5"},
            "date: 2024-02-29T00:00:00,,2024-02-29T12:30:00.500"},
           {{"1500-01-01T01:00+01"}, "date: 1500-01-01T00:00:00Z"},
           {{"1.50", "NA", "", "\"a;\"\"b\"", "=1+1", "1.50"},
            "category: 1.50,NA,,a;\"b,=1+1,1.50"},
           {{"2024-001", "4010-01"}, "category: 2024-001,4010-01"},
           {{"01234", "56789"}, "category: 01234,56789"}}) {
    const read_options keeping{.keep = {"x"}};
    const graph_data data = read_text(table_of("x", cells), keeping);
    EXPECT_EQ(kept(data), expected);
    EXPECT_THAT(data.notices, testing::IsEmpty());
    const scratch_folder folder;
    for (const char* name : {"g.vespid", "g.csv", "g.tsv"}) {
      write_graph(folder / name, data);
      EXPECT_EQ(kept(read_graph(folder / name, keeping)), expected) << name;
    }
  }
}

TEST(kept_columns, say_when_they_round_and_take_the_type_that_is_named) {
  const std::string wei = table_of("x", {"1", "100000000000000000001"});
  const graph_data rounded = read_text(wei, {.keep = {"x"}});
  EXPECT_EQ(kept(rounded), "float64: 1.0,1e+20");
  EXPECT_THAT(rounded.notices, Contains(HasSubstr("read as reals")));
  const auto as = [](column_type type) {
    return read_options{.keep = {"x"}, .column_types = {{"x", type}}};
  };
  EXPECT_EQ(kept(read_text(wei, as(column_type::category))), "category: 1,100000000000000000001");
  expect_errors({{wei, "in record 2, column 'x' has '100000000000000000001', which is no int32",
                  as(column_type::int32)},
                 {"src,dst,a,b,c,d,e,f,g,time\n1,2,1,1,1,1,1,1,1,1\n",
                  "at most 7 columns",
                  {.keep = {"a", "b", "c", "d", "e", "f", "g"}}}});
}

TEST(rows, are_filtered_by_a_column_past_those_that_a_graph_has_room_for) {
  graph_data data = read_text("src,dst,weight\n0,1,5\n1,2,6\n");
  for (std::size_t c = 0; c <= max_columns; ++c) {
    data.columns.push_back(edge_column::of(fmt::format("c{}", c), std::vector<float>{6, 5}));
  }
  const column_filter fives{.column = data.columns.back().spec.name, .numbers = {5}};
  keep_rows_where(data, {&fives, 1});
  EXPECT_THAT(data.edges.sources, ElementsAre(1));
}

TEST(native, keeps_which_ids_are_texts) {
  graph_data data = read_text("1001 7\n");
  data.labels.set_numbers({0});
  const scratch_folder folder;
  write_graph(folder / "g.vespid", data);
  const vertex_labels back = read_graph(folder / "g.vespid").labels;
  EXPECT_FALSE(back.numeric());
  EXPECT_EQ(back.numbers(), std::vector<vertex_id>{0});
  EXPECT_THROW(read_text("a 7\n").labels.set_numbers({1}), invalid_input);
}

}  // namespace
}  // namespace vespid::test
