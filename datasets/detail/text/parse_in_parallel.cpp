#include <vespid/datasets/detail/text/parse_in_parallel.hpp>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include <vespid/parallel/detail/cpu/threads.hpp>

namespace vespid::detail {
namespace {

class pipeline {
 public:
  using parser_maker = std::function<std::unique_ptr<piece_parser>()>;

  pipeline(text_file& file, const parser_maker& make, std::size_t threads)
      : file_(file), make_(make), has_company_(threads > 1), waiting_(2 * threads) {
    idle_.reserve(waiting_.size());
  }

  void work() noexcept {
    std::string storage;
    for (bool more = true; more;) {
      const std::uint64_t turn = turns_++;
      outcome found;
      std::optional<lines> piece = take(turn, storage, found);
      more = piece.has_value();
      try {
        if (piece) found.parser->parse(*piece);
      } catch (...) {
        stop(found);
      }
      if (piece || found.failure) deliver(turn, std::move(found));
    }
  }

  void report_failure() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  struct outcome {
    std::unique_ptr<piece_parser> parser;
    double pieces = 0;
    std::exception_ptr failure;
  };

  [[nodiscard]] double file_size() const {
    return static_cast<double>(file_.source().likely_size());
  }
  std::optional<outcome>& place_of(std::uint64_t turn) { return waiting_[turn % waiting_.size()]; }

  void stop(outcome& found) {
    stopped_ = true;
    found.failure = std::current_exception();
  }

  // Nothing at the end of the file, or after a failure.
  std::optional<lines> take(std::uint64_t turn, std::string& storage, outcome& found) {
    std::optional<lines> piece;
    try {
      if (has_company_) file_.warm_piece(turn, storage);
      wait_to_take(turn);
      if (!stopped_) {
        found.parser = wait_for_room(turn);
        piece = file_.next_piece(storage);
      }
      if (piece) {
        if (!found.parser) found.parser = make_();
        found.parser->begin(*piece);
        found.pieces = file_size() / static_cast<double>(piece->rest().size());
      } else {
        stopped_ = true;
      }
    } catch (...) {
      wait_to_take(turn);
      stop(found);
      piece.reset();
    }
    ++taken_;
    taken_.notify_all();
    return piece;
  }

  // A turn takes less time than waking a thread does, so sleep comes only after a while.
  void wait_to_take(std::uint64_t turn) const {
    const auto bedtime = std::chrono::steady_clock::now() + std::chrono::microseconds(300);
    for (std::uint32_t seen = 0; (seen = taken_) != static_cast<std::uint32_t>(turn);) {
      if (file_.source().is_plain_file() && std::chrono::steady_clock::now() < bedtime) {
        std::this_thread::yield();
      } else {
        taken_.wait(seen);
      }
    }
  }

  // Returns an idle parser, if there is one.
  std::unique_ptr<piece_parser> wait_for_room(std::uint64_t turn) {
    std::unique_lock handing(handing_);
    room_.wait(handing, [&] { return turn - handed_ < waiting_.size(); });
    if (idle_.empty()) return nullptr;
    std::unique_ptr<piece_parser> parser = std::move(idle_.back());
    idle_.pop_back();
    return parser;
  }

  // While one thread hands an outcome over, its place is empty, so the others pass on.
  void deliver(std::uint64_t turn, outcome found) {
    std::unique_lock handing(handing_);
    place_of(turn) = std::move(found);
    while (std::optional<outcome> next = std::exchange(place_of(handed_), std::nullopt)) {
      handing.unlock();
      hand_over(*next);
      handing.lock();
      if (!failure_) idle_.push_back(std::move(next->parser));
      ++handed_;
      room_.notify_one();
    }
  }

  void hand_over(const outcome& next) try {
    if (failure_) return;
    if (next.failure) std::rethrow_exception(next.failure);
    next.parser->hand_over(next.pieces);
  } catch (...) {
    failure_ = std::current_exception();
    stopped_ = true;
  }

  text_file& file_;
  const parser_maker& make_;
  bool has_company_;
  std::atomic<bool> stopped_ = false;

  std::atomic<std::uint64_t> turns_ = 0;
  std::atomic<std::uint32_t> taken_ = 0;  // As wide as what the system can wait on; it may wrap.

  std::mutex handing_;
  std::condition_variable room_;
  std::vector<std::optional<outcome>> waiting_;  // A ring, which bounds how far parsing runs ahead.
  std::vector<std::unique_ptr<piece_parser>> idle_;
  std::uint64_t handed_ = 0;
  std::exception_ptr failure_;
};

}  // namespace

void parse_pieces(text_file& file, const std::function<std::unique_ptr<piece_parser>()>& make) {
  const std::size_t threads = file.head_is_whole_file() ? 1 : cpu_threads();
  pipeline pieces(file, make, threads);
  share_work(threads, [&] { pieces.work(); });
  pieces.report_failure();
}

}  // namespace vespid::detail
