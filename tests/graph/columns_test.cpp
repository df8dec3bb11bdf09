// A column's type: how it gets one, and what it then takes and gives.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <string>
#include <vector>

#include <vespid/graph/graph.hpp>
#include <vespid/parallel/error.hpp>

#include "test_device.hpp"

namespace vespid::test {
namespace {

using ids = std::vector<vertex_id>;
using texts = std::vector<std::string>;
using wholes = std::vector<std::int64_t>;

auto refuses(const char* words) {
  return testing::ThrowsMessage<invalid_input>(testing::HasSubstr(words));
}

graph with(std::vector<column_spec> columns) {
  return graph({.directed = true, .columns = std::move(columns), .device = test_device()});
}

TEST(columns, that_are_badly_described_are_refused) {
  const auto making = [](const std::vector<column_spec>& specs) { return [=] { with(specs); }; };
  EXPECT_THAT(making({{"a", 2}}), refuses("4 or 8 bytes wide, not 2"));
  EXPECT_THAT(making({{"a", 4}, {"a", 8}}), refuses("two columns are named 'a'"));
  EXPECT_THAT(making({{"a"}, {"b"}, {"c"}, {"d"}, {"e"}, {"f"}, {"g"}, {"h"}}),
              refuses("at most 7"));
  EXPECT_THAT(making({{"a", 8, column_type::date, time_unit::h}}), refuses("s, ms, us or ns"));
  EXPECT_THAT(making({{"a", 8, column_type::int64, {}, "UTC"}}), refuses("only dates have"));
  EXPECT_THAT(making({{"a", 4, column_type::int32, {}, "", {"x"}}}), refuses("is not category"));
  EXPECT_THAT(making({{"a", 4, column_type::category, {}, "", {"x", "x"}}}), refuses("'x' twice"));
}

TEST(columns, take_the_type_of_the_first_values_that_go_in) {
  graph g = with({{"fee", 8}});
  EXPECT_THROW(g.apply({ids{0}, ids{no_vertex}, {}, {{"fee", wholes{1}}}}), invalid_input);
  const graph before = g.snapshot();
  g.apply({ids{0}, ids{1}, {}, {{"fee", std::vector{0.5}}}});
  EXPECT_EQ(g.columns()[0].type, column_type::float64);
  EXPECT_EQ(before.columns()[0].type, column_type::untyped);
  EXPECT_THAT([&] { g.apply({ids{0}, ids{1}, {}, {{"fee", wholes{1}}}}); },
              refuses("'fee' holds values of type float64, not int64"));
  EXPECT_THAT([&] { return g.column<std::uint64_t>("fee"); }, refuses("float64, not uint64"));
  EXPECT_THAT([&] { return g.column<float>("fee"); }, refuses("values of 8 bytes, not 4"));
  EXPECT_EQ(g.column<double>("fee").to_host(), std::vector{0.5});
}

TEST(columns, hold_structs) {
  struct place {
    float x;
    float y;
  };
  graph g = with({{"at", 8}});
  g.apply({ids{0}, ids{1}, {}, {{"at", std::vector{place{1.5, 2.5}}}}});
  EXPECT_EQ(g.columns()[0].type, column_type::untyped);
  EXPECT_EQ(g.column<place>("at").to_host()[0].y, 2.5);
}

TEST(columns, have_no_date_where_one_is_left_out) {
  graph g =
      with({{.name = "n", .type = column_type::int64}, {.name = "day", .type = column_type::date}});
  EXPECT_EQ(g.columns()[1], (column_spec{"day", 8, column_type::date, time_unit::ns}));
  g.apply({ids{0, 1}, ids{1, 2}, std::vector{1.0, 1.0}, {{"day", wholes{5, 6}}}});
  const std::vector kinds{update_kind::insert, update_kind::erase, update_kind::insert,
                          update_kind::insert};
  g.apply({.sources = ids{0, 1, 1, 2}, .targets = ids{1, 2, 2, 3}, .kinds = kinds});
  EXPECT_EQ(g.column<std::int64_t>("day").to_host(), (wholes{5, no_date, no_date}));
  EXPECT_EQ(g.column<std::int64_t>("n").to_host(), (wholes{0, 0, 0}));
  EXPECT_THAT([&] { return g.column<double>("day"); }, refuses("date, not float64"));
}

TEST(columns, take_only_codes_that_have_a_text) {
  graph g = with({{.name = "coin", .type = column_type::category, .categories = {"eur"}}, {"n"}});
  const auto insert_codes = [&] {
    g.apply({ids{0, 1, 2}, ids{1, 2, 3}, {}, {{"coin", ids{1, 0, 3}}}});
  };
  EXPECT_THAT(insert_codes, refuses("update 2 has a code for column 'coin' that is past its 1"));
  const graph before = g.snapshot();
  EXPECT_THAT([&] { g.add_categories("coin", texts{"usd", "eur"}); }, refuses("'eur' twice"));
  EXPECT_THAT([&] { g.add_categories("n", texts{"usd"}); }, refuses("untyped, not category"));
  EXPECT_THAT([&] { g.snapshot().add_categories("coin", texts{"usd"}); }, refuses("read-only"));
  g.add_categories("coin", texts{"usd", "chf"});
  insert_codes();
  EXPECT_EQ(g.column<std::uint32_t>("coin").to_host(), (ids{1, 0, 3}));
  EXPECT_EQ(g.columns()[0].categories, (texts{"eur", "usd", "chf"}));
  EXPECT_EQ(before.columns()[0].categories, texts{"eur"});
}

}  // namespace
}  // namespace vespid::test
