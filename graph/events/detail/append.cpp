// The calls that change an event graph's events. An append takes four steps:
//
//   1 log      write the events behind the log's end, and check them
//   2 expire   find the events that the new time leaves behind
//   3 plan     work out the updates of each index (indexing.hpp) and of the pairs (pairs.hpp)
//   4 commit   each index plans its memory, the graph of pairs takes its batch, and then the
//              indexes take theirs, which cannot fail
#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <string>
#include <utility>

#include <vespid/graph/detail/batch/bad_update.hpp>
#include <vespid/graph/detail/columns.hpp>
#include <vespid/graph/detail/erased_vertices.hpp>
#include <vespid/graph/detail/graph_access.hpp>
#include <vespid/graph/detail/row_store.hpp>
#include <vespid/graph/events/detail/pairs.hpp>
#include <vespid/graph/events/detail/presence.hpp>

namespace vespid::detail::events {
inline namespace VESPID_BACKEND {
namespace {

enum class event_fault : std::uint8_t { id, kind, time, weight, range, none };

struct batch_survey {
  /// The first update that has a fault, times 8, plus the fault.
  std::uint64_t fault = ~std::uint64_t{0};
  time_bounds times;
  std::uint32_t latest_update = 0;  ///< The first that has the latest time.
  vertex_id id_bound = 0;
  moment latest_erasure = 0;
  bool is_in_order = true;
  bool drops_any = false;

  VESPID_HOST_DEVICE batch_survey operator+(const batch_survey& other) const {
    const bool is_later = times.latest != other.times.latest ? times.latest > other.times.latest
                                                             : latest_update < other.latest_update;
    return {minimum{}(fault, other.fault),
            times + other.times,
            is_later ? latest_update : other.latest_update,
            maximum{}(id_bound, other.id_bound),
            maximum{}(latest_erasure, other.latest_erasure),
            is_in_order && other.is_in_order,
            drops_any || other.drops_any};
  }
};

/// Copies a batch's rows into the log.
struct log_writer {
  batch_view rows;
  given_times times;
  weight_type weights;
  std::uint32_t date_columns;  ///< A bit for each.
  log_view log;

  VESPID_DEVICE batch_survey operator()(std::size_t i, log_slot slot) const {
    const vertex_id u = log.sources[slot] = rows.sources[i];
    const vertex_id v = log.targets[slot] = rows.targets[i];
    const moment when = log.times[slot] = times.exactly(i);
    const bool inserts = rows.inserts(i);
    const bool is_dropped = inserts && u == v && rows.drop_loops;
    log.kinds[slot] = is_dropped ? event_kind::dropped
                      : inserts  ? event_kind::insert
                                 : event_kind::erase;

    const double given = inserts ? rows.weight(i) : 1;
    const double weight = weights == weight_type::float32 ? static_cast<float>(given) : given;
    if (log.weights != nullptr) log.weights[slot] = weight;
    for (std::uint32_t c = 0; c < max_columns; ++c) {
      const std::uint32_t width = log.widths[c];
      if (width == 0) continue;
      const std::uint64_t blank = (date_columns >> c & 1U) != 0 ? sign_bit : 0;
      const bool is_given = inserts && rows.columns[c] != nullptr;
      write_bits(log.columns[c], width, slot,
                 is_given ? read_bits(rows.columns[c], width, i) : blank);
    }

    const event_fault fault = maximum{}(u, v) >= rows.id_limit ? event_fault::id
                              : rows.kinds != nullptr && rows.kinds[i] > update_kind::insert
                                  ? event_fault::kind
                              : when == never                           ? event_fault::time
                              : std::isnan(given)                       ? event_fault::weight
                              : std::isinf(weight) != std::isinf(given) ? event_fault::range
                                                                        : event_fault::none;
    return {.fault = fault == event_fault::none ? ~std::uint64_t{0}
                                                : 8 * i + static_cast<std::uint64_t>(fault),
            .times = {when, when},
            .latest_update = static_cast<std::uint32_t>(i),
            .id_bound = maximum{}(u, v) + 1,
            .latest_erasure = inserts ? 0 : when,
            .is_in_order = i == 0 || times.exactly(i - 1) <= when,
            .drops_any = is_dropped};
  }
};

/// Writes row i at slot `first` + i, or at the slot of its number if `numbers` is not null. Throws
/// bad_update for the first row that has a fault.
batch_survey write_events(const store& own, const event_batch& batch, const log_view& log,
                          log_slot first, const event_id* numbers = nullptr) {
  log_writer write{batch.rows, batch.times, batch.rule.weights, 0, log};
  for (std::size_t c = 0; c < own.pairs.columns().size(); ++c) {
    if (own.pairs.columns()[c].type == column_type::date) write.date_columns |= 1U << c;
  }
  const batch_survey found =
      detail::reduce(batch.rows.count, batch_survey{}, [=] VESPID_DEVICE(std::size_t i) {
        return write(
            i, static_cast<log_slot>(numbers == nullptr ? first + i : numbers[i] - log.first));
      });
  if (found.fault != ~std::uint64_t{0}) {
    const char* const reasons[] = {"names vertex 4294967295, but ids must be below that",
                                   "is neither an insertion nor an erasure", batch.clock.bad_time(),
                                   "has a weight that is not a number (NaN)",
                                   "has a weight that the graph's type cannot hold"};
    throw bad_update(batch.rows, found.fault / 8, reasons[found.fault % 8]);
  }
  bound_blocks(log, first);
  return found;
}

/// A log in new arrays, within the memory limit, that has room for `events` from slot `front` on.
event_log with_capacity(const store& own, log_slot front, std::size_t events, std::size_t spare,
                        bool has_weights) {
  if (events > max_events) {
    throw invalid_input("an event graph holds at most " + std::to_string(max_events) +
                        " events from its oldest live one on, not " + std::to_string(events));
  }
  const memory_budget budget{graph_access::shape(own.pairs).max_memory,
                             own.memory().held - own.log.held_bytes()};
  const std::size_t bytes =
      own.log.bytes_per_event() + (own.log.view.weights == nullptr && has_weights ? 8 : 0);
  budget.require(events * bytes);
  const bool can_spare = budget.can_spare((events + spare) * bytes);
  return moved(own.log, front, std::min(events + (can_spare ? spare : 0), max_events), has_weights);
}

/// The first slot of the first block that the log must keep until the next append.
log_slot first_readable_block(const store& own) {
  const log_view& log = own.log.view;
  const auto first = static_cast<log_slot>(own.last_append.first_event - log.first);
  return std::min(first_live_block(log, own.last_append.cutoff), first - first % block_events);
}

/// The store's log, moved to new arrays if it lacks the room for `count` more events, or has far
/// too much. The events that are live now all stay.
event_log log_with_room(const store& own, std::size_t count, bool needs_weights) {
  const event_log& log = own.log;
  const bool has_weights = log.view.weights != nullptr;
  const bool fits = log.view.size + count <= log.capacity && (has_weights || !needs_weights);
  const auto is_too_roomy = [&](std::size_t events) {
    return 4 * (events + 2 * block_events) < log.capacity;
  };
  if (fits && !is_too_roomy(own.live + count)) return log;
  const log_slot front =
      count == 0 ? first_readable_block(own) : first_live_block(log.view, own.cutoff);
  const std::size_t events = log.view.size - front + count;
  if (fits && !is_too_roomy(events)) return log;
  return with_capacity(own, front, events, events / 4 + block_events, has_weights || needs_weights);
}

struct latest_moment {
  moment when = 0;

  VESPID_HOST_DEVICE latest_moment operator+(latest_moment other) const {
    return {maximum{}(when, other.when)};
  }
};

/// How many of the events from slot `first` on had expired when they arrived, one by one.
std::uint64_t count_too_old(const log_view& log, log_slot first, moment cutoff, time_shift window) {
  auto counter = make_zeros<std::uint32_t>(1);
  scan<latest_moment>(
      log.size - first,
      [=] VESPID_DEVICE(std::size_t i) { return latest_moment{log.times[first + i]}; },
      [=, count = counter.data()] VESPID_DEVICE(std::size_t, latest_moment now, latest_moment own) {
        if (own.when < cutoff || (now.when > 0 && own.when < window.before(now.when))) {
          add_together(*count, 1);
        }
      });
  return read_back(counter.data());
}

/// The events from slot `first` on that are live, in order of time and number.
device_array<log_slot> live_in_order(const log_view& log, log_slot first, moment cutoff,
                                     const batch_survey& found) {
  const auto slot_at = [first]
      VESPID_DEVICE(std::size_t i) { return static_cast<log_slot>(first + i); };
  const auto is_live = [=]
      VESPID_DEVICE(std::size_t i) { return log.is_within(slot_at(i), {cutoff}); };
  auto slots = found.times.earliest >= cutoff && !found.drops_any
                   ? tabulate<log_slot>(log.size - first, slot_at)
                   : select<log_slot>(log.size - first, is_live, slot_at);
  if (!found.is_in_order) sort_by_time(log, slots);
  return slots;
}

/// Applies each index's updates and calls `commit`, so that all of that happens or none.
void commit_with(const index_engines& indexes, std::span<const index_updates> updates,
                 vertex_id id_bound, const std::function<void()>& commit, std::size_t first = 0) {
  if (first == index_count) return commit();
  const auto rest = [&] { commit_with(indexes, updates, id_bound, commit, first + 1); };
  if (updates[first].rows.empty()) return rest();
  indexes[first]->apply_if_agreed(updates[first].batch(), id_bound, rest);
}

/// Plans the updates of each index that may have any, and makes the indexes that get their first.
std::array<index_updates, index_count> plan_indexes(const store& own, index_engines& indexes,
                                                    const events_view& events,
                                                    touched_events touched, vertex_id id_bound,
                                                    bool has_erasures) {
  std::array<index_updates, index_count> updates;
  for (const index_name index : {leaving, entering, erasures}) {
    const bool is_used = index == erasures ? has_erasures : index == leaving || events.directed;
    if (!is_used || touched.count == 0) continue;
    updates[index] = plan_index(events, index, touched, id_bound);
    if (!indexes[index] && !updates[index].rows.empty()) indexes[index] = own.new_index();
  }
  return updates;
}

changes apply_pairs(store& own, batch_view batch, vertex_id id_bound) try {
  batch.least_id_bound = id_bound;
  batch.revives_vertices = false;
  batch.logs_values = true;
  return graph_access::apply(own.pairs, batch);
} catch (const bad_update&) {
  throw invalid_input(
      "the weights of one pair's events add up to more than the graph's type can hold, or to a sum "
      "that is not a number");
}

/// New indexes of the live events of `log`, and how many those are.
std::pair<index_engines, std::uint64_t> indexes_of(const store& own, const log_view& log,
                                                   bool has_erasures) {
  device_array<log_slot> slots = slots_within(log, {own.cutoff});
  sort_by_time(log, slots);
  const events_view events{.log = log, .cutoff = own.cutoff, .directed = own.pairs.directed()};
  const vertex_id id_bound = own.pairs.id_bound();
  index_engines indexes;
  const auto updates =
      plan_indexes(own, indexes, events, {slots.data(), 0, slots.size()}, id_bound, has_erasures);
  commit_with(indexes, updates, id_bound, [] {});
  for (const auto& index : indexes) {
    if (index) index->release_scratch();
  }
  return {std::move(indexes), slots.size()};
}

void take_types(store& own, const event_batch& batch) {
  own.rule = batch.rule;
  if (batch.rows.count == 0) return;
  const std::span<column_spec> columns = graph_access::columns(own.pairs);
  adopt_types(columns, batch.rows.column_types);
  columns[own.rule.time_column].type = own.rule.time_type;
}

/// Moves `next.now` and `next.cutoff` on.
void advance_clock(store_state& next, const event_batch& batch, const batch_survey& found,
                   event_id first_event) {
  const event_clock& clock = batch.clock;
  if (batch.rows.count > 0 && clock.time_at(found.times.latest) > next.now) {
    next.now = clock.time_at(found.times.latest);
    next.now_event = first_event + found.latest_update;
  }
  if (batch.end > next.now) {
    next.now = batch.end;
    next.now_event = no_event;
  }
  if (!next.window || !next.now) return;
  if (batch.rows.count > 0) clock.check_unit(*next.window, clock.time_at(found.times.earliest));
  clock.check_unit(*next.window, *next.now);
  // Moments have no meaning until the times have a type.
  if (batch.rule.time_type == column_type::untyped) return;
  next.cutoff = std::max(next.cutoff, batch.earliest_live ? clock.first_from(*batch.earliest_live)
                                                          : clock.cutoff(*next.now, *next.window));
}

}  // namespace
}  // namespace VESPID_BACKEND

template <>
appended run_append(this_backend /*on*/, store& own, const event_batch& batch) {
  const std::size_t count = batch.rows.count;
  store_state next = own;
  next.log = log_with_room(own, count, batch.rows.given_weights != weight_type::none);
  const log_view old_log = next.log.view;
  next.log.view.size += static_cast<log_slot>(count);
  const log_view log = next.log.view;
  const batch_survey found = write_events(own, batch, log, old_log.size);

  appended made;
  made.first_event = log.number(old_log.size);
  next.last_append = {made.first_event, own.cutoff, own.has_lost_events, found.is_in_order};
  advance_clock(next, batch, found, made.first_event);
  if (own.window && !batch.earliest_live && found.times.earliest < next.cutoff) {
    const moment at_start = own.now ? batch.clock.cutoff(*own.now, *own.window) : 0;
    made.too_old = count_too_old(log, old_log.size, std::min(at_start, next.cutoff),
                                 batch.clock.shift(*own.window));
  }
  device_array<log_slot> expired = slots_within(old_log, {own.cutoff, next.cutoff});
  const device_array<log_slot> fresh = live_in_order(log, old_log.size, next.cutoff, found);
  next.live = own.live + fresh.size() - expired.size();
  // An event that comes and goes within the batch still takes the place of an edge without a time.
  if (own.began_with_edges && found.times.earliest < next.cutoff) {
    expired = slots_within(log, {own.cutoff, next.cutoff});
  }
  const device_array<log_slot> slots = joined(expired, fresh);
  const touched_events touched{slots.data(), expired.size(), slots.size()};
  next.has_lost_events |= touched.expired > 0 || found.times.earliest < next.cutoff;
  next.latest_erasure = std::max(own.latest_erasure, found.latest_erasure);

  events_view events = own.view();
  events.log = log;
  events.cutoff = next.cutoff;
  const vertex_id id_bound = std::max(own.pairs.id_bound(), found.id_bound);
  const bool is_late = count > 0 && batch.clock.time_at(found.times.earliest) < own.now;
  const pair_updates pairs =
      touched.count == 0 ? pair_updates{} : plan_pairs(own, events, batch.rule, touched, is_late);
  const auto updates =
      plan_indexes(own, own.indexes, events, touched, id_bound, next.latest_erasure >= own.cutoff);

  const presence_update presence(own, id_bound);
  // The new log counts against the memory limit while the other stores grow.
  std::swap(own.log, next.log);
  try {
    commit_with(own.indexes, updates, id_bound,
                [&] { static_cast<changes&>(made) = apply_pairs(own, pairs.batch, id_bound); });
  } catch (...) {
    std::swap(own.log, next.log);
    throw;
  }
  next.log = own.log;
  static_cast<store_state&>(own) = std::move(next);
  take_types(own, batch);
  presence.settle(slots);
  return made;
}

template <>
void run_adopt(this_backend /*on*/, store& own, const event_batch& batch,
               std::span<const event_id> numbers, event_id next_event,
               std::span<const vertex_id> declared) {
  const event_id first = numbers.empty() ? next_event - static_cast<event_id>(batch.rows.count)
                                         : read_back(numbers.data());
  const auto span = static_cast<std::size_t>(next_event - first);
  event_log log = with_capacity(own, 0, span, 0, batch.rows.given_weights != weight_type::none);
  fill_bytes(const_cast<std::byte*>(log.memory->data()), log.memory->size(), 0);
  fill_bytes(log.view.kinds, span, static_cast<std::uint8_t>(event_kind::dropped));
  log.view.first = first;
  log.view.size = static_cast<log_slot>(span);
  const batch_survey found =
      write_events(own, batch, log.view, 0, numbers.empty() ? nullptr : numbers.data());
  if (found.id_bound > own.pairs.id_bound()) refuse_vertex("an event's end", found.id_bound - 1);

  store_state next = own;
  advance_clock(next, batch, found, first);
  auto [indexes, live] = indexes_of(own, log.view, found.latest_erasure > 0);
  auto kept = std::make_shared<const vertex_set>(
      declared.empty() ? vertex_set{} : with_vertices({}, declared, own.pairs.id_bound()));
  const presence_update presence(own, own.pairs.id_bound());
  own.now = next.now;
  if (next.now_event != no_event)
    own.now_event =
        numbers.empty() ? next.now_event : read_back(numbers.data() + found.latest_update);
  own.log = std::move(log);
  own.indexes = std::move(indexes);
  own.live = live;
  own.latest_erasure = found.latest_erasure;
  own.declared = std::move(kept);
  own.forget_last_append();
  take_types(own, batch);
  presence.settle_all();
}

template <>
changes run_erase_vertices(this_backend /*on*/, store& own, std::span<const vertex_id> vertices) {
  if (vertices.empty()) return graph_access::apply(own.pairs, batch_view{});
  const vertex_id id_bound = own.pairs.id_bound();
  const vertex_set gone = with_vertices({}, vertices, id_bound);
  const vertex_set_view is_gone = gone.view();
  const log_slot front = first_readable_block(own);
  event_log next =
      with_capacity(own, front, own.log.view.size - front, 0, own.log.view.weights != nullptr);
  const log_view log = next.view;
  for_each(log.size, [=] VESPID_DEVICE(std::size_t slot) {
    if (is_gone.contains(log.sources[slot]) || is_gone.contains(log.targets[slot])) {
      log.kinds[slot] = event_kind::dropped;
    }
  });
  bound_blocks(log, 0);
  auto [indexes, live] = indexes_of(own, log, own.latest_erasure >= own.cutoff);

  vertex_set declared = widened(*own.declared, id_bound);
  for_each(gone.words.size(), [is_gone, word = declared.words.data()]
           VESPID_DEVICE(std::size_t i) { word[i] &= ~is_gone.words[i]; });
  auto kept = std::make_shared<const vertex_set>(std::move(declared));
  const std::size_t count = gather_edges(own.pairs.ref(), is_gone, nullptr, nullptr);
  require_one_batch(2 * count);
  auto sources = make_array<vertex_id>(count);
  auto targets = make_array<vertex_id>(count);
  gather_edges(own.pairs.ref(), is_gone, sources.data(), targets.data());

  const presence_update presence(own, id_bound);
  changes made = apply_pairs(own,
                             {.count = count,
                              .sources = sources.data(),
                              .targets = targets.data(),
                              .only_kind = update_kind::erase},
                             id_bound);
  own.log = std::move(next);
  own.indexes = std::move(indexes);
  own.live = live;
  own.declared = std::move(kept);
  presence.settle_all();
  return made;
}

template <>
void run_trim_log(this_backend /*on*/, store& own) {
  const log_slot front = first_readable_block(own);
  own.log =
      with_capacity(own, front, own.log.view.size - front, 0, own.log.view.weights != nullptr);
}

// No time changes its value, so the conversion is not a batch that incremental algorithms must be
// given.
template <>
void run_make_times_real(this_backend /*on*/, store& own) {
  const event_clock old_clock = own.clock();
  const log_slot front = first_live_block(own.log.view, own.cutoff);
  event_log next =
      with_capacity(own, front, own.log.view.size - front, 0, own.log.view.weights != nullptr);
  const moment inexact = detail::reduce(
      next.view.size, never,
      [log = next.view, cutoff = own.cutoff] VESPID_DEVICE(std::size_t slot) {
        const moment whole = log.times[slot];
        const std::uint64_t bits = bits_of(whole, column_type::int64);
        const given_times time{&bits, 8, time_span::number_kind::signed_integer, true};
        log.times[slot] = whole < cutoff ? 0 : time.exactly(0);
        return log.times[slot] == never ? whole : never;
      },
      minimum{});
  if (inexact != never) {
    throw invalid_input("the times are whole numbers, and " +
                        time_text(old_clock.time_at(inexact)) + " would change among reals");
  }
  bound_blocks(next.view, 0);

  const coo_arrays arcs = own.pairs.to_coo();
  const auto wholes = own.pairs.column<std::int64_t>(time_column);
  const auto reals =
      tabulate<double>(wholes.size(), [whole = wholes.data()] VESPID_DEVICE(std::size_t i) {
        return whole[i] == no_date ? std::numeric_limits<double>::quiet_NaN()
                                   : static_cast<double>(whole[i]);
      });
  graph_access::retype(own.pairs,
                       {arcs.sources, arcs.targets, {}, {{std::string(time_column), reals}}});

  const event_clock clock = own.clock();
  own.log = std::move(next);
  own.rule.time_type = column_type::float64;
  if (own.cutoff > first_moment) own.cutoff = clock.first_after(old_clock.time_at(own.cutoff - 1));
  if (own.latest_erasure > 0)
    own.latest_erasure = clock.first_from(old_clock.time_at(own.latest_erasure));
  own.forget_last_append();
}

}  // namespace vespid::detail::events
