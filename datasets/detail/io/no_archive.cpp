// Stands in for archive.cpp in a build without libarchive.

#include <fmt/core.h>

#include <vespid/datasets/detail/io/archive.hpp>
#include <vespid/parallel/compose.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid::detail {

// NOLINTNEXTLINE(performance-unnecessary-value-param): the real one keeps its argument.
std::unique_ptr<archive_reader> open_archive(archive_input input) {
  throw error(compose("{}: it is a {} archive, and this build has no libarchive; unpack it first",
                      message::place{input.name}, name_of(input.kind)));
}

}  // namespace vespid::detail
