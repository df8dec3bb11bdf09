// Threads that parse a text stream on all cores, a bounded way ahead of the one that reads it.
//
// Parsed pieces join one block in the stream's order, and the reader takes whatever that holds. So
// a live pipe's line is there at once, and a file comes in blocks long enough to keep a GPU busy.
#pragma once

#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>

#include <vespid/datasets/detail/tables/record_parser.hpp>
#include <vespid/streams/detail/record_source.hpp>
#include <vespid/streams/detail/whole_ids.hpp>

namespace vespid::detail {

class parsing_team {
 public:
  /// Until it is destroyed, the team alone reads `file`. Setting `abandoned` must end any wait for
  /// the file's bytes.
  parsing_team(text_file& file, const record_layout& layout, const record_needs& needs,
               std::atomic<bool>& abandoned);
  parsing_team(const parsing_team&) = delete;
  parsing_team& operator=(const parsing_team&) = delete;
  ~parsing_team();

  /// As record_source::read.
  arrival read(record_block& block, std::chrono::milliseconds patience);
  /// Of all the pieces so far.
  [[nodiscard]] passed_lines passed();

 private:
  class parser;

  void parse_all(text_file& file);
  void add(record_block& piece, const passed_lines& passed, std::exception_ptr bad_line);

  const record_layout& layout_;
  record_needs needs_;
  std::atomic<bool>& abandoned_;
  whole_ids whole_ids_;

  std::mutex lock_;
  std::condition_variable changed_;
  record_block parsed_;
  passed_lines passed_;
  bool ended_ = false;
  std::exception_ptr failure_;
  std::thread leader_;
};

}  // namespace vespid::detail
