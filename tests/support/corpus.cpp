#include "corpus.hpp"

#include <cstdlib>

#include <vespid/config.hpp>

namespace vespid::test {

std::filesystem::path corpus_folder() {
  const char* chosen = std::getenv("VESPID_CORPUS");
  return chosen != nullptr ? chosen : VESPID_DEFAULT_CORPUS;
}

bool can_read(const std::filesystem::path& file) {
  return std::filesystem::exists(file) && (VESPID_WITH_GZIP || file.extension() != ".gz");
}

}  // namespace vespid::test
