// A pipe for a test to feed. It holds 64 KiB, so a short stream can be sent before it is read.
#pragma once

#include <fcntl.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <array>
#include <string>
#include <string_view>
#include <utility>

namespace vespid::test {

class test_pipe {
 public:
  test_pipe() { EXPECT_EQ(::pipe2(ends_.data(), O_CLOEXEC), 0); }
  test_pipe(const test_pipe&) = delete;
  test_pipe& operator=(const test_pipe&) = delete;
  ~test_pipe() {
    close();
    ::close(ends_[0]);
  }

  [[nodiscard]] int read_end() const { return ends_[0]; }
  [[nodiscard]] int write_end() const { return ends_[1]; }
  /// A name under which this process can read it.
  [[nodiscard]] std::string path() const { return "/proc/self/fd/" + std::to_string(ends_[0]); }

  void send(std::string_view text) const {
    EXPECT_EQ(::write(ends_[1], text.data(), text.size()), text.size());
  }
  void close() { ::close(std::exchange(ends_[1], -1)); }

 private:
  std::array<int, 2> ends_{};
};

}  // namespace vespid::test
