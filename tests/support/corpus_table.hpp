// The rows of the corpus's expected.tsv. Its figures are of the undirected, unweighted graph
// without loops.
#pragma once

#include <cstdint>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include <vespid/config.hpp>

#include "corpus.hpp"

namespace vespid::test {

struct corpus_row {
  std::string file;
  std::string format;
  std::uint64_t vertices = 0;
  std::uint64_t edges = 0;
  std::uint64_t components = 0;
  std::uint64_t largest_component = 0;
  std::uint64_t triangles = 0;
  std::uint64_t max_core = 0;
  std::string source;
  std::uint64_t reached = 0;
  std::uint64_t max_depth = 0;
  std::uint64_t sum_depth = 0;
  double modularity = 0;
  std::vector<std::string> options;
};

// Unoptimised, and under a sanitizer, the large files would take minutes.
#ifdef NDEBUG
inline constexpr std::uint64_t most_corpus_edges = ~std::uint64_t{0};
#else
inline constexpr std::uint64_t most_corpus_edges = 3000;
#endif

/// Those that this build can read; none if there is no corpus. One file is there to be refused, and
/// is left out.
inline std::vector<corpus_row> corpus_rows() {
  std::vector<corpus_row> rows;
  std::ifstream table(corpus_folder() / "expected.tsv");
  std::string line;
  for (std::getline(table, line); std::getline(table, line);) {
    std::istringstream in(line);
    corpus_row row;
    in >> row.file >> row.format >> row.vertices >> row.edges >> row.components >>
        row.largest_component >> row.triangles >> row.max_core >> row.source >> row.reached >>
        row.max_depth >> row.sum_depth >> row.modularity;
    for (std::string word; in >> word && word != "-";) row.options.push_back(word);
    const bool readable = VESPID_WITH_GZIP || !row.file.ends_with(".gz");
    row.file = corpus_folder() / row.file;
    if (readable && row.edges <= most_corpus_edges && row.format != "metis-nonconforming")
      rows.push_back(row);
  }
  return rows;
}

}  // namespace vespid::test
