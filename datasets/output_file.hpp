// A file that appears whole or not at all: it gets its name only once it is on the disk.
#pragma once

#include <fmt/core.h>

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

#include <vespid/datasets/detail/io/compression.hpp>

namespace vespid {

inline bool is_standard_output(const std::filesystem::path& file) {
  return file == "-" || file == "/dev/stdout";
}

/// Throws invalid_input if a file of this name would be taken for an archive or a foreign format.
void check_output_name(const std::filesystem::path& file);

/// "-" is standard output. That, a pipe or a device cannot be replaced, and is written directly.
/// A name that ends in .gz, .bz2, .xz or .zst is compressed.
/// Every failure throws file_error, naming the file.
class output_file {
 public:
  explicit output_file(std::filesystem::path file);
  output_file(const output_file&) = delete;
  output_file& operator=(const output_file&) = delete;
  /// Without a commit, leaves whatever was there before.
  ~output_file();

  /// Fails as opening would, so that a mistyped name is found before the work and not after it.
  static void check(const std::filesystem::path& file);

  /// For a handler of signals that end the process. Where a file system has no unnamed files, as
  /// NFS has not, unfinished ones have hidden names, and this removes them.
  static void remove_drafts() noexcept;

  template <class... Values>
  void print(fmt::format_string<Values...> pattern, Values&&... values) {
    write(fmt::format(pattern, std::forward<Values>(values)...));
  }

  void write(std::string_view bytes) {
    pending_ += bytes;
    if (pending_.size() >= block_size) flush();
  }

  /// Writes users' text as a cell of CSV, which a spreadsheet will not take for a formula.
  void write_cell(std::string_view text);

  /// Gets everything onto the disk. Files that belong together all do so before the first commits.
  void finish();
  /// Finishes, and gives the file its name.
  void commit();

 private:
  static constexpr std::size_t block_size = std::size_t{1} << 20;

  void open_draft();
  void name_draft(const std::function<int(const char*)>& create);
  void forget_draft();
  void sync_folder() const;
  void flush();
  void write_stored(std::string_view bytes) const;
  [[noreturn]] void fail() const;

  std::filesystem::path file_;
  std::filesystem::path target_;  // file_ with its links followed; empty if it is written directly.
  std::filesystem::path draft_;   // The hidden name that it has so far, if any.
  int descriptor_ = -1;
  detail::byte_writer sink_;  // Empty once finished.
  std::string pending_;
};

}  // namespace vespid
