// Features, cycles and motifs by serial scans of each vertex's events, for --verify.
#pragma once

#include <span>
#include <vector>

#include <vespid/algorithms/temporal/features.hpp>
#include <vespid/algorithms/temporal/motifs.hpp>

namespace vespid::app {

/// A length in the unit of the graph's times.
exact_time ticks_of(const event_graph& g, time_length length);

struct plain_event {
  event_id number;
  vertex_id source;
  vertex_id target;
  exact_time time;
  double weight;
  bool inserts;
};

/// The graph's events must be numbered from 0 on, and all be live. A check that fails throws error.
class feature_checker {
 public:
  feature_checker(const event_graph& g, feature_options options);

  /// `values` are the rows of the events from `first` on.
  void check_rows(event_id first, std::span<const double> values) const;
  void check_cycles(const cycle_evidence& found, time_length window) const;

 private:
  using event_list = std::vector<plain_event>;

  [[nodiscard]] event_list earlier(const event_list& list, const plain_event& own,
                                   time_length window) const;
  [[nodiscard]] std::size_t shortest_cycle(const plain_event& own, time_length window) const;
  void check_row(const plain_event& own, std::span<const double> found) const;

  const event_graph& g_;
  feature_options options_;
  event_list by_number_;
  std::vector<event_list> leaving_;  ///< These two are in order of time.
  std::vector<event_list> entering_;
};

/// Throws error unless a listing of all instances gives these counts.
void verify_motifs(const event_graph& g, const motif_options& options, const motif_counts& found);

}  // namespace vespid::app
