// A command's result: where it goes, and in what form.
#pragma once

#include <optional>
#include <string>

#include "command.hpp"
#include "report.hpp"

namespace vespid::app {

/// Fails before the work is done, if `file` cannot be written or would be mixed with JSON.
void check_output(const arguments& given, const std::string& file);
/// As JSON or as a summary, which makes way if `file` is standard output.
void print_result(const arguments& given, const facts& all, const std::optional<std::string>& file);

}  // namespace vespid::app
