// vespid-bench: Google Benchmark picks and runs the cases, and one line is printed for each.
// The exit status is 1 if a result was wrong. A slow case is only marked.
#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <exception>
#include <fstream>
#include <span>
#include <vector>

#include <vespid/parallel/device.hpp>

#include "cases.hpp"
#include "workloads.hpp"

namespace vespid::bench {
namespace {

std::vector<void (*)()>& families() {
  static std::vector<void (*)()> all;
  return all;
}

bool has_gpu() { return device::automatic().kind() == device_kind::cuda; }

std::optional<double> target_of(const std::string& name) {
  std::ifstream table(VESPID_TARGETS);
  for (std::string line; std::getline(table, line);) {
    if (line.starts_with(name + '\t')) return std::stod(line.substr(name.size()));
  }
  return std::nullopt;
}

bool any_fault = false;

void run_case(benchmark::State& state, std::optional<double> must,
              const std::function<void(outcome&)>& measure) {
  outcome result;
  while (state.KeepRunning()) {
    try {
      measure(result);
    } catch (const std::exception& failure) {
      result.expect(false, failure.what());
    }
    state.SetIterationTime(result.figure / 1000);
  }
  state.counters["figure"] = result.figure;
  if (result.baseline) state.counters["baseline"] = *result.baseline;
  if (must) state.counters["must"] = *must;
  state.SetLabel(result.fault.empty() ? result.note : "FAILED: " + result.fault);
  any_fault = any_fault || !result.fault.empty();
}

class table final : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override {
    print_line("case", "ms", "baseline", "must", "");
    return true;
  }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.run_type == Run::RT_Aggregate) continue;
      const auto cell = [&](const char* name) {
        return run.counters.contains(name) ? decimal(run.counters.at(name).value) : "-";
      };
      const double ratio = run.counters.contains("must")
                               ? run.counters.at("figure").value / run.counters.at("must").value
                               : 0;
      print_line(run.run_name.function_name, cell("figure"), cell("baseline"), cell("must"),
                 (ratio > 1 ? "  OVER x" + decimal(ratio, 2) : "") +
                     (run.report_label.empty() ? "" : "  " + run.report_label));
    }
  }

 private:
  static void print_line(std::string_view name, std::string_view figure, std::string_view baseline,
                         std::string_view must, std::string_view remarks) {
    fmt::print("{:<37}{:>9}{:>9}{:>9}{}\n", name, figure, baseline, must, remarks);
    std::fflush(stdout);
  }
};

}  // namespace

void outcome::expect(bool holds, std::string_view otherwise) {
  if (!holds && fault.empty()) fault = otherwise;
}

void outcome::expect_equal(std::string_view what, std::uint64_t found, std::uint64_t expected) {
  expect(found == expected, fmt::format("{}: {}, expected {}", what, found, expected));
}

void add_case(const std::string& name, const std::function<void(outcome&)>& measure) {
  if (!name.starts_with("cpu/") && !name.starts_with("read/") && !has_gpu()) return;
  // A case runs its own rounds, and reports their median as one iteration.
  benchmark::RegisterBenchmark(name.c_str(), run_case, target_of(name), measure)
      ->Iterations(1)
      ->UseManualTime()
      ->Unit(benchmark::kMillisecond);
}

std::string decimal(double value, int places) { return fmt::format("{:.{}f}", value, places); }

family::family(void (*add_cases)()) noexcept { families().push_back(add_cases); }

}  // namespace vespid::bench

int main(int argc, char** argv) {
  using namespace vespid::bench;
  const bool format_given = std::ranges::any_of(std::span(argv, argc), [](std::string_view word) {
    return word.starts_with("--benchmark_format");
  });
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;

  if (!has_gpu()) std::fputs("No GPU was found: only the cpu/ and read/ cases can run.\n", stderr);
  for (const auto add_cases : families()) add_cases();
  table lines;
  const std::size_t cases = benchmark::RunSpecifiedBenchmarks(format_given ? nullptr : &lines);
  drop_cached_graphs();
  benchmark::Shutdown();
  return any_fault || cases == 0 ? 1 : 0;
}
