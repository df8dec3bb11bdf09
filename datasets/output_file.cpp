#include <vespid/datasets/output_file.hpp>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <string_view>
#include <system_error>

#include <vespid/datasets/detail/io/foreign_formats.hpp>
#include <vespid/datasets/detail/text/row.hpp>
#include <vespid/parallel/compose.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid {
namespace {

namespace fs = std::filesystem;

bool is_pipe_or_device(const fs::path& file) {
  std::error_code ignored;
  return fs::is_other(file, ignored);
}

// Linking this path gives a name to an open file that has none.
std::string path_of(int descriptor) { return fmt::format("/proc/self/fd/{}", descriptor); }

// A signal handler reads these, so they take no lock. The program writes at most four files at
// once.
std::array<std::atomic<const char*>, 16> named_drafts;

void replace_named_draft(const char* old_name, const char* new_name) {
  for (auto& slot : named_drafts) {
    if (const char* held = old_name; slot.compare_exchange_strong(held, new_name)) return;
  }
}

}  // namespace

void check_output_name(const fs::path& file) { detail::refuse_foreign_output(file); }

output_file::output_file(fs::path file) : file_(std::move(file)) {
  sink_ = [this](std::string_view bytes) { write_stored(bytes); };
  if (const detail::codec* kind = detail::codec_by_extension(file_)) {
    sink_ = detail::compressing(*kind, sink_, file_);
  }

  if (is_standard_output(file_)) {
    descriptor_ = ::dup(STDOUT_FILENO);
  } else if (is_pipe_or_device(file_)) {
    descriptor_ = ::open(file_.c_str(), O_WRONLY | O_CLOEXEC);
  } else {
    open_draft();
  }
  if (descriptor_ < 0) fail();
}

output_file::~output_file() {
  if (descriptor_ >= 0) ::close(descriptor_);
  if (!draft_.empty()) ::unlink(draft_.c_str());
  forget_draft();
}

void output_file::check(const fs::path& file) {
  // Closing a pipe would tell its reader that all has been written.
  if (!is_pipe_or_device(file)) const output_file trial(file);
}

void output_file::open_draft() {
  std::error_code unresolved;
  target_ = fs::weakly_canonical(file_, unresolved);
  if (unresolved) target_ = file_;
  if (!target_.has_parent_path()) target_ = "." / target_;

  struct stat old{};
  const bool replaces = ::stat(target_.c_str(), &old) == 0;
  if (replaces) {
    // Renaming would get past a read-only file, and fail on a folder only at the end.
    const int probe = ::open(target_.c_str(), O_WRONLY | O_CLOEXEC);
    if (probe < 0) fail();
    ::close(probe);
  }
  // A file without a name vanishes with the process, however that ends.
  descriptor_ = ::open(target_.parent_path().c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666);
  if (descriptor_ >= 0 && ::access(path_of(descriptor_).c_str(), F_OK) != 0) {
    ::close(std::exchange(descriptor_, -1));
  }
  if (descriptor_ < 0) {
    name_draft([this](const char* name) {
      return descriptor_ = ::open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    });
  }
  if (replaces) ::fchmod(descriptor_, old.st_mode & 0777);
}

void output_file::name_draft(const std::function<int(const char*)>& create) {
  for (int attempt = 0; draft_.empty(); ++attempt) {
    fs::path name = target_.parent_path() / fmt::format(".vespid-{}-{}.part", ::getpid(), attempt);
    if (create(name.c_str()) >= 0) {
      draft_ = std::move(name);
    } else if (errno != EEXIST) {
      fail();
    }
  }
  replace_named_draft(nullptr, draft_.c_str());
}

void output_file::forget_draft() {
  replace_named_draft(draft_.c_str(), nullptr);
  draft_.clear();
}

void output_file::remove_drafts() noexcept {
  for (const auto& slot : named_drafts) {
    if (const char* const name = slot) ::unlink(name);
  }
}

void output_file::flush() {
  if (!pending_.empty()) sink_(pending_);
  pending_.clear();
}

void output_file::write_stored(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail();
    if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
  }
}

void output_file::write_cell(std::string_view text) { write(detail::cell_for(std::string(text))); }

void output_file::finish() {
  if (!sink_) return;
  flush();
  std::exchange(sink_, {})("");
  if (!target_.empty() && ::fsync(descriptor_) != 0) fail();
}

void output_file::commit() {
  finish();
  if (target_.empty()) return;
  const auto link_as = [this](const char* name) {
    return ::linkat(AT_FDCWD, path_of(descriptor_).c_str(), AT_FDCWD, name, AT_SYMLINK_FOLLOW);
  };
  // A link cannot replace a file, so that takes a hidden name and a rename.
  if (draft_.empty() && link_as(target_.c_str()) != 0) name_draft(link_as);
  if (!draft_.empty() && ::rename(draft_.c_str(), target_.c_str()) != 0) fail();
  forget_draft();
  sync_folder();
}

// Until its folder is synced, a power cut can take the new name back. A folder that may not be read
// cannot be synced, and some file systems sync none.
void output_file::sync_folder() const {
  const int folder = ::open(target_.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (folder < 0) return;
  const int problem = ::fsync(folder) == 0 ? 0 : errno;
  ::close(folder);
  errno = problem;
  if (problem != 0 && problem != EINVAL && problem != ENOTSUP) fail();
}

void output_file::fail() const {
  const int number = errno;
  const std::string cause = std::generic_category().message(number);
  throw file_error(number, compose("cannot write {}: {}", message::place{file_.string()}, cause));
}

}  // namespace vespid
