#include <vespid/datasets/detail/io/byte_source.hpp>

#include <fmt/core.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <system_error>
#include <tuple>
#include <utility>

#include <vespid/datasets/detail/io/foreign_formats.hpp>
#include <vespid/datasets/detail/io/member_choice.hpp>
#include <vespid/datasets/detail/limits.hpp>
#include <vespid/parallel/compose.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid::detail {
namespace {

constexpr std::size_t tar_block = 512;

std::string name_of(const std::filesystem::path& file) {
  return file == "-" ? "standard input" : file.string();
}

const codec* codec_of(std::string_view start) {
  // bzip2's signature is also the start of a name, but a name has no block size and block after it.
  const std::string_view block = start.substr(std::min<std::size_t>(start.size(), 4), 2);
  if (start.starts_with("BZh") && block.size() == 2 && block != "1A" && block != "\x17r") {
    return nullptr;
  }
  for (const codec& known : codecs) {
    if (start.starts_with(known.signature)) return &known;
  }
  return nullptr;
}

std::optional<archive_kind> archive_kind_of(std::string_view start) {
  if (start.starts_with("PK\3\4") || start.starts_with("PK\5\6")) return archive_kind::zip;
  if (start.size() < tar_block || start.find('\0') >= tar_block) return std::nullopt;
  if (start.substr(257).starts_with("ustar")) return archive_kind::tar;
  // The oldest tar headers have only their checksum, in octal, to be known by.
  constexpr std::size_t checksum_at = 148;
  unsigned sum = 0;
  for (std::size_t i = 0; i < tar_block; ++i) {
    sum += i - checksum_at < 8 ? ' ' : static_cast<unsigned char>(start[i]);
  }
  unsigned stated = 0;
  std::from_chars(&start[checksum_at], &start[checksum_at + 8], stated, 8);
  return sum == stated ? std::optional(archive_kind::tar) : std::nullopt;
}

}  // namespace

byte_source::byte_source(const std::filesystem::path& file, byte_reader next)
    : file_(file), path_(file), name_(name_of(file)), opened_(nullptr, std::fclose) {
  layers_.push_back({std::move(next)});
}

byte_source::byte_source(const std::filesystem::path& file, progress_callback progress,
                         std::string member)
    : file_(file),
      path_(file),
      name_(name_of(file)),
      progress_(std::move(progress)),
      opened_(nullptr, std::fclose),
      wanted_(std::move(member)) {
  if (file != "-") {
    opened_.reset(std::fopen(file.c_str(), "rbe"));
    if (!opened_) fail();
    descriptor_ = ::fileno(opened_.get());
  }
  if (struct stat status{}; ::fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode)) {
    origin_ = ::lseek(descriptor_, 0, SEEK_CUR);
    if (origin_ >= 0) stored_size_ = status.st_size;
  }

  start_reading();
  if (const auto kind = archive_kind_of(layers_.back().start())) {
    list_members(*kind);
    open_member(*kind);
    add_decompressors();
    if (archive_kind_of(layers_.back().start())) {
      throw invalid_input(compose("{}: it is an archive in an archive; unpack the outer one first",
                                  message::place{name_}));
    }
  } else if (!wanted_.empty()) {
    throw invalid_input(compose("{}: it is no zip or tar archive, so it has no member {}",
                                message::place{name_}, shown_name(wanted_)));
  }
  refuse_foreign_bytes(layers_.back().start(), name_);
}

void byte_source::start_reading() {
  stored_read_ = 0;
  layers_.clear();
  layers_.push_back({[this](std::span<char> into) { return read_stored(into); }});
  add_decompressors();
}

void byte_source::add_decompressors() {
  for (std::size_t depth = 0; const codec* kind = codec_of(layers_.back().start()); ++depth) {
    if (depth == most_compressions) {
      throw invalid_input(
          compose("{}: it is compressed more than {} times over", message::place{name_}, depth));
    }
    layers_.push_back(
        {decompressing(*kind, std::bind_front(&layer::read, &layers_.back()), name_)});
  }
}

archive_input byte_source::as_archive(archive_kind kind) {
  archive_input input{
      .kind = kind, .name = name_, .read = std::bind_front(&layer::read, &layers_.back())};
  // A zip archive's true list of members is at its end.
  if (kind == archive_kind::zip && is_plain_file()) {
    input.seek = [this](std::int64_t offset, int whence) {
      layer& stored = layers_.front();
      const std::size_t unread = stored.ahead.size() - stored.taken;
      if (whence == SEEK_CUR) offset += std::int64_t(stored_read_ - unread);
      if (whence == SEEK_END) offset += std::int64_t(stored_size_.value_or(0)) - origin_;
      if (offset < 0) return std::int64_t{-1};
      stored.taken = stored.ahead.size();
      stored_read_ = offset;
      return offset;
    };
  }
  return input;
}

// Listing the members takes a pass of its own. A short pipe is held in memory to be read twice.
void byte_source::list_members(archive_kind kind) {
  archive_input input = as_archive(kind);
  if (is_pipe()) {
    const std::string_view held = peek(longest_held_archive + 1);
    if (held.size() > longest_held_archive) return;
    input.read = [left = held](std::span<char> into) mutable {
      const std::size_t count = left.copy(into.data(), into.size());
      left.remove_prefix(count);
      return count;
    };
  }
  archive_ = open_archive(std::move(input));
  while (next_member()) {
  }
  archive_.reset();
  has_all_members_ = true;
  if (kind == archive_kind::zip) refuse_foreign_archive(members_, name_);
  if (!is_pipe()) start_reading();
}

std::optional<archive_member> byte_source::next_member() {
  std::optional<archive_member> found = archive_->next();
  if (found && !has_all_members_) members_.push_back(found->name);
  return found;
}

// In a long pipe the first member that could be chosen is read, and finish_archive checks the
// choice.
void byte_source::open_member(archive_kind kind) {
  const std::string chosen = has_all_members_ ? choose_member(members_, wanted_, name_) : "";
  layer& packed = layers_.back();
  archive_ = open_archive(as_archive(kind));
  std::optional<archive_member> found = next_member();
  while (found &&
         !(has_all_members_ ? found->name == chosen : could_be_chosen(found->name, wanted_))) {
    found = next_member();
  }
  if (!found) {
    throw invalid_input(
        compose("{}: name its member, as in {}", message::place{name_},
                option("member", shown_name(choose_member(members_, wanted_, name_)))));
  }
  path_ = found->name;
  member_size_ = found->size;
  name_ += ": " + shown_name(found->name);
  layers_.push_back({[this, &packed, ended = false](std::span<char> into) mutable {
    const std::size_t count = ended ? 0 : archive_->read(into);
    if (count == 0 && !std::exchange(ended, true)) finish_archive(packed);
    return count;
  }});
}

void byte_source::finish_archive(layer& packed) {
  if (!has_all_members_) {
    while (next_member()) {
    }
    const std::string chosen = choose_member(members_, wanted_, name_of(file_));
    if (chosen != path_.native()) {
      throw invalid_input(compose("{}: a pipe cannot be read again; give {}", message::place{name_},
                                  option("member", shown_name(chosen))));
    }
  }
  // A compressed archive has its checksum at the very end.
  if (&packed == &layers_.front()) return;
  for (std::array<char, 1 << 16> rest; packed.read(rest) > 0;) {
  }
}

bool byte_source::has_beside(const std::filesystem::path& other) const {
  std::error_code absent;
  if (!is_member()) return std::filesystem::exists(other, absent);
  return can_open_beside() && std::ranges::count(members_, other.native()) > 0;
}

byte_source byte_source::open_beside(const std::filesystem::path& other) const {
  return is_member() ? byte_source(file_, {}, other) : byte_source(other);
}

std::uint64_t byte_source::likely_size() const {
  const std::uint64_t stored = stored_size_.value_or(0);
  return is_member() ? std::min(stored, member_size_.value_or(0)) : stored;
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
  // A failure is ignored here, since it recurs when the stretch is read.
  std::ignore = ::pread(descriptor_, scratch.data(), scratch.size(), static_cast<off_t>(offset));
}

std::size_t byte_source::layer::read(std::span<char> into) {
  if (taken == ahead.size()) return next(into);
  const std::size_t count = ahead.copy(into.data(), into.size(), taken);
  taken += count;
  return count;
}

std::string_view byte_source::layer::peek(std::size_t count) {
  ahead.erase(0, std::exchange(taken, 0));
  for (std::array<char, 4096> block; ahead.size() < count;) {
    const std::size_t more = next(block);
    if (more == 0) break;
    ahead.append(block.data(), more);
  }
  return std::string_view(ahead).substr(0, count);
}

std::string_view byte_source::layer::start() {
  const auto shows_enough = [&] {
    constexpr std::size_t longest_signature = 6;
    if (ahead.size() >= longest_signature && codec_of(ahead) != nullptr) return true;
    const bool has_line = ahead.find_first_of("\r\n") != std::string::npos;
    return ahead.size() >= tar_block || (has_line && ahead.find('\0') == std::string::npos);
  };
  for (std::size_t held = 0; !shows_enough() && peek(held + 1).size() > held;) held = ahead.size();
  return ahead;
}

std::size_t byte_source::read_stored(std::span<char> into) {
  if (progress_ && is_pipe()) {
    constexpr int patience_ms = 50;
    pollfd input{.fd = descriptor_, .events = POLLIN};
    while (::poll(&input, 1, patience_ms) <= 0) progress_(stored_read_, stored_size_);
  }
  // All sources of standard input share one descriptor, so a file's own offset is never moved.
  const auto offset = static_cast<off_t>(origin_ + stored_read_);
  ssize_t count = -1;
  while ((count = is_pipe() ? ::read(descriptor_, into.data(), into.size())
                            : ::pread(descriptor_, into.data(), into.size(), offset)) < 0) {
    if (errno != EINTR) fail();
  }
  stored_read_ += static_cast<std::uint64_t>(count);
  if (progress_) progress_(stored_read_, stored_size_);
  return static_cast<std::size_t>(count);
}

void byte_source::fail() const {
  const int number = errno;
  const std::string cause = std::generic_category().message(number);
  throw file_error(number, compose("cannot read {}: {}", message::place{name_}, cause));
}

}  // namespace vespid::detail
