// Where a reader's bytes come from: a file, standard input or a member of an archive, unpacked.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <deque>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <vespid/datasets/detail/io/archive.hpp>
#include <vespid/datasets/detail/io/compression.hpp>
#include <vespid/datasets/read_options.hpp>

namespace vespid::detail {

/// "-" is standard input. Every failure throws error, naming the file.
class byte_source {
 public:
  /// `member` is as read_options has it.
  explicit byte_source(const std::filesystem::path& file, progress_callback progress = {},
                       std::string member = {});
  /// A pipe of that name, whose plain contents come from `next`.
  byte_source(const std::filesystem::path& file, byte_reader next);
  byte_source(const byte_source&) = delete;
  byte_source& operator=(const byte_source&) = delete;
  ~byte_source() = default;

  /// Waits for at least one byte but not for more, and returns 0 at the end.
  std::size_t read(std::span<char> into) { return layers_.back().read(into); }
  /// Returns less than the span's size only at the end.
  std::size_t fill(std::span<char> into);
  /// The next `count` bytes, or all that remain. They are still there to be read.
  std::string_view peek(std::size_t count) { return layers_.back().peek(count); }
  /// Brings a stretch of a plain file into this core's cache, so that reading it there is quick.
  /// Any thread may call it at any time.
  void warm(std::uint64_t offset, std::span<char> scratch) const;

  /// What messages call it.
  [[nodiscard]] const std::string& name() const { return name_; }
  /// The name of what is read, whose extension may suggest a format: the member's, or the file's.
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] bool is_plain_file() const { return !is_pipe() && layers_.size() == 1; }
  [[nodiscard]] bool is_pipe() const { return !stored_size_; }
  /// The size on disk, which a pipe does not have.
  [[nodiscard]] std::optional<std::uint64_t> stored_size() const { return stored_size_; }
  [[nodiscard]] std::uint64_t stored_bytes_read() const { return stored_read_; }
  /// What to reserve memory for: no more than is on disk, nor than is to be read. 0 for a pipe.
  [[nodiscard]] std::uint64_t likely_size() const;

  [[nodiscard]] bool is_member() const { return archive_ != nullptr; }
  /// The archive's files. Those of a long pipe are known only as far as it has been read.
  [[nodiscard]] const std::vector<std::string>& members() const { return members_; }
  /// Whether the other members can be opened, which takes opening the archive again.
  [[nodiscard]] bool can_open_beside() const { return !is_member() || (opened_ && !is_pipe()); }
  /// Whether a file of this name is in the same archive, or else on disk, and can be opened.
  [[nodiscard]] bool has_beside(const std::filesystem::path& other) const;
  [[nodiscard]] byte_source open_beside(const std::filesystem::path& other) const;

 private:
  struct layer {
    std::size_t read(std::span<char> into);
    std::string_view peek(std::size_t count);
    /// The first line or more, which is all that a live pipe may be waited for.
    std::string_view start();

    byte_reader next;
    std::string ahead;
    std::size_t taken = 0;  // Of `ahead`.
  };

  void start_reading();
  void add_decompressors();
  [[nodiscard]] archive_input as_archive(archive_kind kind);
  void list_members(archive_kind kind);
  void open_member(archive_kind kind);
  std::optional<archive_member> next_member();
  void finish_archive(layer& packed);

  std::size_t read_stored(std::span<char> into);
  [[noreturn]] void fail() const;

  std::filesystem::path file_;
  std::filesystem::path path_;
  std::string name_;
  progress_callback progress_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> opened_;  // Null for standard input.
  int descriptor_ = 0;
  std::int64_t origin_ = 0;  // Where the file's contents begin: standard input may be part read.
  std::optional<std::uint64_t> stored_size_;
  std::uint64_t stored_read_ = 0;
  std::deque<layer> layers_;  // Each unpacks the one before.

  std::string wanted_;
  std::vector<std::string> members_;
  bool has_all_members_ = false;
  std::optional<std::uint64_t> member_size_;
  std::unique_ptr<archive_reader> archive_;
};

}  // namespace vespid::detail
