// The program under a cluster's limits, on a GPU that it cannot use, and on a terminal.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>

#include "running_program.hpp"
#include "test_device.hpp"

namespace vespid::test {
namespace {

using testing::HasSubstr;

class machine_program : public testing::Test {
 protected:
  void SetUp() override {
    if (on_emulated_warps()) GTEST_SKIP() << "The program has no emulated warps.";
  }

  /// Starts the program from a shell that has run `setting`.
  static words after(const std::string& setting) {
    return {"/bin/sh", "-c", setting + R"( && exec "$0" "$@")", beside_tests("vespid")};
  }

  [[nodiscard]] outcome run(const std::string& setting, const std::string& line,
                            std::string_view input = "") const {
    return run_program(split(line, {}), folder, input, after(setting));
  }

  scratch_folder folder;
};

constexpr bool has_address_sanitizer =
#if defined(__SANITIZE_ADDRESS__)
    true;
#elif defined(__has_feature)
    __has_feature(address_sanitizer);
#else
    false;
#endif

TEST_F(machine_program, replays_under_a_limit_on_addresses) {
  if (has_address_sanitizer) GTEST_SKIP() << "The sanitizer needs terabytes of addresses.";
  for (const int gibibytes : {16, 128}) {
    // The shell refuses to raise a limit that is lower already.
    const outcome done =
        run("ulimit -v " + std::to_string(gibibytes << 20) + " || true",
            "replay - --directed --track triangles,pagerank --json --verify", "+ 1 2 3\n+ 2 3 4\n");
    EXPECT_EQ(done.status, 0) << done.err;
    EXPECT_THAT(done.out, HasSubstr(R"("edges":2)"));
  }
}

TEST_F(machine_program, takes_its_threads_from_the_environment) {
  EXPECT_THAT(run("export OMP_NUM_THREADS=5,2", "--version").out, HasSubstr(": 5 threads\n"));
  const std::string on_one_core =
      "unset OMP_NUM_THREADS && taskset -pc " + std::to_string(::sched_getcpu()) + " $$";
  EXPECT_THAT(run(on_one_core, "--version").out, HasSubstr(": 1 threads\n"));
}

TEST_F(machine_program, says_why_it_passes_over_a_gpu_whose_kernels_do_not_load) {
  if (test_device() == device::cpu()) GTEST_SKIP() << "It needs a GPU.";
  const std::string no_code =
      "export CUDA_FORCE_PTX_JIT=1 CUDA_DISABLE_PTX_JIT=1 CUDA_CACHE_DISABLE=1";
  const outcome automatic = run(no_code, "components - --json", "1 2\n");
  EXPECT_EQ(automatic.status, 0) << automatic.err;
  EXPECT_THAT(automatic.out, HasSubstr(R"("device":"cpu")"));
  EXPECT_THAT(automatic.err, HasSubstr("kernels do not load"));

  const outcome insisting = run(no_code, "components - --device cuda", "1 2\n");
  EXPECT_EQ(insisting.status, 1);
  EXPECT_THAT(insisting.err, HasSubstr("kernels do not load"));
}

TEST_F(machine_program, says_nothing_of_gpus_that_are_hidden) {
  const outcome done = run("export CUDA_VISIBLE_DEVICES=", "components - --json", "1 2\n");
  EXPECT_THAT(done.out, HasSubstr(R"("device":"cpu")"));
  EXPECT_EQ(done.err, "");
}

TEST_F(machine_program, shows_progress_on_a_terminal_until_ctrl_c) {
  ASSERT_EQ(run("true", "generate road map.graph --scale 18").status, 0);
  const int terminal = ::posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
  ASSERT_TRUE(terminal >= 0 && ::grantpt(terminal) == 0 && ::unlockpt(terminal) == 0);
  // A test that runs in the background inherits an ignored SIGINT.
  const auto inherited = std::signal(SIGINT, SIG_DFL);
  running_program program(split("betweenness map.graph --device", {test_device().name()}), folder,
                          STDIN_FILENO, after("exec 2>" + std::string(::ptsname(terminal))));
  std::ignore = std::signal(SIGINT, inherited);
  std::string shown;
  for (char next = 0; !shown.ends_with(" sources (") && ::read(terminal, &next, 1) == 1;) {
    shown += next;
  }
  EXPECT_THAT(shown, testing::ContainsRegex("betweenness: [0-9]+ s, [0-9]+ of 262144 sources"));
  program.send(SIGINT);
  EXPECT_EQ(program.finish().signal, SIGINT);
  ::close(terminal);
}

}  // namespace
}  // namespace vespid::test
