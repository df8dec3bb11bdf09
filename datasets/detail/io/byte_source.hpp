// Where a reader's bytes come from: a file or standard input, unpacked if it is compressed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <vespid/datasets/detail/io/compression.hpp>
#include <vespid/datasets/read_options.hpp>

namespace vespid::detail {

/// "-" is standard input. Every failure throws error, naming the file.
class byte_source {
 public:
  explicit byte_source(const std::filesystem::path& file, progress_callback progress = {});
  /// A pipe of that name, whose plain contents come from `next`.
  byte_source(const std::filesystem::path& file, byte_reader next);
  byte_source(const byte_source&) = delete;
  byte_source& operator=(const byte_source&) = delete;
  ~byte_source() = default;

  /// Waits for at least one byte but not for more, and returns 0 at the end.
  std::size_t read(std::span<char> into) { return contents_.read(into); }
  /// Returns less than the span's size only at the end.
  std::size_t fill(std::span<char> into);
  /// The next `count` bytes, or all that remain. They are still there to be read.
  std::string_view peek(std::size_t count) { return contents_.peek(count); }
  /// Brings a stretch of a plain file into this core's cache, so that reading it there is quick.
  /// Any thread may call it at any time.
  void warm(std::uint64_t offset, std::span<char> scratch) const;

  /// What messages call it.
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] bool is_plain_file() const { return !is_pipe() && !is_compressed_; }
  [[nodiscard]] bool is_pipe() const { return !stored_size_; }
  /// The size on disk, which a pipe does not have.
  [[nodiscard]] std::optional<std::uint64_t> stored_size() const { return stored_size_; }
  [[nodiscard]] std::uint64_t stored_bytes_read() const { return stored_read_; }

 private:
  struct peekable {
    std::size_t read(std::span<char> into);
    std::string_view peek(std::size_t count);
    bool starts_with(std::string_view signature);

    byte_reader next;
    std::string ahead;
  };

  std::size_t read_stored(std::span<char> into);
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  std::string name_;
  progress_callback progress_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> opened_;  // Null for standard input.
  int descriptor_ = 0;
  std::optional<std::uint64_t> stored_size_;
  std::uint64_t stored_read_ = 0;
  bool is_compressed_ = false;
  peekable stored_;
  peekable contents_;
};

}  // namespace vespid::detail
