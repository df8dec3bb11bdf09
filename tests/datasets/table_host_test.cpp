#include <gtest/gtest.h>

#include <vespid/datasets/read_table.hpp>
#include <vespid/parallel/error.hpp>

#include "scratch_folder.hpp"

namespace vespid::test {
namespace {

using floats = std::vector<float>;
using names = std::vector<std::string>;

table_data read(std::string_view text, const table_options& options = {}) {
  const scratch_folder folder;
  return read_table(folder.write("table.csv", text), options);
}

TEST(read_table, reads_a_table_however_it_was_saved) {
  for (const char* text :
       {"1,2.5\n-3,4\n", "x,y\n1,2.5\n-3,4", "\xEF\xBB\xBFx,y\r\n1,2.5\r\n-3,4\r\n,\r\n",
        "x;y\n1;2,5\n-3;4\n", "1;2,5\n-3;4\n", "sep=;\nx;y\n1;2.5\n-3;4\n", "x\ty\n1\t2.5\n-3\t4\n",
        "# made today\n 1  2.5\n\n-3  4e0\n", "\"x, m\",\"y\"\n\"1\", 2.5\n-3,+4,\n",
        ",x,y\n0,1,2.5\n1,-3,4\n", "x,y\r1,2.5\r-3,4\r", "Wing spans,\n,\nx,y\n1,2.5\n-3,4\n",
        "x;y\n1,000;2,5\n-3;4\n"}) {
    const table_data table = read(text);
    EXPECT_EQ(table.values, (floats{1, 2.5, -3, 4})) << text;
    EXPECT_EQ(table.names.size(), 2U) << text;
  }
  EXPECT_EQ(read("body mass\n1\n2\n").names, names{"body mass"});
}

TEST(read_table, chooses_columns_by_name_or_number) {
  const table_data table = read("a,kind,b\n1,wasp,2\n3,,4\n", {.columns = {"b", "1"}});
  EXPECT_EQ(table.values, (floats{2, 1, 4, 3}));
  EXPECT_EQ(table.names, (names{"b", "a"}));
  EXPECT_EQ(read("2019,2020\n1,2\n", {.header = true}).values, (floats{1, 2}));
}

TEST(read_table, keeps_the_order_of_a_long_file) {
  std::string text;
  floats expected;
  for (int i = 0; i < 300'000; ++i) {
    text += std::to_string(i) + ",7\n";
    expected.insert(expected.end(), {static_cast<float>(i), 7});
  }
  EXPECT_TRUE(read(text).values == expected);
}

TEST(read_table, gives_notice_of_what_may_surprise) {
  EXPECT_TRUE(read("x,y\n0.1,2\n").notices.empty());
  for (const char* text : {"0,1\n5,6\n", ",x\n0,1\n", "t\n1700000001\n"}) {
    EXPECT_EQ(read(text).notices.size(), 1U) << text;
  }
}

TEST(read_table, names_the_cause_of_an_error) {
  const std::pair<const char*, const char*> cases[] = {
      {"x,y\n1,2\n3,\n", "column 2 ('y') is missing"},
      {"1,NA\n3,4\n", "column 2 is missing"},
      {"1,2\nnan,4\n", "column 1 is missing"},
      {"x,y\n1,2\n#N/A,4\n", "'#N/A', which is not a number"},
      {"x,kind\n1,wasp\n", "'wasp', which is not a number"},
      {"1,2\n3,4,5\n6,7\n", "has 3 cells"},
      {"1,2\n3,inf\n", "past the limit"},
      {"x;y\n1,234;2\n", "decimals or thousands"},
      {"x;y\n1.234;2,5\n", "decimals or thousands"},
      {"x,y\n", "no rows"},
      {"", "table.csv"}};
  for (const auto& [text, cause] : cases) {
    try {
      read(text);
      ADD_FAILURE() << "no error for " << text;
    } catch (const invalid_input& problem) {
      EXPECT_NE(std::string(problem.what()).find(cause), std::string::npos) << problem.what();
    }
  }
  EXPECT_THROW(read("x,y\n1,2\n", {.columns = {"z"}}), invalid_input);
}

}  // namespace
}  // namespace vespid::test
