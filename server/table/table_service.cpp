#include "server/table/table_service.h"

#include <algorithm>

#include "server/table/attempt.h"
#include "server/table/reads.h"
#include "server/table/writes.h"

namespace lazulite {
namespace {

constexpr std::size_t small_body_bytes = 128 << 10;
// Scans that wait for a worker keep their rows so far and one of the store's few snapshots. Past
// this bound, new ones wait before they start.
constexpr std::size_t paused_bytes_max = 64 << 20;
constexpr std::size_t bytes_counted_for_a_snapshot = 256 << 10;

template <typename Step>
Outcome outcome_of(const Step& step) {
  auto outcome = attempt(step);
  return outcome ? std::move(*outcome) : Outcome{outcome.error()};
}

bool is_point(const Operation& operation) {
  const auto* query = operation.as<operations::QueryEntities>();
  return query != nullptr && query->plan_class == PlanClass::point;
}

}  // namespace

// An operation's kind is known by the handler that takes it.
void TableService::execute(const CallPtr& call, std::size_t page_rows_max, Responder& responder,
                           Finish finish) {
  std::visit(
      [&](const auto& what) {
        if constexpr (requires { read(*call, what, store_.read()); }) {
          run_read(
              call,
              [&call = *call, &what](const Reader& reader) { return read(call, what, reader); },
              responder, std::move(finish));
        } else if constexpr (requires { start_scan(*call, what, 0, store_); }) {
          const std::size_t rows = std::min(what.options.top, page_rows_max);
          run_scan([this, call, &what, rows] { return start_scan(*call, what, rows, store_); },
                   is_point(call->operation), responder, std::move(finish));
        } else if constexpr (requires(Transaction & transaction) {
                               change(*call, what, transaction);
                             }) {
          submit(
              call,
              [&call = *call, &what](Transaction& transaction) {
                return change(call, what, transaction);
              },
              responder, std::move(finish));
        } else {
          finish({what.failure});
        }
      },
      call->operation.what);
}

// An I/O thread does not wait for a row on disk, which would hold up its other connections.
void TableService::run_read(const CallPtr& call, Read read, Responder& responder, Finish finish) {
  auto cached = attempt([&]() -> std::optional<Outcome> {
    const auto time = DiskReaders::Clock::now();
    if (disk_readers_.take_reads_untried(time)) return std::nullopt;
    Reader reader = store_.read();
    reader.wait_for_disk(false);
    try {
      return read(reader);
    } catch (const NotCached&) {
      disk_readers_.note_miss(time);
      return std::nullopt;
    }
  });
  if (!cached) return finish({cached.error()});
  if (*cached) return finish(std::move(**cached));
  disk_readers_.post([this, call, read = std::move(read), &responder, finish = std::move(finish)] {
    Outcome outcome = outcome_of([&] { return read(store_.read()); });
    responder.resume_and_wait([&] { finish(std::move(outcome)); });
  });
}

void TableService::run_scan(StartScan start, bool is_point, Responder& responder, Finish finish) {
  std::shared_ptr<Scan> scan;
  auto progress = Scan::Progress::needs_time;
  const auto time = DiskReaders::Clock::now();
  if (is_point && disk_readers_.take_reads_untried(time)) {
    progress = Scan::Progress::needs_disk;
  } else if (is_point || paused_bytes_.load(std::memory_order_relaxed) < paused_bytes_max) {
    auto early = attempt([&]() -> std::optional<Outcome> {
      scan = start();
      progress = scan->advance_briefly();
      if (progress != Scan::Progress::complete) return std::nullopt;
      return std::exchange(scan, nullptr)->finish();
    });
    if (!early) return finish({early.error()});
    if (*early) return finish(std::move(**early));
    if (is_point) {
      scan.reset();  // which is not held to the bound, and has done nothing worth a snapshot
      disk_readers_.note_miss(time);
    }
  }
  const std::size_t bytes = scan ? bytes_counted_for_a_snapshot + scan->bytes_held() : 0;
  paused_bytes_ += bytes;
  auto rest = [this, bytes, &responder, scan = std::move(scan), start = std::move(start),
               finish = std::move(finish)]() mutable {
    Outcome outcome = outcome_of([&] {
      const std::shared_ptr<Scan> own = scan ? std::move(scan) : start();
      own->advance_to_the_end();
      return own->finish();
    });
    paused_bytes_ -= bytes;
    responder.resume_and_wait([&] { finish(std::move(outcome)); });
  };
  if (progress == Scan::Progress::needs_disk) return disk_readers_.post(std::move(rest));
  scanners_.post(std::move(rest));
}

// The writer's thread only hands the outcome back: every other write waits for it.
void TableService::submit(const CallPtr& call, Change change, Responder& responder, Finish finish) {
  struct Pending {
    CallPtr call;
    Change change;
    Finish finish;
    Outcome outcome;
  };
  const auto pending =
      std::make_shared<Pending>(Pending{call, std::move(change), std::move(finish)});
  store_.submit({[&pending = *pending](Transaction& transaction) {
                   const Address& address = pending.call->target.address;
                   if (address.is_fork()) require_fork_exists(transaction, address.account);
                   pending.outcome = pending.change(transaction);
                 },
                 [pending, &responder](std::optional<ApiError> error) {
                   if (error) pending->outcome = {std::move(*error)};
                   responder.resume([pending] { pending->finish(std::move(pending->outcome)); });
                 },
                 call->request.is_alone && call->request.body.size() < small_body_bytes});
}

}  // namespace lazulite
