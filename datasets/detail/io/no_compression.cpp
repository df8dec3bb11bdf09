// Stands in for compression.cpp in a build without zlib, libbz2, liblzma or libzstd.

#include <fmt/core.h>

#include <vespid/datasets/detail/io/compression.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid::detail {

// NOLINTBEGIN(performance-unnecessary-value-param): the real ones keep their argument.
byte_reader decompressing(const codec& kind, byte_reader /*packed*/, const std::string& file) {
  throw error(
      fmt::format("{}: it is compressed, and this build has no compression; unpack it with {} -d",
                  file, kind.name));
}

byte_writer compressing(const codec& kind, byte_writer /*packed*/, const std::string& file) {
  throw error(fmt::format("cannot write {}: this build has no compression, which {} needs", file,
                          kind.name));
}
// NOLINTEND(performance-unnecessary-value-param)

}  // namespace vespid::detail
