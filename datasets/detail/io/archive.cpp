#include <vespid/datasets/detail/io/archive.hpp>

#include <archive.h>
#include <archive_entry.h>
#include <fmt/core.h>

#include <array>
#include <clocale>
#include <exception>
#include <new>
#include <utility>

#include <vespid/parallel/compose.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid::detail {
namespace {

// libarchive gives names in the thread's locale, and in the C locale none that is not ASCII.
class utf8_locale {
 public:
  utf8_locale() : before_(::uselocale(shared())) {}
  utf8_locale(const utf8_locale&) = delete;
  utf8_locale& operator=(const utf8_locale&) = delete;
  ~utf8_locale() { ::uselocale(before_); }

 private:
  static locale_t shared() {
    static const locale_t utf8 = ::newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    return utf8;
  }

  locale_t before_;
};

// libarchive's own decompressors stay off: its gzip reader verifies no checksum.
class libarchive_reader final : public archive_reader {
 public:
  explicit libarchive_reader(archive_input input) : input_(std::move(input)) {
    archive* const handle = archive_.get();
    if (handle == nullptr) throw std::bad_alloc();
    if (input_.kind == archive_kind::zip) {
      archive_read_support_format_zip(handle);
    } else {
      archive_read_support_format_tar(handle);
    }
    archive_read_set_callback_data(handle, this);
    archive_read_set_read_callback(handle, on_read);
    if (input_.seek) archive_read_set_seek_callback(handle, on_seek);
    if (archive_read_open1(handle) != ARCHIVE_OK) fail();
  }

  std::optional<archive_member> next() override {
    const utf8_locale scope;
    while (true) {
      const int code = archive_read_next_header(archive_.get(), &entry_);
      if (code == ARCHIVE_EOF && !failure_) return std::nullopt;
      if (code != ARCHIVE_OK && code != ARCHIVE_WARN) fail();
      if (archive_entry_filetype(entry_) != AE_IFREG || archive_entry_hardlink(entry_) != nullptr) {
        continue;
      }
      const char* const name = archive_entry_pathname(entry_);
      archive_member found{.name = name != nullptr ? name : "?"};
      if (archive_entry_size_is_set(entry_) != 0) found.size = archive_entry_size(entry_);
      return found;
    }
  }

  std::size_t read(std::span<char> into) override {
    if (archive_entry_is_encrypted(entry_) != 0) {
      throw invalid_input(compose("{}: it is encrypted; unpack it with its password first",
                                  message::place{input_.name}));
    }
    const la_ssize_t count = archive_read_data(archive_.get(), into.data(), into.size());
    if (count < 0) fail();
    return static_cast<std::size_t>(count);
  }

 private:
  // An exception must not pass through C, so it waits until libarchive has returned.
  template <class Call>
  static std::int64_t guarded(void* reader, Call call) noexcept {
    auto& self = *static_cast<libarchive_reader*>(reader);
    try {
      return static_cast<std::int64_t>(call(self));
    } catch (...) {
      self.failure_ = std::current_exception();
      return ARCHIVE_FATAL;
    }
  }

  static la_ssize_t on_read(archive* /*handle*/, void* reader, const void** bytes) {
    return guarded(reader, [&](libarchive_reader& self) {
      *bytes = self.buffer_.data();
      return self.input_.read(self.buffer_);
    });
  }

  static la_int64_t on_seek(archive* /*handle*/, void* reader, la_int64_t offset, int whence) {
    return guarded(reader,
                   [&](libarchive_reader& self) { return self.input_.seek(offset, whence); });
  }

  [[noreturn]] void fail() const {
    if (failure_) std::rethrow_exception(failure_);
    const char* const words = archive_error_string(archive_.get());
    std::string_view cause = words != nullptr ? words : "it ends too soon";
    cause = cause.substr(0, cause.find('\n'));
    // libarchive has one error code for a fault and for a method that it lacks, such as Deflate64.
    const std::string_view verdict = cause.starts_with("Unsupported")
                                         ? "must be unpacked by another tool first"
                                         : "is damaged or cut off";
    throw invalid_input(compose("{}: the {} archive {} ({})", message::place{input_.name},
                                name_of(input_.kind), verdict, cause));
  }

  archive_input input_;
  std::exception_ptr failure_;
  std::array<char, std::size_t{1} << 16> buffer_{};
  std::unique_ptr<archive, int (*)(archive*)> archive_{archive_read_new(), archive_read_free};
  archive_entry* entry_ = nullptr;  // The archive owns it.
};

}  // namespace

std::unique_ptr<archive_reader> open_archive(archive_input input) {
  return std::make_unique<libarchive_reader>(std::move(input));
}

}  // namespace vespid::detail
