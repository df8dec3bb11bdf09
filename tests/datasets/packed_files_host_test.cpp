// Compressed files, archives, the formats that are refused by name, and files that appear whole.

#include <sys/wait.h>

#include <csignal>
#include <cstdlib>
#include <thread>

#include <vespid/config.hpp>
#include <vespid/datasets/detail/io/byte_source.hpp>
#include <vespid/datasets/detail/limits.hpp>
#include <vespid/datasets/write_graph.hpp>
#include <vespid/streams/update_reader.hpp>

#include "archives.hpp"
#include "reading.hpp"
#include "test_pipe.hpp"

namespace vespid::test {
namespace {

using namespace std::string_literals;
using testing::AllOf;
using testing::AnyOf;
using testing::HasSubstr;
using testing::Not;

const std::string path = "1 2\n2 3\n";
const std::string path_read = "1-2 2-3";
const std::string matrix = "%%MatrixMarket matrix coordinate pattern general\n2 2 1\n1 2\n";
const std::vector<std::string> codecs{".gz", ".bz2", ".xz", ".zst"};

// The graph in words, or the error.
std::string outcome_of(std::string_view bytes, const read_options& options = {}) {
  std::string graph;
  const std::string refusal = error_of([&] { graph = describe(read_text(bytes, options)); });
  return refusal == "(no error)" ? graph : refusal;
}

std::string outcome_from_pipe(std::string_view bytes, const read_options& options = {}) {
  test_pipe pipe;
  const std::jthread writer([&] {
    pipe.send(bytes);
    pipe.close();
  });
  std::string graph;
  const std::string refusal = error_of([&] { graph = describe(read_graph(pipe.path(), options)); });
  for (std::array<char, 4096> rest; ::read(pipe.read_end(), rest.data(), rest.size()) > 0;) {
  }
  return refusal == "(no error)" ? graph : refusal;
}

bool succeeds(const std::string& command) {
  // NOLINTNEXTLINE(bugprone-command-processor): the other tools are what is tested against.
  return std::system((command + " >/dev/null").c_str()) == 0;
}

class compressed_file : public testing::Test {
  void SetUp() override {
    if (!VESPID_WITH_COMPRESSION) GTEST_SKIP() << "this build lacks a codec";
  }
};

TEST_F(compressed_file, may_be_padded_with_zeros_or_compressed_twice) {
  for (const std::string& extension : codecs) {
    const std::string packed = compressed(path, extension);
    EXPECT_EQ(outcome_of(packed + std::string(100'001, '\0')), path_read) << extension;
    EXPECT_EQ(outcome_of(compressed(packed, ".gz")), path_read) << extension;
    EXPECT_THAT(outcome_of(packed + "3 4\n"), HasSubstr("damaged")) << extension;
  }
  std::string onion = path;
  for (int layer = 0; layer < 4; ++layer) onion = compressed(onion, ".gz");
  EXPECT_THAT(outcome_of(onion), HasSubstr("compressed more than 3 times"));
}

TEST_F(compressed_file, may_have_the_widest_window_of_zstd) {
  for (const int window_log : {28, 31}) {
    // A frame with one raw block, which is the last.
    const std::string frame = "\x28\xB5\x2F\xFD\0"s + static_cast<char>((window_log - 10) << 3) +
                              little_endian(path.size() << 3 | 1, 3) + path;
    EXPECT_EQ(outcome_of(frame), path_read);
  }
}

TEST_F(compressed_file, of_our_own_never_reads_as_another_graph) {
  std::string text;
  for (int v = 0; v < 12; ++v) text += fmt::format("{} {}\n", v, v * 7919 % 1000);
  const std::string graph = outcome_of(text);
  for (const std::string& extension : codecs) {
    const std::string packed = compressed(text, extension);
    for (std::size_t bit = 0; bit < 8 * packed.size(); bit += 3) {
      std::string flipped = packed;
      flipped[bit / 8] ^= static_cast<char>(1 << bit % 8);
      EXPECT_THAT(outcome_of(flipped), AnyOf(graph, HasSubstr("/input: "))) << extension << bit;
    }
  }
}

TEST_F(compressed_file, is_accepted_by_its_own_tool) {
  const std::vector<std::string> tools{"gzip", "bzip2", "xz", "zstd"};
  const scratch_folder folder;
  for (std::size_t i = 0; i < tools.size(); ++i) {
    if (!succeeds("command -v " + tools[i])) continue;
    for (const std::string& text : {""s, path, std::string(3 << 20, 'x')}) {
      EXPECT_TRUE(succeeds(fmt::format("{0} -qt {1} && {0} -dc {1} | cmp - {2}", tools[i],
                                       folder.write("a" + codecs[i], compressed(text, codecs[i])),
                                       folder.write("a", text))))
          << tools[i] << ' ' << text.size();
    }
  }
}

TEST_F(compressed_file, on_a_live_pipe_is_read_as_it_comes) {
  for (const std::string& extension : codecs) {
    const test_pipe pipe;
    pipe.send(compressed("+ 1 2\n", extension));
    detail::byte_source source(pipe.path());
    std::array<char, 100> room{};
    EXPECT_EQ(std::string_view(room.data(), source.read(room)), "+ 1 2\n");
  }
}

class archive : public testing::Test {
  void SetUp() override {
    if (VESPID_WITH_ARCHIVES && VESPID_WITH_COMPRESSION) return;
    if (!VESPID_WITH_ARCHIVES) {
      EXPECT_THAT(outcome_of(zip_of({})),
                  HasSubstr("a zip archive, and this build has no libarchive"));
    }
    GTEST_SKIP() << "this build has no libarchive or no compression";
  }
};

template <class Expected>
void expect_from_every_kind(const members& files, const Expected& expected,
                            const std::string& member = "") {
  read_options options;
  options.member = member;
  for (const std::string& bytes : {zip_of(files), tar_of(files), compressed(tar_of(files), ".gz"),
                                   compressed(tar_of(files), ".zst")}) {
    EXPECT_THAT(outcome_of(bytes, options), expected);
    EXPECT_THAT(outcome_from_pipe(bytes, options), expected);
  }
}

TEST_F(archive, with_one_graph_just_reads) {
  const std::string note = "Please cite us.\n";
  expect_from_every_kind({{"notes.txt", path}}, path_read);
  expect_from_every_kind({{"g.txt.bz2", compressed(path, ".bz2")}}, path_read);
  expect_from_every_kind({{"g.adj", "1 2 3\n"}}, "1-2 1-3");
  expect_from_every_kind({{"d/", ""},
                          {"__MACOSX/d/._g", note},
                          {"d/.DS_Store", note},
                          {"d/README.txt", note},
                          {"d/g", path}},
                         path_read);
  expect_from_every_kind({{"g.txt", note}, {"g.mtx", matrix}}, "1>2");
  expect_from_every_kind({{"nodes.csv", "id,x\n1,2\n"}, {"links.csv", path}}, path_read);
  // As KONECT, Network Repository and SuiteSparse pack them.
  expect_from_every_kind(
      {{"k/README.k", note}, {"k/meta.k", note}, {"k/ent.k.user.name", note}, {"k/out.k", path}},
      path_read);
  expect_from_every_kind({{"n.node_labels", note}, {"n.edges", path}, {"readme.html", note}},
                         path_read);
  expect_from_every_kind({{"m/m_b.mtx", note}, {"m/m_nodename.txt", note}, {"m/m.mtx", matrix}},
                         "1>2");
}

TEST_F(archive, with_several_is_refused_until_one_is_named) {
  const members files{{"2023/año.csv", "1,2\n"}, {"2024/año.csv", "3,4\n"}, {"x.txt", path}};
  expect_from_every_kind(files,
                         HasSubstr("2023/año.csv, 2024/año.csv, x.txt; name one, as in `member"));
  expect_from_every_kind(files, HasSubstr("several"), "año.csv");
  expect_from_every_kind(files, "3-4", "2024/año.csv");
  expect_from_every_kind(files, HasSubstr("no member 'txt', but 2023/"), "txt");
  expect_from_every_kind({{"a/g", path}, {"a/h", ""}}, path_read, "g");
  expect_from_every_kind({{"a/g", ""}, {"g", path}}, path_read, "g");
  expect_from_every_kind({{"g.csv", path}, {"g_2.txt", path}}, HasSubstr("several"));
  expect_from_every_kind({{"g", path}, {"g", "7 8\n"}}, HasSubstr("g more than once"));
  expect_from_every_kind({{"README", path}, {"LICENSE", path}}, HasSubstr("none of its files"));
  expect_from_every_kind({{"d/", ""}}, HasSubstr("holds no files"));
  expect_from_every_kind({{"in.zip", zip_of({{"g", path}})}}, HasSubstr("archive in an archive"));
  expect_from_every_kind({{"g", "1 2\n3\n"}}, HasSubstr(": g: line 2"));
  read_options options;
  options.member = "g";
  EXPECT_THAT(outcome_of(path, options), HasSubstr("no zip or tar archive"));
}

TEST_F(archive, in_a_pipe_too_long_to_hold_is_checked_at_its_end) {
  const std::string large(detail::longest_held_archive, ' ');
  EXPECT_EQ(outcome_from_pipe(tar_of({{"a.png", large}, {"g", path}})), path_read);
  EXPECT_THAT(outcome_from_pipe(tar_of({{"g", path}, {"h", large}})), HasSubstr("several"));
}

TEST_F(archive, has_its_checksums_verified) {
  std::string zip = zip_of({{"g", path}});
  zip[zip.find(path)] = '7';
  EXPECT_THAT(outcome_of(zip), HasSubstr("zip archive is damaged"));
  EXPECT_THAT(outcome_from_pipe(zip), HasSubstr("zip archive is damaged"));
  std::string tgz = compressed(tar_of({{"g", path}}) + std::string(1 << 20, '\0'), ".gz");
  tgz[tgz.size() - 6] ^= 1;
  EXPECT_THAT(outcome_of(tgz), HasSubstr("gzip data is damaged"));
  EXPECT_THAT(outcome_of(tar_of({{"g", path}}).substr(0, 516)), HasSubstr("cut off"));
  EXPECT_THAT(outcome_of(zip_of({{"g", path}}).substr(0, 35)), HasSubstr("cut off"));
}

TEST_F(archive, that_is_sound_is_not_called_damaged) {
  const auto names = [](const char* cause) {
    return AllOf(HasSubstr(cause), Not(HasSubstr("damaged")));
  };
  EXPECT_THAT(outcome_of(zip_of({{"g", path + path}}, 1)), names("encrypted"));
  EXPECT_THAT(outcome_of(zip_of({{"g", path}}, 0, 9)), names("another tool"));
  EXPECT_THAT(outcome_of(zip_of({{"xl/workbook.xml", ""}, {"xl/s.xml", ""}})), names("Excel"));
  EXPECT_THAT(outcome_of(zip_of({{"META-INF/manifest.xml", ""}})), names("OpenDocument"));
  EXPECT_THAT(outcome_of(zip_of({{"a.npy", ""}, {"b.npy", ""}})), names("NumPy archive"));
  EXPECT_THAT(outcome_of(zip_of({{"g.parquet", "PAR1\x15\0"s}})), names("Parquet"));
}

TEST_F(archive, holds_the_three_files_of_graphalytics) {
  const std::string bytes = tar_of({{"g-BFS", "1 0\n"},
                                    {"g.e", "1 2\n"},
                                    {"g.properties", "graph.g.directed = true\n"},
                                    {"g.v", "1\n2\n3\n"}});
  EXPECT_EQ(outcome_of(compressed(bytes, ".zst")), "1>2 |3");
  EXPECT_THAT(outcome_from_pipe(bytes), HasSubstr("only if the archive is given by its name"));
}

TEST_F(archive, member_is_replayed_as_a_file_and_so_in_order_of_time) {
  const scratch_folder folder;
  const members files{{"a.csv", "src,dst,time\n1,2,50\n3,4,5\n"}, {"b.csv", path}};
  read_options options;
  options.member = "a.csv";
  update_reader reader(folder.write("log.zip", zip_of(files)), options, {.step = 10});
  vertex_labels labels;
  update_batch batch;
  ASSERT_TRUE(reader.read(batch, labels));
  EXPECT_EQ(labels[batch.sources.at(0)], "3");
}

TEST(foreign_format, is_named_in_its_refusal) {
  const std::vector<std::array<std::string, 3>> cases{
      {"PAR1\x15\x04\x15\0"s, "vespid.write_graph(vespid.read_graph("},
      {"ARROW1\0\0"s, "Feather"},
      {"\xFF\xFF\xFF\xFF\x78\0\0\0"s, "Arrow stream"},
      {"ORC\n\x0B\n\x03\0\0"s, "ORC"},
      {"Obj\x01\x04", "Avro"},
      {"\x89HDF\r\n\x1A\n", "HDF5"},
      {"\x93NUMPY\x01\0"s, "NumPy"},
      {"\x80\x04\x95", "pickle"},
      {"SQLite format 3\0"s, "SQLite"},
      {"\xD0\xCF\x11\xE0\xA1\xB1", "Excel"},
      {"7z\xBC\xAF\x27\x1C", "7z"},
      {"Rar!\x1A\x07", "RAR"},
      {"\x04\x22\x4D\x18", "lz4 -d"},
      {"%PDF-1.4\n1 0 obj\n", "PDF"},
      {"MATLAB 5.0 MAT-file \0\1IM"s, "MATLAB"},
      {"\xE2\x9B\xBE gt\1", "graph-tool"},
      {"\xFF\xFE"
       "a\0 \0b\0"s,
       "UTF-16"},
      {"\xFF\xFE\0\0a\0\0\0"s, "UTF-32"},
      {"\n<!DOCTYPE html>\n<html lang=en>", "HTML"},
      {"<HTML>\n<p>Moved away", "HTML"},
      {"a\0 \0b\0\n\0"s, "UTF-16"},
      {"ccopy_reg\n_reconstructor\n", "pickle"},
      {"404: Not Found", "download"},
      {"version https://git-lfs.github.com/spec/v1\noid sha256:4d\nsize 12\n", "git lfs pull"},
      {R"({"directed": false, "nodes": [], "links": []})", "JSON"},
      {"{\n  \"nodes\": [\n", "JSON"},
      {R"([{"source": 1, "target": 2}])", "JSON"},
      {"[[1, 2], [2, 3]]", "JSON"},
      {"[1, 2]\n[2, 3]\n", "JSON"},
      {"<?xml version='1.0'?>\n<!-- a > b -->\n<gexf version='1.2'>", "GEXF"},
      {"<?xml version='1.0'?>\n<graph label='XGMML'>", "not GraphML"},
      {"<edges>\n<e>1 2</e>\n</edges>", "not GraphML"},
      {"// A path\nstrict digraph \"my graph\" {\na -> b\n}", "DOT"},
      {"graph{a--b}", "DOT"},
      {">>graph6<<DQc\n", "graph6"},
      {"D|c\n", "graph6", "input.g6"},
      {"dl n=3\nformat=edgelist1\ndata:\n1 2\n", "UCINET"},
      {"nodedef>name VARCHAR,label VARCHAR\na,b\n", "GDF"},
      {"<a> <knows> <b> .\n", "RDF"},
  };
  for (const auto& [text, named, file] : cases) {
    EXPECT_THAT(error_of([&] { read_text(text, {}, file.empty() ? "input" : file); }),
                AllOf(HasSubstr(named), Not(HasSubstr("damaged"))));
  }
}

TEST(foreign_format, is_not_seen_in_ids_that_start_alike) {
  for (const std::string id : {"PAR1", "ORC1", "BZh9x", "MATLAB", "PK", "{ab-12}", "[[Page]]",
                               "[1]", "<http://a/b>", "<a>", "graph", "digraph", "dl", "version"}) {
    EXPECT_EQ(outcome_of(fmt::format("{0} z\nz {0}\n", id)), fmt::format("{0}-z z-{0}", id));
  }
  EXPECT_EQ(describe(read_text(path, {}, "misnamed.json")), path_read);
}

TEST(foreign_format, is_not_written) {
  const scratch_folder folder;
  for (const char* name : {"x.parquet", "x.zip", "x.tar.gz", "x.XLSX", "x.json.gz", "x.gexf"}) {
    EXPECT_THAT(
        error_of(
            [&] { write_graph(folder / name, read_text(path), {.format = file_format::edges}); }),
        testing::AnyOf(HasSubstr("which Vespid does not write"), HasSubstr("only by Python")));
  }
  EXPECT_EQ(folder.file_count(), 0);
}

TEST(output_file, leaves_no_part_when_the_writer_is_killed) {
  const scratch_folder folder;
  const int unnamed = ::open((folder / ".").c_str(), O_WRONLY | O_TMPFILE, 0600);
  if (unnamed < 0) GTEST_SKIP() << "this file system has no unnamed files";
  ::close(unnamed);
  const std::string file = folder.write("g.txt", path);
  const pid_t child = ::fork();
  if (child == 0) {
    output_file out(file);
    out.write(std::string(3 << 20, 'x'));
    out.finish();
    std::ignore = std::raise(SIGKILL);
  }
  ::waitpid(child, nullptr, 0);
  EXPECT_EQ(folder.file_count(), 1);
  EXPECT_EQ(contents_of(file), path);
}

}  // namespace
}  // namespace vespid::test
