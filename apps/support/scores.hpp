// What the commands share that give each vertex a real number.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "analysis.hpp"

namespace vespid::app {

inline constexpr option top_option{"top", "N", "List the N best vertices (default: 10)"};

/// Its summary lists the best vertices, and -o writes every score in full.
class scoring_analysis : public analysis {
 public:
  explicit scoring_analysis(const arguments& given)
      : listed_(given.whole_number("top").value_or(10)) {}

  [[nodiscard]] std::string_view real_column() const override { return column_name(); }
  [[nodiscard]] std::string cell(vertex_id v, const vertex_labels& labels) const override;

 protected:
  /// `top`: the best first, and ties in the order of their labels.
  [[nodiscard]] fact best_of(const graph& g, const device_array<double>& found,
                             const vertex_labels& labels) const;
  void fetch_scores(const device_array<double>& found) { scores_ = found.to_host(); }
  fact keep_scores(const graph& g, const device_array<double>& found, const vertex_labels& labels) {
    fetch_scores(found);
    return best_of(g, found, labels);
  }
  [[nodiscard]] const std::vector<double>& scores() const { return scores_; }

 private:
  std::uint64_t listed_;
  std::vector<double> scores_;
};

/// The shortest text that reads back as the same number.
std::string number_cell(double value);

/// The value of an option that counts iterations.
std::optional<std::uint32_t> iteration_count(const arguments& given, std::string_view name);

/// `iterations` and `converged`, with a notice that ends in `advice` if it did not and that is
/// given.
facts convergence_facts(std::uint32_t iterations, bool converged, std::string_view advice);

}  // namespace vespid::app
