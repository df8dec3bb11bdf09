// The vespid program that lies beside the test program, started as a user would start it.
#pragma once

#include <fcntl.h>
#include <gtest/gtest.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include "scratch_folder.hpp"
#include "test_pipe.hpp"

namespace vespid::test {

using words = std::vector<std::string>;

inline words split(const std::string& line, const words& more) {
  std::istringstream in(line);
  words all{std::istream_iterator<std::string>(in), {}};
  all.insert(all.end(), more.begin(), more.end());
  return all;
}

inline std::string beside_tests(const char* name) {
  return std::filesystem::read_symlink("/proc/self/exe").replace_filename(name);
}

struct outcome {
  int status = -1;  ///< -1 if a signal ended it.
  int signal = 0;
  std::string out;
  std::string err;
};

class running_program {
 public:
  /// It runs in `folder`, with the descriptor `input` as its standard input. A launcher
  /// is the start of a command line that runs another program in its place.
  running_program(words arguments, const scratch_folder& folder, int input,
                  const words& launcher = {}) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addchdir_np(&actions, (folder / ".").c_str());
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, out_.write_end(), STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, err_.c_str(), O_WRONLY | O_CREAT,
                                     0600);

    arguments.insert(arguments.begin(), launcher.begin(), launcher.end());
    if (launcher.empty()) arguments.insert(arguments.begin(), beside_tests("vespid"));
    std::vector<char*> argv;
    for (std::string& word : arguments) argv.push_back(word.data());
    argv.push_back(nullptr);
    const int failure = posix_spawn(&child_, argv[0], &actions, nullptr, argv.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    out_.close();
    if (failure != 0) throw std::runtime_error("cannot run " + arguments[0]);
  }
  running_program(const running_program&) = delete;
  running_program& operator=(const running_program&) = delete;
  ~running_program() {
    send(SIGKILL);
    if (child_ != 0) ::waitpid(child_, nullptr, 0);
  }

  /// Until it has printed so many lines in all, or has ended. Gives what it has printed.
  const std::string& wait_for_lines(std::ptrdiff_t count) {
    while (std::ranges::count(printed_, '\n') < count && read_more()) {
    }
    return printed_;
  }

  void send(int signal) const {
    if (child_ != 0) ::kill(child_, signal);
  }

  outcome finish() {
    while (read_more()) {
    }
    int status = 0;
    ::waitpid(std::exchange(child_, 0), &status, 0);
    return {.status = WIFEXITED(status) ? WEXITSTATUS(status) : -1,
            .signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0,
            .out = printed_,
            .err = contents_of(err_)};
  }

 private:
  bool read_more() {
    std::array<char, 4096> bytes{};
    const ssize_t count = ::read(out_.read_end(), bytes.data(), bytes.size());
    if (count > 0) printed_.append(bytes.data(), count);
    return count > 0;
  }

  scratch_folder streams_;
  std::string err_ = streams_ / "err";
  test_pipe out_;
  std::string printed_;
  pid_t child_ = 0;
};

/// Runs it to its end, with a file that holds `input` as its standard input.
inline outcome run_program(words arguments, const scratch_folder& folder, std::string_view input,
                           const words& launcher = {}) {
  const scratch_folder other;
  const int file = ::open(other.write("in", input).c_str(), O_RDONLY | O_CLOEXEC);
  running_program program(std::move(arguments), folder, file, launcher);
  ::close(file);
  return program.finish();
}

}  // namespace vespid::test
