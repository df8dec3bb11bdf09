// gzip, bzip2, xz and zstd. A build without the library of one refuses it, and says why.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace vespid::detail {

enum class codec_id : std::uint8_t { gzip, bzip2, xz, zstd };

struct codec {
  codec_id id;
  std::string_view name;
  std::string_view extension;
  std::string_view signature;
};

inline constexpr auto codecs = std::to_array<codec>({
    {.id = codec_id::gzip, .name = "gzip", .extension = ".gz", .signature = "\x1F\x8B"},
    {.id = codec_id::bzip2, .name = "bzip2", .extension = ".bz2", .signature = "BZh"},
    {.id = codec_id::xz, .name = "xz", .extension = ".xz", .signature = "\xFD\x37zXZ"},
    {.id = codec_id::zstd, .name = "zstd", .extension = ".zst", .signature = "\x28\xB5\x2F\xFD"},
    // The parallel compressor starts with a frame for readers to skip.
    {.id = codec_id::zstd, .name = "zstd", .extension = ".zstd", .signature = "P*M\x18"},
});

/// Null if the name does not end in a codec's extension.
inline const codec* codec_by_extension(const std::filesystem::path& file) {
  for (const codec& known : codecs) {
    if (file.extension() == known.extension) return &known;
  }
  return nullptr;
}

inline std::filesystem::path without_codec_extension(std::filesystem::path file) {
  if (codec_by_extension(file) != nullptr) file.replace_extension();
  return file;
}

/// Fills some of the span and says how much: 0 only at the end.
using byte_reader = std::function<std::size_t(std::span<char>)>;
/// Takes the next bytes. None at all mean the end.
using byte_writer = std::function<void(std::string_view)>;

/// Reading throws invalid_input, naming `file`, if the data is damaged or cut off. It gives
/// what it can before it asks for more, so a live pipe may be compressed.
byte_reader decompressing(const codec& kind, byte_reader packed, const std::string& file);
/// What it writes has a checksum.
byte_writer compressing(const codec& kind, byte_writer packed, const std::string& file);

}  // namespace vespid::detail
