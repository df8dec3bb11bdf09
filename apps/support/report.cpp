// The one file that knows nlohmann-json.

#include "report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <memory>
#include <nlohmann/json.hpp>
#include <system_error>

#include <vespid/parallel/detail/status_line.hpp>
#include <vespid/parallel/error.hpp>

#include "wording.hpp"

namespace vespid::app {
namespace {

using json = nlohmann::ordered_json;

// NOLINTBEGIN(misc-no-recursion): facts hold facts.
struct to_json {
  json operator()(std::monostate /*nothing*/) const { return nullptr; }
  json operator()(const auto& value) const { return value; }
  json operator()(const facts& all) const {
    json object = json::object();
    for (const fact& next : all) object[next.key] = std::visit(*this, next.value);
    return object;
  }
  json operator()(const fact_list& list) const {
    json array = json::array();
    for (const facts& next : list) array.push_back((*this)(next));
    return array;
  }
};

std::string dump(const json& value) {
  return value.dump(-1, ' ', false, json::error_handler_t::replace);
}

struct to_text {
  std::string operator()(std::monostate /*nothing*/) const { return "-"; }
  std::string operator()(bool value) const { return value ? "yes" : "no"; }
  std::string operator()(std::integral auto value) const { return std::to_string(value); }
  std::string operator()(double value) const {
    if (value != 0 && std::abs(value) < 1e-3) return fmt::format("{:.4g}", value);
    return fmt::format("{}", std::abs(value) < 1e6 ? std::round(value * 1e6) / 1e6 : value);
  }
  std::string operator()(const std::string& text) const {
    const bool has_controls = std::ranges::any_of(text, [](unsigned char c) { return c < ' '; });
    return has_controls ? dump(text) : text;
  }
  std::string operator()(const facts& all) const {
    std::string text;
    for (const fact& next : all) {
      text +=
          fmt::format("{}{} {}", text.empty() ? "" : ", ", next.key, std::visit(*this, next.value));
    }
    return text;
  }
  std::string operator()(const fact_list& list) const {
    return list.empty() ? "-" : (*this)(list.front());
  }
};

void add_columns(const facts& all, std::string& heading, std::string& row) {
  for (const fact& next : all) {
    if (const auto* inner = std::get_if<facts>(&next.value)) {
      add_columns(*inner, heading, row);
      continue;
    }
    if (const auto* list = std::get_if<fact_list>(&next.value)) {
      if (!list->empty()) add_columns(list->front(), heading, row);
      continue;
    }
    const std::size_t width = std::max<std::size_t>(next.key.size(), 9);
    heading += fmt::format("{:>{}} ", next.key, width);
    row += fmt::format("{:>{}} ", std::visit(to_text(), next.value), width);
  }
}
// NOLINTEND(misc-no-recursion)

void put_line(std::string line, std::FILE* to) {
  line += '\n';
  std::ignore = std::fwrite(line.data(), 1, line.size(), to);
}

}  // namespace

std::string json_text(const fact::value_type& value) {
  if (const auto* number = std::get_if<std::uint64_t>(&value)) return std::to_string(*number);
  return dump(std::visit(to_json(), value));
}

void print_json(const facts& all) {
  put_line(dump(to_json()(all)), stdout);
  flush_results();
}

void print_summary(const facts& all, std::FILE* to) {
  std::size_t width = 0;
  for (const fact& next : all) width = std::max(width, next.key.size());
  for (const fact& next : all) {
    std::string name = next.key;
    std::ranges::replace(name, '_', ' ');
    put_line(fmt::format("{:{}}  {}", name, width, std::visit(to_text(), next.value)), to);
    const auto* list = std::get_if<fact_list>(&next.value);
    for (std::size_t i = 1; list != nullptr && i < list->size(); ++i) {
      put_line(fmt::format("{:{}}  {}", "", width, to_text()((*list)[i])), to);
    }
  }
  flush_results();
}

void print_row(const facts& all, bool with_heading) {
  std::string heading;
  std::string row;
  add_columns(all, heading, row);
  if (with_heading) put_line(heading.substr(0, heading.size() - 1), stdout);
  put_line(row.substr(0, row.size() - 1), stdout);
  flush_results();
}

void flush_results() {
  if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return;
  throw error("cannot write the results: " + std::generic_category().message(errno));
}

void print_notice(const message& notice) {
  put_line(fmt::format("vespid: note: {}", worded(notice)), stderr);
}

void print_notices(std::span<const message> notices) {
  for (const message& notice : notices) print_notice(notice);
}

progress_callback show_progress() {
  return [line = std::make_shared<detail::status_line>()](std::uint64_t done,
                                                          std::optional<std::uint64_t> total) {
    if (!line->is_due()) return;
    const std::string share = total ? fmt::format(" of {} ({}%)", *total >> 20,
                                                  100 * done / std::max<std::uint64_t>(*total, 1))
                                    : "";
    line->show(fmt::format("reading: {} MiB{}", done >> 20, share));
  };
}

}  // namespace vespid::app
