// Writing, and reading back: every format, the native file's defences, and compression.

#include <sys/resource.h>

#include <csignal>
#include <map>
#include <random>

#include <vespid/config.hpp>
#include <vespid/datasets/detail/merging.hpp>
#include <vespid/datasets/write_graph.hpp>

#include "reading.hpp"
#include "version_1_file.hpp"

namespace vespid::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;

enum class ids : std::uint8_t { from_one, sparse, huge, awkward };

std::string random_label(std::mt19937_64& random, ids kind, vertex_id v) {
  static const std::vector<std::string> parts{"a",
                                              "c",
                                              "p",
                                              "1",
                                              "0",
                                              ",",
                                              ";",
                                              "|",
                                              "\"",
                                              "'",
                                              " ",
                                              "\t",
                                              "\n",
                                              "\r\n",
                                              "\r",
                                              "#",
                                              "%",
                                              "=",
                                              "+",
                                              "-",
                                              "@",
                                              ":",
                                              "e",
                                              "to",
                                              "sp",
                                              "source",
                                              "target",
                                              "from",
                                              "\xEF\xBB\xBF",
                                              "\xC3\xA9"};
  if (kind == ids::from_one) return std::to_string(v + 1);
  if (kind == ids::sparse) return std::to_string(random() % 1'000'000);
  if (kind == ids::huge) return std::to_string(static_cast<std::int64_t>(random()));
  std::string label;
  for (auto length = 1 + (random() % 3); length > 0; --length)
    label += parts[random() % parts.size()];
  return label;
}

graph_data random_graph(std::uint64_t seed, ids kind, vertex_id vertices, std::size_t edges) {
  std::mt19937_64 random(seed);
  graph_data data{.edges = {.num_vertices = vertices,
                            .directed = random() % 2 == 0,
                            .duplicates = on_duplicate::least}};
  while (data.labels.size() < vertices)
    data.labels.add(random_label(random, kind, data.labels.size()));
  const auto weights = random() % 3;
  for (std::size_t i = 0; i < edges; ++i) {
    const double weight = (static_cast<double>(random() % 2000) - 500) / (weights == 1 ? 4 : 7);
    detail::add_edge(data.edges, random() % vertices, random() % vertices,
                     weights == 0 ? std::nullopt : std::optional(weight));
  }
  return data;
}

// The graph that the data stands for, whatever the order of its vertices and edges.
struct meaning {
  bool directed = false;
  std::set<std::string> vertices;
  std::map<std::pair<std::string, std::string>, double> edges;

  bool operator==(const meaning&) const = default;
};

meaning meaning_of(const graph_data& data, file_format format) {
  meaning found{.directed = data.edges.directed};
  for (std::size_t i = 0; i < data.edges.sources.size(); ++i) {
    std::pair ends(data.labels[data.edges.sources[i]], data.labels[data.edges.targets[i]]);
    found.vertices.insert({ends.first, ends.second});
    if (!found.directed && ends.second < ends.first) std::swap(ends.first, ends.second);
    const double weight =
        format == file_format::adjacency ? 1 : detail::weight_at(data.edges, i).value_or(1);
    double& least = found.edges.try_emplace(ends, weight).first->second;
    least = std::min(least, weight);
  }
  for (vertex_id v = 0; v < data.labels.size() && format != file_format::edges; ++v) {
    found.vertices.insert(data.labels[v]);
  }
  return found;
}

bool has_names_or_signs(const vertex_labels& labels) {
  for (vertex_id v = 0; v < labels.size(); ++v) {
    if (labels[v].starts_with('-')) return true;
  }
  return !labels.numeric();
}

// Within what the format's own tools accept.
graph_data fitted(graph_data data, const std::string& name) {
  if (name.ends_with(".graph") || name.ends_with(".csv")) data.edges.directed = false;
  if (name.ends_with(".graph") || name.ends_with(".e")) {
    detail::keep_edges_if(data, std::not_equal_to<>());
  }
  if (name.ends_with(".graph") || name.ends_with(".gr")) {
    detail::visit_array(data.edges.weights, [](auto& weights) {
      for (auto& weight : weights) weight = std::floor(std::abs(weight)) + 1;
    });
  }
  if (name.ends_with(".e") && has_names_or_signs(data.labels))
    data.labels = {5, data.labels.size()};
  return data;
}

void expect_round_trip(const graph_data& given, const std::string& name) {
  const scratch_folder folder;
  const file_format format = format_by_extension(name).value_or(file_format::edges);
  const graph_data data = fitted(given, name);
  if (format == file_format::metis && data.edges.sources.empty()) return;
  write_graph(folder / name, data);
  graph_data back;
  const auto shown = [&] { return name + ":\n" + contents_of(folder / name).substr(0, 600); };
  ASSERT_EQ(error_of([&] { back = read_graph(folder / name); }), "(no error)") << shown();
  EXPECT_EQ(back.format, format) << shown();
  EXPECT_TRUE(meaning_of(back, format) == meaning_of(data, format)) << shown();
}

const std::vector<std::string> numbered_formats{"g.graph", "g.gr", "g.mtx"};
const std::vector<std::string> labelled_formats{"g.txt", "g.csv",     "g.adj",
                                                "g.e",   "g.updates", "g.vespid"};

TEST(round_trip, random_graphs_survive_every_format) {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    const auto kind = seed % 2 == 0 ? ids::awkward : static_cast<ids>(seed / 2 % 3);
    const graph_data data = random_graph(seed, kind, 1 + (seed % 13), seed % 17);
    for (const std::string& name : labelled_formats) expect_round_trip(data, name);
    for (const std::string& name : numbered_formats) {
      if (kind == ids::from_one) expect_round_trip(data, name);
    }
  }
}

void expect_shares_make_whole(const std::string& file) {
  const graph_data whole = read_graph(file);
  graph_data joined{
      .edges = {.num_vertices = whole.labels.size(), .directed = whole.edges.directed},
      .labels = whole.labels};
  for (std::uint32_t index = 0; index < 3; ++index) {
    graph_data share = read_graph(file, {.share = {index, 3}});
    EXPECT_LT(2 * share.edges.sources.size(), whole.edges.sources.size()) << file;
    ASSERT_EQ(share.labels.size(), whole.labels.size()) << file;
    EXPECT_EQ(share.notices, whole.notices) << file;
    detail::move_to_end(share.edges, joined.edges, 0);
  }
  EXPECT_EQ(joined.edges.sources.size(), whole.edges.sources.size()) << file;
  EXPECT_TRUE(meaning_of(joined, whole.format) == meaning_of(whole, whole.format)) << file;
}

TEST(round_trip, the_shares_of_a_file_make_up_its_graph) {
  const scratch_folder folder;
  for (const ids kind : {ids::from_one, ids::sparse, ids::awkward}) {
    graph_data data = random_graph(static_cast<int>(kind), kind, 200, 300);
    data.edges.directed = false;
    for (const auto& name : kind == ids::from_one ? numbered_formats : labelled_formats) {
      write_graph(folder / name, fitted(data, name));
      expect_shares_make_whole(folder / name);
    }
  }
  std::string stream;
  std::mt19937 random;
  for (int i = 0; i < 2000; ++i) {
    stream += fmt::format("{} {} {}\n", "+-"[random() % 2], random() % 30, random() % 30);
  }
  expect_shares_make_whole(folder.write("erasing.updates", stream));
  EXPECT_THAT(error_of([&] { read_graph(folder / "g.gr", {.share = {3, 3}}); }),
              HasSubstr("no share 3"));
}

// Files of several pieces, which threads parse side by side.
TEST(round_trip, long_files_read_the_same_on_any_number_of_threads) {
  const scratch_folder folder;
  const auto check = [&](graph_data data, const std::string& name) {
    data.edges.directed = false;
    data = fitted(data, name);
    write_graph(folder / name, data);
    const edge_list expected = merge_repeats(data).data.edges;
    for (const int threads : {1, 4}) {
      set_cpu_threads(threads);
      graph_data back = read_graph(folder / name);
      std::vector<vertex_id> original(back.labels.size());
      for (vertex_id v = 0; v < original.size(); ++v)
        original[v] = data.labels.find(back.labels[v]).value_or(0);
      for (vertex_id& v : back.edges.sources) v = original[v];
      for (vertex_id& v : back.edges.targets) v = original[v];
      back.edges.duplicates = on_duplicate::least;
      const edge_list found = merge_repeats(back).data.edges;
      EXPECT_TRUE(found.sources == expected.sources && found.targets == expected.targets) << name;
      EXPECT_TRUE(found.weights == expected.weights || name == "g.adj") << name;
    }
  };
  const graph_data numbered = random_graph(1, ids::from_one, 50'000, 90'000);
  for (const std::string& name : numbered_formats) check(numbered, name);
  check(random_graph(2, ids::sparse, 50'000, 90'000), "g.adj");
  check(random_graph(3, ids::huge, 40'000, 40'000), "g.updates");
  check(random_graph(4, ids::awkward, 5'000, 90'000), "g.csv");
}

TEST(long_files, give_the_first_error_with_its_line) {
  std::string text = "source,target\n";
  for (int i = 0; i < 150'000; ++i)
    text += i == 90'000 || i > 120'000 ? "oops\n" : "\"a\nb\",123\n";
  EXPECT_THAT(error_of([&] { read_text(text); }), HasSubstr("line 180002: expected 2 columns"));
}

// Inside the quotes are lines that could pass for rows, with and without quotes of their own.
TEST(long_files, are_never_cut_inside_quotes) {
  std::string text = "source,target\n";
  for (int i = 0; i < 40'000; ++i) text += "5\" disk,\"a\nb,c\n\"\"d\"\",\"\"e\"\"\n,\"\n";
  const graph_data data = read_text(text, {.separator = ','});
  EXPECT_EQ(data.edges.sources.size(), 40'000U);
  EXPECT_EQ(data.labels.size(), 2U);
}

TEST(long_files, of_updates_give_the_graph_that_they_end_with) {
  std::mt19937_64 random(1);
  std::string text;
  std::map<std::uint64_t, bool> present;
  for (int i = 0; i < 100'000; ++i) {
    const vertex_id u = random() % 300;
    const vertex_id v = random() % 300;
    const bool inserts = present[detail::edge_key(u, v, false)] = random() % 3 != 0;
    text += fmt::format("{} {} {}\n", inserts ? '+' : '-', u, v);
  }
  std::vector<std::uint64_t> expected;
  for (const auto& [key, lasts] : present) {
    if (lasts) expected.push_back(key);
  }
  for (const int threads : {1, 4}) {
    set_cpu_threads(threads);
    const edge_list edges = read_text(text).edges;
    std::vector<std::uint64_t> found(edges.sources.size());
    for (std::size_t i = 0; i < found.size(); ++i) {
      found[i] = detail::edge_key(edges.sources[i], edges.targets[i], false);
    }
    detail::sort_distinct(found);
    EXPECT_EQ(edges.sources.size(), expected.size());
    EXPECT_TRUE(found == expected);
  }
}

TEST(long_files, widen_their_weights_wherever_that_is_needed) {
  std::string text;
  for (int i = 0; i < 60'000; ++i) text += fmt::format("+ {} 1000000\n", i);
  const graph_data data = read_text(text + "+ 1 2 0.1\n" + text);
  const auto& weights = std::get<std::vector<double>>(data.edges.weights);
  EXPECT_EQ(weights.size(), 60'001);
  EXPECT_EQ(std::ranges::count(weights, 1), 60'000);
  EXPECT_EQ(weights.front(), 0.1);
}

TEST(writing, says_what_a_format_loses) {
  const scratch_folder folder;
  graph_data data =
      read_text("src dst weight time\na b 1 5\na b 2 6\nb b 1 7\n", {.directed = true});
  data.edges.num_vertices = data.labels.add("alone") + 1;
  const auto notices = [&](const char* name) { return write_graph(folder / name, data); };
  EXPECT_THAT(notices("g.vespid"), IsEmpty());
  EXPECT_THAT(notices("g.csv"), Contains(HasSubstr("1 vertices without edges are lost")));
  EXPECT_THAT(notices("g.csv"), Contains(HasSubstr("`directed = true`")));
  EXPECT_THAT(notices("g.adj"), Contains(HasSubstr("weights are lost")));
  for (const char* loss : {"own ids are lost", "times are lost", "1 repeated edge was"}) {
    EXPECT_THAT(notices("g.mtx"), Contains(HasSubstr(loss)));
  }
  EXPECT_THAT(error_of([&] { notices("g.graph"); }), HasSubstr("`directed = false`"));
  EXPECT_THAT(error_of([&] { notices("g.xyz"); }), HasSubstr("suggests no format"));
  data.edges.targets[0] = 9;
  EXPECT_THAT(error_of([&] { notices("h.txt"); }), HasSubstr("out of range"));
  EXPECT_EQ(folder.file_count(), 4);
}

TEST(writing, lets_no_spreadsheet_take_a_label_for_a_formula) {
  const scratch_folder folder;
  write_graph(folder / "g.csv", read_text("=1+1,@x\n-5,\"'=y\"\n'z,-a\n", {.separator = ','}));
  EXPECT_EQ(contents_of(folder / "g.csv"),
            "source,target\n\"'=1+1\",\"'@x\"\n-5,\"'=y\"\n\"'z\",\"'-a\"\n");
}

TEST(writing, leaves_the_old_file_whole_when_the_disk_is_full) {
  const scratch_folder folder;
  const std::string file = folder.write("g.vespid", "old");
  const graph_data data = random_graph(1, ids::sparse, 100, 1000);
  rlimit usual{};
  ::getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit tight{.rlim_cur = 1000, .rlim_max = usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  ::setrlimit(RLIMIT_FSIZE, &tight);
  const std::string message = error_of([&] { write_graph(file, data); });
  ::setrlimit(RLIMIT_FSIZE, &usual);
  std::ignore = std::signal(SIGXFSZ, handler);

  EXPECT_THAT(message, HasSubstr("cannot write " + file));
  EXPECT_EQ(contents_of(file), "old");
  EXPECT_EQ(folder.file_count(), 1);
}

TEST(native, opens_a_version_1_file) {
  const graph_data data = read_text(version_1_file);
  EXPECT_EQ(describe(data), "ann>bob:0.5@10 bob>c,y:2@20 |gone");
  EXPECT_EQ(data.erased, std::vector<vertex_id>{3});
  ASSERT_EQ(data.columns.size(), 1);
  EXPECT_EQ(data.columns[0].spec, (column_spec{.name = "kind", .width = 4}));
  EXPECT_EQ(data.columns[0].values, column_values(std::vector<std::uint32_t>{7, 9}));
  EXPECT_EQ(data.edges.duplicates, on_duplicate::least);
  EXPECT_THAT(data.notices, Contains(HasSubstr("column_types[\"kind\"] = ")));

  const scratch_folder folder;
  write_graph(folder / "g.vespid", data);
  const graph_data saved_again = read_graph(folder / "g.vespid");
  EXPECT_EQ(describe(saved_again), describe(data));
  EXPECT_EQ(saved_again.columns, data.columns);

  const graph_data typed =
      read_text(version_1_file, {.column_types = {{"kind", column_type::int32}}});
  EXPECT_EQ(typed.columns.at(0), edge_column::of("kind", std::vector<std::int32_t>{7, 9}));
  EXPECT_THAT(typed.notices, IsEmpty());
  expect_errors({{std::string(version_1_file),
                  "4 bytes wide",
                  {.column_types = {{"kind", column_type::float64}}}}});
}

TEST(native, refuses_every_cut_and_every_changed_byte) {
  const scratch_folder folder;
  const auto expect_damaged = [&](std::string_view bytes, const char* name) {
    const std::string file = folder.write(name, bytes);
    ASSERT_THAT(error_of([&] { read_graph(file); }), HasSubstr("is damaged"));
  };
  expect_damaged("", "g.vespid");
  expect_damaged(std::string(version_1_file) + '\0', "g");
  for (std::size_t at = 0; at < version_1_file.size(); ++at) {
    SCOPED_TRACE(at);
    expect_damaged(version_1_file.substr(0, std::max<std::size_t>(at, 1)), "g");
    for (const int bits : {0x01, 0x80, 0xFF}) {
      std::string changed(version_1_file);
      changed[at] = static_cast<char>(changed[at] ^ bits);
      expect_damaged(changed, "g");
    }
  }
}

#if VESPID_WITH_COMPRESSION
TEST(compression, round_trips_and_refuses_every_cut) {
  const graph_data data = read_text("1 2\n2 3\n");
  for (const std::string extension : {".gz", ".bz2", ".xz", ".zst"}) {
    SCOPED_TRACE(extension);
    expect_round_trip(random_graph(5, ids::huge, 3000, 9000), "g.txt" + extension);
    expect_round_trip(data, "g.vespid" + extension);

    const scratch_folder folder;
    write_graph(folder / ("g.txt" + extension), data);
    const std::string packed = contents_of(folder / ("g.txt" + extension));
    EXPECT_EQ(describe(read_text(packed + packed)), "1-2 2-3 1-2 2-3");
    for (std::size_t length = 5; length < packed.size(); ++length) {
      for (const std::string& start : {std::string(), packed}) {
        EXPECT_THAT(error_of([&] { read_text(start + packed.substr(0, length)); }),
                    HasSubstr("damaged or cut off"))
            << length;
      }
    }
  }
}
#endif

TEST(compression, works_or_is_refused_codec_by_codec) {
  const graph_data data = read_text("1 2\n2 3\n");
  const auto expect = [&](bool is_built, const std::string& name, const std::string& extension,
                          const std::string& signature) {
    if (is_built) return expect_round_trip(data, "g.txt" + extension);
    const scratch_folder folder;
    const std::string reason = "this build has no " + name;
    EXPECT_THAT(error_of([&] { write_graph(folder / ("g.txt" + extension), data); }),
                HasSubstr(reason));
    EXPECT_THAT(error_of([&] { read_text(signature); }), HasSubstr(reason + "; unpack it with"));
  };
  expect(VESPID_WITH_GZIP, "gzip", ".gz", "\x1F\x8B\x08");
  expect(VESPID_WITH_BZIP2, "bzip2", ".bz2", "BZh91AY&SY");
  expect(VESPID_WITH_XZ, "xz", ".xz", "\xFD\x37zXZ");
  expect(VESPID_WITH_ZSTD, "zstd", ".zst", "\x28\xB5\x2F\xFD");
}

}  // namespace
}  // namespace vespid::test
