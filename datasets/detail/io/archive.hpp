// Reads zip and tar archives where they are. A build without libarchive refuses them, and says why.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <vespid/datasets/detail/io/compression.hpp>

namespace vespid::detail {

enum class archive_kind : std::uint8_t { zip, tar };

inline std::string_view name_of(archive_kind kind) {
  return kind == archive_kind::zip ? "zip" : "tar";
}

struct archive_input {
  archive_kind kind;
  std::string name;  ///< What messages call it.
  byte_reader read;
  /// As lseek. Empty where the bytes can only be read in order.
  std::function<std::int64_t(std::int64_t offset, int whence)> seek;
};

struct archive_member {
  std::string name;
  std::optional<std::uint64_t> size;  ///< As the archive claims, if it does ahead of the contents.
};

/// Walks through an archive's files once. It throws invalid_input if they cannot be unpacked.
class archive_reader {
 public:
  virtual ~archive_reader() = default;

  /// Passes over folders and links, and over what is left of the member before.
  virtual std::optional<archive_member> next() = 0;
  /// The member's contents. It returns 0 at their end, once any checksum has been verified.
  virtual std::size_t read(std::span<char> into) = 0;
};

std::unique_ptr<archive_reader> open_archive(archive_input input);

}  // namespace vespid::detail
