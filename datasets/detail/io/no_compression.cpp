// Stands in for compression.cpp in a build without zlib, libbz2, liblzma or libzstd.

#include <fmt/core.h>

#include <vespid/datasets/detail/io/compression.hpp>
#include <vespid/parallel/compose.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid::detail {

// NOLINTBEGIN(performance-unnecessary-value-param): the real ones keep their argument.
byte_reader decompressing(const codec& kind, byte_reader /*packed*/, const std::string& file) {
  throw error(
      compose("{}: it is compressed, and this build has no compression; unpack it with {} -d",
              message::place{std::string(file)}, kind.name));
}

byte_writer compressing(const codec& kind, byte_writer /*packed*/, const std::string& file) {
  throw error(compose("cannot write {}: this build has no compression, which {} needs",
                      message::place{std::string(file)}, kind.name));
}
// NOLINTEND(performance-unnecessary-value-param)

}  // namespace vespid::detail
