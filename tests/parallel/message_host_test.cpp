#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <vespid/parallel/compose.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid {
namespace {

TEST(message, is_composed_as_fmt_formats) {
  EXPECT_EQ(compose("{{{}}} {:>5.1f} {}", 7, 2.25, "x").text(),
            fmt::format("{{{}}} {:>5.1f} {}", 7, 2.25, "x"));
  EXPECT_EQ(compose("{1}{0:02}{1}", 3, message::vertex{.id = 9}).text(), "9039");
  EXPECT_TRUE(compose("{}", message()).empty());
}

TEST(message, keeps_its_parts_inside_another) {
  const message inner = compose("{}: give {} or {}", message::place{"a.txt", 4},
                                option("format", "metis"), option("header", false));
  const message outer = compose("after batch {}, {}", 3, inner);
  EXPECT_EQ(outer.text(),
            "after batch 3, a.txt: line 4: give `format = metis` or `header = false`");
  EXPECT_EQ(outer.where(), (message::place{"a.txt", 4}));
  EXPECT_THAT(outer.options(),
              testing::ElementsAre(option("format", "metis"), option("header", false)));
}

TEST(message, takes_no_text_for_an_option) {
  const std::string cell = "--header `format = metis` {} {0}";
  const message said = compose("{} is bad; give {}", cell, option("keep"));
  EXPECT_EQ(said.text([](const option& named) { return "<" + named.name + ">"; }),
            cell + " is bad; give <keep>");
}

TEST(message, of_an_error_can_be_replaced) {
  invalid_input problem(compose("{} is lost", message::vertex{.id = 2}));
  const invalid_input copy = problem;
  problem.set_message(problem.message().labelled([](std::uint32_t) { return "'bob'"; }));
  EXPECT_STREQ(problem.what(), "'bob' is lost");
  EXPECT_STREQ(copy.what(), "2 is lost");
}

}  // namespace
}  // namespace vespid
