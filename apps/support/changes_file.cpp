#include "changes_file.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <utility>

#include <vespid/datasets/output_file.hpp>
#include <vespid/parallel/compose.hpp>

#include "report.hpp"

namespace vespid::app {
namespace {

std::string options_note(const std::vector<tracker_request>& requests) {
  std::string text;
  for (const auto& [name, options] : requests) {
    text += name + '\n';
    for (const auto& [key, value] : options.texts) text += fmt::format("{}={}\n", key, value);
  }
  return text;
}

std::string number_or_null(auto value) {
  if constexpr (std::is_same_v<decltype(value), std::uint32_t>) {
    if (value == no_vertex) return "null";
  }
  return std::isinf(value) ? "null" : fmt::format("{}", value);
}

void add_answers(std::string& text, const std::string& start, const changed_table& changed,
                 const vertex_labels& labels) {
  const std::vector<vertex_id> vertices = detail::copy_to_host(changed.vertex);
  std::visit(
      [&]<class Values>(Values old_values) {
        const auto before = detail::copy_to_host(old_values);
        const auto after = detail::copy_to_host(std::get<Values>(changed.new_values));
        for (std::size_t i = 0; i < vertices.size(); ++i) {
          fmt::format_to(std::back_inserter(text), "{}\"vertex\":{},\"old\":{},\"new\":{}}}\n",
                         start, json_text(label_value(labels[vertices[i]], labels)),
                         number_or_null(before[i]), number_or_null(after[i]));
        }
      },
      changed.old_values);
}

void add_history(std::string& text, const std::string& start, const changed_table& changed) {
  for (const group_event& event : changed.history()) {
    fmt::format_to(std::back_inserter(text),
                   "{}\"event\":\"{}\",\"id\":{},\"other\":{},\"size\":{}}}\n", start,
                   event_name(event.what), event.id, number_or_null(event.other), event.size);
  }
}

}  // namespace

changes_file::changes_file(std::string name, const tracked_replay& run,
                           std::vector<tracker_request> requests)
    : name_(std::move(name)), run_(run), requests_(std::move(requests)) {
  std::ranges::sort(requests_, {}, [](const auto& one) { return &tracker_named(one.name); });
  for (const tracker_request& request : requests_) std::ignore = run_.changed(request.name);
  open();
  if (!run_.stream().resumed()) write({});
}

void changes_file::open() {
  const bool resumed = run_.stream().resumed();
  if (resumed) {
    const replay_notes& saved = run_.stream().saved_notes();
    const auto size = saved.find("changes_size");
    const auto options = saved.find("changes_of");
    if (size == saved.end() || options == saved.end() ||
        options->second != options_note(requests_)) {
      throw invalid_input(compose(
          "{} goes on from a checkpoint only if that was saved with it, and with the same {} and "
          "trackers' options",
          option("changes"), option("track")));
    }
    size_ = std::stoull(size->second);
    if (const auto tail = saved.find("changes_tail"); tail != saved.end()) tail_ = tail->second;
  }
  if (is_standard_output(name_)) return file_.reset(stdout);

  std::error_code absent;
  const bool is_stream = std::filesystem::is_other(name_, absent);
  if (resumed && !is_stream && size_ > 0) {
    const std::uintmax_t size = std::filesystem::file_size(name_, absent);
    if (absent || size < size_) {
      throw invalid_input(
          compose("{} had {} bytes when the checkpoint was saved, and now has fewer",
                  message::place{name_}, size_));
    }
  }
  if (resumed && !is_stream && !is_own_file()) {
    throw invalid_input(compose("{} is not the file that {} wrote before the checkpoint was saved",
                                message::place{name_}, option("changes")));
  }
  file_ = {std::fopen(name_.c_str(), "a"), std::fclose};
  check(file_ && (is_stream || ::ftruncate(::fileno(file_.get()), static_cast<off_t>(size_)) == 0));
}

// Before its first line is saved, a file of ours is empty or begins as every line does.
bool changes_file::is_own_file() const {
  const std::string_view expected = size_ > 0 ? std::string_view(tail_) : R"({"batch":)";
  std::ifstream file(name_, std::ios::binary);
  file.seekg(static_cast<std::streamoff>(size_ - tail_.size()));
  std::string found(expected.size(), '\0');
  file.read(found.data(), static_cast<std::streamsize>(found.size()));
  found.resize(static_cast<std::size_t>(file.gcount()));
  return expected.starts_with(found);
}

void changes_file::write(const update_batch& batch) {
  const std::string end =
      batch.end_of_step ? "\"end_of_step\":" + json_text(time_value(*batch.end_of_step)) + ',' : "";
  std::string text;
  for (const tracker_request& request : requests_) {
    const std::string start =
        fmt::format(R"({{"batch":{},{}"track":"{}",)", batch.number, end, request.name);
    const changed_table changed = run_.changed(request.name);
    add_answers(text, start, changed, run_.stream().labels());
    if (changed.history) add_history(text, start, changed);
  }
  check(std::fwrite(text.data(), 1, text.size(), file_.get()) == text.size() &&
        std::fflush(file_.get()) == 0);
  size_ += text.size();
  constexpr std::size_t kept_bytes = 256;
  tail_ += std::string_view(text).substr(text.size() - std::min(text.size(), kept_bytes));
  tail_.erase(0, tail_.size() - std::min(tail_.size(), kept_bytes));
}

replay_notes changes_file::notes() const {
  check(::fsync(::fileno(file_.get())) == 0 || errno == EINVAL);
  return {{"changes_size", std::to_string(size_)},
          {"changes_tail", tail_},
          {"changes_of", options_note(requests_)}};
}

void changes_file::check(bool succeeded) const {
  if (succeeded) return;
  const int number = errno;
  throw file_error(number, compose("cannot write {}: {}", message::place{name_},
                                   std::generic_category().message(number)));
}

}  // namespace vespid::app
