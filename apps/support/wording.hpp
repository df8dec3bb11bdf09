// The library's messages in the program's terms: options are flags, and vertices have their labels.
#pragma once

#include <string>
#include <string_view>

#include <vespid/parallel/message.hpp>

namespace vespid::app {

/// An option's name as its flag has it.
std::string with_hyphens(std::string_view name);

/// To show a file's own ids, give it `with_labels(said, labels)`.
std::string worded(const message& said);

}  // namespace vespid::app
