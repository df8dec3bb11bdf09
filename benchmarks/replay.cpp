// replay/: the whole `vespid replay` process, from its start to its exit, on pay21 as a CSV file in
// the page cache. The program is the one beside this one.
#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>
#include <filesystem>
#include <fstream>
#include <memory>
#include <string>
#include <vector>

#include <vespid/datasets/detail/workloads.hpp>
#include <vespid/parallel/detail/cpu/threads.hpp>

#include "cases.hpp"

namespace vespid::bench {
namespace {

namespace fs = std::filesystem;

enum class id_form : std::uint8_t { account, int64, name };

void write_id(std::string& text, std::uint32_t account, id_form form) {
  const auto out = std::back_inserter(text);
  if (form == id_form::account) fmt::format_to(out, "{},", account);
  if (form == id_form::int64) fmt::format_to(out, "{},", detail::mix(account) >> 2);
  if (form == id_form::name) fmt::format_to(out, "ACC{:016X},", detail::mix(account));
}

void write_payments(const fs::path& file, id_form form) {
  constexpr std::size_t rows_in_part = 100'000;
  std::vector<std::string> parts(100);
  detail::parallel_for(parts.size(), 1, [&](std::size_t part) {
    for (std::size_t i = 0; i < rows_in_part; ++i) {
      const auto paid = detail::workloads::pay(1, (part * rows_in_part) + i, 21);
      write_id(parts[part], paid.src, form);
      write_id(parts[part], paid.dst, form);
      fmt::format_to(std::back_inserter(parts[part]), "{},{}\n", paid.cents, paid.seconds);
    }
  });
  std::ofstream out(file);
  out << "src,dst,weight,time\n";
  for (const std::string& part : parts) out << part;
}

std::string output_of(const std::string& command) {
  // NOLINTNEXTLINE(cert-env33-c,bugprone-command-processor): the words are this file's own.
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> pipe(::popen(command.c_str(), "r"),
                                                             ::pclose);
  std::string text;
  for (int c = 0; pipe && (c = std::getc(pipe.get())) != EOF;) text += static_cast<char>(c);
  return text;
}

// `counts` is what the last line must say of the graph.
void add_replay(const std::string& name, id_form form, const std::string& options,
                const std::string& counts) {
  add_case("replay/" + name, [=](outcome& result) {
    const fs::path file = fs::temp_directory_path() / fmt::format("vespid-bench-{}", ::getpid());
    write_payments(file, form);
    const fs::path program = fs::read_symlink("/proc/self/exe").replace_filename("vespid");
    const std::string command = fmt::format("'{}' replay '{}' --directed --json {} 2>&1",
                                            program.string(), file.string(), options);
    std::string printed;
    const auto time_round = [&](int) { return host_ms([&] { printed = output_of(command); }); };
    constexpr double steady_ms = 5000;  // A longer run varies too little to repay five more.
    result.figure = time_round(0);
    if (result.figure < steady_ms) result.figure = median_of_rounds(time_round);
    fs::remove(file);
    const std::size_t last = printed.rfind("{\"batch\"");
    result.expect(last != std::string::npos && printed.find(counts, last) != printed.npos,
                  "it does not end with pay21's accounts and pairs");
  });
}

void add_all() {
  const std::string window = "--step 1h --window 7d";
  const std::string whole = R"("vertices":2049572,"edges":6577568,)";
  // The last step ends after the last payment, so this is not quite pay21's last window.
  const std::string last_week = R"("vertices":1454516,"edges":1889887,)";
  add_replay("numbers", id_form::account, "", whole);
  add_replay("int64", id_form::int64, "", whole);
  add_replay("names", id_form::name, "", whole);
  add_replay("numbers/window", id_form::account, window, last_week);
  add_replay("names/window", id_form::name, window, last_week);
  add_replay("numbers/tracked", id_form::account,
             window + " --track components,pagerank,triangles,cluster", last_week);
}

const family replays(add_all);

}  // namespace
}  // namespace vespid::bench
