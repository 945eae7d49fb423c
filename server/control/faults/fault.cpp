#include "server/control/faults/fault.h"

#include <array>
#include <boost/container_hash/hash.hpp>

#include "odata/filter/plan_class.h"
#include "platform/random.h"

namespace lazulite {
namespace {

using namespace std::chrono_literals;
using namespace operations;

constexpr ErrorKind table_scan_denied{400, "TableScanDenied", "The query scans the whole table."};

// Of the pages that follow the first, over and over. A few rows already span several pages, and
// many still take few requests.
constexpr std::array<std::size_t, 9> short_page_rows{1, 0, 2, 5, 0, 20, 100, 0, 500};

// The standard fixes both algorithms, so a seed means the same on every platform.
std::minstd_rand seeded(std::int64_t seed) {
  std::seed_seq words{seed, seed >> 32};
  return std::minstd_rand(words);
}

std::size_t hash_of_partition(std::string_view table, std::string_view partition) {
  std::size_t hash = std::hash<std::string_view>()(partition);
  boost::hash_combine(hash, to_lower(table));
  return hash;
}

}  // namespace

Fault::Fault(std::int64_t id, FaultRule rule)
    : id_(id),
      rule_(std::move(rule)),
      seed_(rule_.seed ? *rule_.seed : static_cast<std::uint32_t>(platform::random_number())),
      random_(seeded(seed_)) {}

JsonObject Fault::json() const {
  JsonObject json;
  describe(rule_, json.add("id", id_));
  if (rule_.probability || rule_.seed) json.add("seed", seed_);
  const std::lock_guard lock(mutex_);
  return json.add("hits", hits_);
}

std::chrono::milliseconds Fault::delay() {
  const std::lock_guard lock(mutex_);
  return rule_.action == FaultRule::Action::delay && fires() ? rule_.delay : 0ms;
}

std::optional<Disruption> Fault::disruption(const Operation& operation) {
  using Action = FaultRule::Action;
  const std::lock_guard lock(mutex_);
  switch (rule_.action) {
    case Action::busy:
      if (!fires()) break;
      return Disruption{error_of(errors::server_busy, "busy")};
    case Action::timeout:
      if (!fires()) break;
      return Disruption{error_of(errors::operation_timed_out,
                                 rule_.applied ? "timeout, after the request was carried out"
                                               : "timeout, before the request was carried out"),
                        rule_.applied};
    case Action::drop_before:
    case Action::drop_after:
      if (!fires()) break;
      return Disruption{.is_carried_out = rule_.action == Action::drop_after};
    case Action::throttle:
      return throttle(operation);
    case Action::slow_table_delete:
      return block_dropped_name(operation);
    case Action::deny_scans:
      return deny_scan(operation);
    case Action::delay:
    case Action::short_pages:
      break;
  }
  return std::nullopt;
}

std::optional<std::size_t> Fault::page_rows(const Operation& operation) {
  const auto* entities = operation.as<QueryEntities>();
  const auto* tables = operation.as<QueryTables>();
  const std::lock_guard lock(mutex_);
  if (rule_.action != FaultRule::Action::short_pages || (!entities && !tables) || operation.batch ||
      !fires())
    return std::nullopt;
  if (entities ? !entities->next : !tables->next_table_name) return page_ = 0;
  const std::size_t top = entities ? entities->options.top : tables->options.top;
  return std::min(std::max<std::size_t>(top / 2, 1),
                  short_page_rows[page_++ % short_page_rows.size()]);
}

void Fault::observe(const Operation& operation, const Outcome& outcome) {
  const std::lock_guard lock(mutex_);
  if (rule_.action == FaultRule::Action::slow_table_delete && operation.as<DeleteTable>() &&
      std::holds_alternative<outcomes::Done>(outcome.what))
    remember_drop(to_lower(operation.table));
  // Every row that a query reads counts, and they are known only now.
  if (rule_.action != FaultRule::Action::throttle || outcome.azure_rows_read <= 1) return;
  if (const auto partition = operation.partition())
    entities_[hash_of_partition(operation.table, *partition)] +=
        static_cast<std::int64_t>(outcome.azure_rows_read) - 1;
}

bool Fault::fires() {
  if (rule_.times && hits_ >= *rule_.times) return false;
  if (rule_.probability && static_cast<double>(random_()) >
                               *rule_.probability * static_cast<double>(std::minstd_rand::max())) {
    return false;
  }
  ++hits_;
  return true;
}

ApiError Fault::error_of(const ErrorKind& kind, std::string_view cause) const {
  return ApiError(kind, fmt::format("fault rule {}: {}", id_, cause));
}

std::optional<Disruption> Fault::throttle(const Operation& operation) {
  if (const auto time = Clock::now(); time >= second_ends_) {
    second_ends_ = time + 1s;
    requests_ = 0;
    entities_.clear();
  }
  if (requests_ >= rule_.requests_per_second && fires()) {
    const auto cause = fmt::format("over {} requests a second", rule_.requests_per_second);
    return Disruption{error_of(errors::server_busy, cause)
                          .worded("Operations per second is over the account limit.")};
  }

  if (const auto partition = operation.partition()) {
    std::int64_t& used = entities_[hash_of_partition(operation.table, *partition)];
    const auto needed =
        static_cast<std::int64_t>(std::max<std::size_t>(operation.write_count(), 1));
    // A batch that is larger than the target has a second to itself, or it could never pass.
    if (used > 0 && used + needed > rule_.entities_per_second && fires()) {
      const auto cause = fmt::format("over {} entities a second in the partition '{}'",
                                     rule_.entities_per_second, excerpt(*partition));
      return Disruption{error_of(errors::server_busy, cause)};
    }
    used += needed;
  }
  ++requests_;
  return std::nullopt;
}

std::optional<Disruption> Fault::block_dropped_name(const Operation& operation) {
  if (!operation.as<CreateTable>()) return std::nullopt;
  const auto blocked = blocked_until_.find(to_lower(operation.table));
  if (blocked == blocked_until_.end() || Clock::now() >= blocked->second || !fires())
    return std::nullopt;
  const auto cause = fmt::format("a table's name is taken for {} s after its drop", rule_.seconds);
  return Disruption{error_of(errors::table_being_deleted, cause)};
}

void Fault::remember_drop(std::string name) {
  const auto time = Clock::now();
  const auto until = time + std::chrono::duration_cast<Clock::duration>(
                                std::chrono::duration<double>(rule_.seconds));
  if (time >= next_sweep_) {
    std::erase_if(blocked_until_, [&](const auto& entry) { return time >= entry.second; });
    next_sweep_ = until;
  }
  blocked_until_[std::move(name)] = until;
}

std::optional<Disruption> Fault::deny_scan(const Operation& operation) {
  const auto* scan = operation.as<QueryEntities>();
  if (scan == nullptr || scan->plan_class != PlanClass::table_scan || !fires()) return std::nullopt;
  const auto filter = trim(scan->filter_text);
  const auto query = operation.batch  ? "the query in this batch"
                     : filter.empty() ? "a query with no $filter"
                                      : fmt::format("the filter \"{}\"", excerpt(filter, 600));
  ApiError error = error_of(table_scan_denied,
                            fmt::format("{} scans the whole table '{}'; add PartitionKey eq '...'",
                                        query, operation.table));
  error.message = error.detail;
  return Disruption{std::move(error)};
}

}  // namespace lazulite
