#include <vespid/datasets/detail/io/byte_source.hpp>

#include <fmt/core.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <tuple>
#include <utility>

#include <vespid/parallel/error.hpp>

namespace vespid::detail {
namespace {

std::string name_of(const std::filesystem::path& file) {
  return file == "-" ? "standard input" : file.string();
}

}  // namespace

byte_source::byte_source(const std::filesystem::path& file, byte_reader next)
    : path_(file),
      name_(name_of(file)),
      opened_(nullptr, std::fclose),
      contents_{std::move(next)} {}

byte_source::byte_source(const std::filesystem::path& file, progress_callback progress)
    : path_(file),
      name_(name_of(file)),
      progress_(std::move(progress)),
      opened_(nullptr, std::fclose) {
  if (file != "-") {
    opened_.reset(std::fopen(file.c_str(), "rbe"));
    if (!opened_) fail();
    descriptor_ = ::fileno(opened_.get());
  }
  struct stat status{};
  if (::fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode)) stored_size_ = status.st_size;

  stored_.next = [this](std::span<char> into) { return read_stored(into); };
  contents_.next = [this](std::span<char> into) { return stored_.read(into); };
  for (const codec& known : codecs) {
    if (stored_.starts_with(known.signature)) {
      contents_.next = decompressing(known, contents_.next, name_);
      is_compressed_ = true;
    }
  }
}

std::size_t byte_source::fill(std::span<char> into) {
  std::size_t filled = 0;
  while (filled < into.size()) {
    const std::size_t count = read(into.subspan(filled));
    if (count == 0) break;
    filled += count;
  }
  return filled;
}

void byte_source::warm(std::uint64_t offset, std::span<char> scratch) const {
  // A failure shows again when the stretch is read.
  std::ignore = ::pread(descriptor_, scratch.data(), scratch.size(), static_cast<off_t>(offset));
}

std::size_t byte_source::peekable::read(std::span<char> into) {
  if (ahead.empty()) return next(into);
  const std::size_t count = ahead.copy(into.data(), into.size());
  ahead.erase(0, count);
  return count;
}

std::string_view byte_source::peekable::peek(std::size_t count) {
  for (char byte = 0; ahead.size() < count && next({&byte, 1}) == 1;) ahead += byte;
  return std::string_view(ahead).substr(0, count);
}

// A byte at a time, so as not to wait on a pipe for more than it takes to tell.
bool byte_source::peekable::starts_with(std::string_view signature) {
  for (std::size_t count = 1; count <= signature.size(); ++count) {
    if (peek(count) != signature.substr(0, count)) return false;
  }
  return true;
}

std::size_t byte_source::read_stored(std::span<char> into) {
  if (progress_ && is_pipe()) {
    constexpr int patience_ms = 50;
    pollfd input{.fd = descriptor_, .events = POLLIN};
    while (::poll(&input, 1, patience_ms) <= 0) progress_(stored_read_, stored_size_);
  }
  ssize_t count = -1;
  while ((count = ::read(descriptor_, into.data(), into.size())) < 0) {
    if (errno != EINTR) fail();
  }
  stored_read_ += static_cast<std::uint64_t>(count);
  if (progress_) progress_(stored_read_, stored_size_);
  return static_cast<std::size_t>(count);
}

void byte_source::fail() const {
  const std::string cause = std::generic_category().message(errno);
  throw error(fmt::format("cannot read {}: {}", name_, cause));
}

}  // namespace vespid::detail
