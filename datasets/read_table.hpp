// Reads a table of numbers from a CSV file, for k-means, Gaussian mixtures and PCA.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <vespid/algorithms/mining/table_view.hpp>
#include <vespid/datasets/read_options.hpp>
#include <vespid/parallel/message.hpp>

namespace vespid {

struct table_options {
  /// Which to read: by their names in the header, or else by their numbers from 1. Empty: all.
  std::vector<std::string> columns;
  std::optional<bool> header;     ///< Unset: the first row is one if it has no number.
  std::optional<char> separator;  ///< Unset: found from the file. A space stands for any blanks.
  progress_callback progress;
};

struct table_data {
  std::vector<std::string> names;  ///< Of the columns read; without a header, their numbers.
  std::vector<float> values;       ///< Row by row.
  std::vector<message> notices;

  [[nodiscard]] table_view view() const { return {values, names.size()}; }
};

/// "-" is standard input, and the file may be compressed. Throws invalid_input, naming the line and
/// the column, for a cell that is missing, is not a number or is out of table_view's range.
table_data read_table(const std::filesystem::path& file, const table_options& options = {});

}  // namespace vespid
