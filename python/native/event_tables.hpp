// A table of events as the tuple that vespid.Events is made from.
#pragma once

#include <vespid/graph/events/event_query.hpp>

#include "batches.hpp"

namespace vespid::python {

inline auto fields_of(event_table table) {
  std::vector<std::pair<std::string, array>> columns;
  columns.reserve(table.columns.size());
  for (auto& [name, values] : table.columns) columns.emplace_back(name, bits_of(std::move(values)));
  return std::tuple(array(std::move(table.numbers)), array(std::move(table.sources)),
                    array(std::move(table.targets)), bits_of(std::move(table.times)),
                    array(std::move(table.weights)), array(std::move(table.kinds)), columns);
}

}  // namespace vespid::python
