// The public graph files, which live outside the repository.
#pragma once

#include <filesystem>

namespace vespid::test {

/// $VESPID_CORPUS, or ../shared/corpus beside the checkout. Tests skip if it does not exist.
std::filesystem::path corpus_folder();

/// Whether a file of the corpus is there, and this build can unpack it.
bool can_read(const std::filesystem::path& file);

}  // namespace vespid::test
