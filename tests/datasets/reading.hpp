// Reads files given as text, and puts what was read into words.
#pragma once

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>
#include <sstream>
#include <string>
#include <string_view>

#include <vespid/datasets/detail/edge_arrays.hpp>
#include <vespid/datasets/read_graph.hpp>
#include <vespid/parallel/error.hpp>

#include "scratch_folder.hpp"

namespace vespid::test {

/// Such as "1>2:0.5@7 2>3:1@8 | 4": each edge with its weight and time, and then isolated vertices.
inline std::string describe(const graph_data& data) {
  std::string text;
  const edge_list& edges = data.edges;
  for (std::size_t i = 0; i < edges.sources.size(); ++i) {
    text += fmt::format("{}{}{}{}", i == 0 ? "" : " ", data.labels[edges.sources[i]],
                        edges.directed ? '>' : '-', data.labels[edges.targets[i]]);
    if (const auto weight = detail::weight_at(edges, i)) text += fmt::format(":{}", *weight);
    if (!data.times.empty()) text += '@' + time_text(data.times[i]);
  }
  for (const vertex_id v : detail::isolated_vertices(edges)) text += " |" + data.labels[v];
  return text;
}

/// The message of the error that `action` throws.
template <class Action>
std::string error_of(Action action) {
  try {
    action();
  } catch (const error& problem) {
    return problem.what();
  }
  return "(no error)";
}

/// Options with such columns as "src,dst,time" or "src=payer,dst=payee".
inline read_options with_columns(const std::string& list) {
  std::vector<std::string> items;
  std::istringstream in(list);
  for (std::string item; std::getline(in, item, ',');) items.push_back(item);
  read_options options;
  options.set_columns(items);
  return options;
}

inline graph_data read_text(std::string_view text, const read_options& options = {},
                            std::string_view name = "input") {
  const scratch_folder folder;
  return read_graph(folder.write(name, text), options);
}

/// A file, and either its graph as `describe` has it or a part of the error that it gets.
struct file_case {
  std::string text;
  std::string expected;
  read_options options;
  std::string name = "input";
  std::string notice;  ///< A part of one that it gets. Empty: it gets none.
};

inline void expect_graphs(const std::vector<file_case>& cases) {
  for (const file_case& next : cases) {
    SCOPED_TRACE(next.text);
    graph_data data;
    EXPECT_EQ(error_of([&] { data = read_text(next.text, next.options, next.name); }),
              "(no error)");
    EXPECT_EQ(describe(data), next.expected);
    std::string notices;
    for (const message& notice : data.notices) notices += notice.text() + '\n';
    EXPECT_THAT(notices, testing::HasSubstr(next.notice));
    EXPECT_EQ(notices.empty(), next.notice.empty()) << notices;
  }
}

inline void expect_errors(const std::vector<file_case>& cases) {
  for (const file_case& next : cases) {
    SCOPED_TRACE(next.text.substr(0, 100));
    const std::string message = error_of([&] { read_text(next.text, next.options, next.name); });
    EXPECT_THAT(message, testing::HasSubstr(next.expected));
    EXPECT_THAT(message, testing::HasSubstr(next.name));
  }
}

}  // namespace vespid::test
