// `replay --changes`: a JSON line for each answer that a batch changed, and for each id of a
// component or a community that it began or ended.
//
// The file grows batch by batch, so that it can be followed. A checkpoint holds its length, and
// resuming cuts off what was written after that, since those batches are played again.
#pragma once

#include <cstdio>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <vespid/streams/tracked_replay.hpp>

namespace vespid::app {

class changes_file {
 public:
  /// Writes the first answers as batch 0, unless the replay was resumed. "-" is standard output.
  /// Throws bad_option for a tracker that cannot tell its changes, and invalid_input if the
  /// checkpoint does not go with the file.
  changes_file(std::string name, const tracked_replay& run, std::vector<tracker_request> requests);

  void write(const update_batch& batch);
  /// Gets the file onto the disk, and returns what a checkpoint must keep of it.
  [[nodiscard]] replay_notes notes() const;

 private:
  void open();
  [[nodiscard]] bool is_own_file() const;
  void check(bool succeeded) const;

  std::string name_;
  const tracked_replay& run_;
  std::vector<tracker_request> requests_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fflush};
  std::uint64_t size_ = 0;
  std::string tail_;  ///< The last bytes written, by which a resumed replay knows its file.
};

}  // namespace vespid::app
