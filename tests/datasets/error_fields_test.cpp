// What a caller can learn from an error without reading its text.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <vespid/algorithms/shortest_paths.hpp>
#include <vespid/graph/errors.hpp>

#include "reading.hpp"
#include "test_device.hpp"

namespace vespid::test {
namespace {

using testing::AllOf;
using testing::Field;
using testing::Property;
using testing::Throws;

TEST(error_fields, of_a_bad_line_are_its_place_and_the_option_to_give) {
  const scratch_folder folder;
  const std::string file = folder.write("g.csv", "src,dst,weight\n1,2,3\n1,3,x\n");
  const auto is_told =
      AllOf(Property(&message::where, message::place{file, 3}),
            Property(&message::options, testing::ElementsAre(message::option("unweighted", true))));
  EXPECT_THAT([&] { read_graph(file); }, Throws<invalid_input>(Property(&error::message, is_told)));
}

TEST(error_fields, of_a_missing_file_are_its_name_and_errno) {
  const scratch_folder folder;
  const std::string file = folder / "absent";
  EXPECT_THAT(
      [&] { read_graph(file); },
      Throws<file_error>(AllOf(Field(&file_error::code, std::errc::no_such_file_or_directory),
                               Property(&file_error::file, file))));
}

TEST(error_fields, of_an_algorithm_are_the_vertex_or_the_edge) {
  const graph_data data = read_text("src,dst,weight\nann,bob,1\nbob,cy,-2\n");
  graph g = build_graph(data, {.directed = true, .device = test_device()});
  EXPECT_THAT([&] { g.erase_vertices(std::vector<vertex_id>{7}); },
              Throws<unknown_vertex>(Field(&unknown_vertex::vertex, 7)));
  const auto labelled = [&](const error& problem) {
    return with_labels(problem.message(), data.labels).text();
  };
  EXPECT_THAT([&] { shortest_paths(g, 0); },
              Throws<bad_weight>(
                  AllOf(Field(&bad_weight::source, 1), Field(&bad_weight::target, 2),
                        Field(&bad_weight::weight, -2),
                        testing::ResultOf(labelled, testing::HasSubstr("from 'bob' to 'cy'")))));
}

}  // namespace
}  // namespace vespid::test
