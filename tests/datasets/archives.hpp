// Builds zip and tar archives byte by byte, from their specifications and without libarchive.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <vespid/datasets/output_file.hpp>

#include "scratch_folder.hpp"

namespace vespid::test {

/// Names and contents. A name that ends in / is a folder.
using members = std::vector<std::pair<std::string, std::string>>;

inline std::string tar_of(const members& files) {
  std::string archive;
  for (const auto& [name, contents] : files) {
    std::string header(512, '\0');
    const auto put = [&](std::size_t at, const std::string& text) { text.copy(&header[at], 100); };
    put(0, name);
    put(100, "0000644");
    put(124, fmt::format("{:011o}", contents.size()));
    put(148, "        ");
    put(156, name.ends_with('/') ? "5" : "0");
    put(257, "ustar  ");
    unsigned sum = 0;
    for (const unsigned char c : header) sum += c;
    put(148, fmt::format("{:06o}", sum) + '\0');
    archive += header + contents + std::string(-contents.size() % 512, '\0');
  }
  return archive + std::string(1024, '\0');
}

inline std::string little_endian(std::uint64_t value, std::size_t bytes) {
  return {reinterpret_cast<const char*>(&value), bytes};
}

inline std::uint32_t crc32_of(std::string_view bytes) {
  std::uint32_t crc = ~0U;
  for (const unsigned char c : bytes) {
    crc ^= c;
    for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1) ^ ((crc & 1) * 0xEDB88320);
  }
  return ~crc;
}

/// The contents are stored as they are, whatever `method` says. The usual flag means UTF-8 names.
inline std::string zip_of(const members& files, unsigned flags = 1 << 11, unsigned method = 0) {
  const auto zeros = [](std::size_t count) { return std::string(count, '\0'); };
  std::string body;
  std::string directory;
  for (const auto& [name, contents] : files) {
    const std::string size = little_endian(contents.size(), 4);
    const std::string facts = fmt::format(
        "{}{}{}{}{}{}{}{}", little_endian(20, 2), little_endian(flags, 2), little_endian(method, 2),
        zeros(4), little_endian(crc32_of(contents), 4), size, size, little_endian(name.size(), 4));
    directory += fmt::format("PK\1\2{}{}{}{}{}", little_endian(20, 2), facts, zeros(10),
                             little_endian(body.size(), 4), name);
    body += fmt::format("PK\3\4{}{}{}", facts, name, contents);
  }
  const std::string count = little_endian(files.size(), 2);
  return fmt::format("{}{}PK\5\6{}{}{}{}{}{}", body, directory, zeros(4), count, count,
                     little_endian(directory.size(), 4), little_endian(body.size(), 4), zeros(2));
}

/// As Vespid writes it under this extension.
inline std::string compressed(std::string_view bytes, const std::string& extension) {
  const scratch_folder folder;
  output_file out(folder / ("file" + extension));
  out.write(bytes);
  out.commit();
  return contents_of(folder / ("file" + extension));
}

}  // namespace vespid::test
