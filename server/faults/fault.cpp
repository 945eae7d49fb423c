#include "server/faults/fault.h"

#include <array>
#include <boost/container_hash/hash.hpp>

#include "odata/plan_class.h"
#include "server/call/partition_of.h"

namespace lazulite {
namespace {

using namespace std::chrono_literals;
using Kind = Operation::Kind;

constexpr ErrorKind table_scan_denied{400, "TableScanDenied", "The query scans the whole table."};

// Of the pages that follow the first, over and over. A few rows already span several pages, and
// many still take few requests.
constexpr std::array<std::size_t, 9> short_page_rows{1, 0, 2, 5, 0, 20, 100, 0, 500};

// The standard fixes both algorithms, so a seed means the same on every platform.
std::minstd_rand seeded(std::int64_t seed) {
  std::seed_seq words{seed, seed >> 32};
  return std::minstd_rand(words);
}

}  // namespace

Fault::Fault(std::int64_t id, FaultRule rule)
    : id_(id),
      rule_(std::move(rule)),
      seed_(rule_.seed ? *rule_.seed : std::random_device()()),
      random_(seeded(seed_)) {}

JsonObject Fault::json() const {
  JsonObject json;
  describe(rule_, json.add("id", id_));
  if (rule_.probability || rule_.seed) json.add("seed", seed_);
  const std::lock_guard lock(mutex_);
  return json.add("hits", hits_);
}

void Fault::delay(Call& call) {
  const std::lock_guard lock(mutex_);
  if (rule_.action != FaultRule::Action::delay || !fires()) return;
  call.before_reply.emplace_back([delay = rule_.delay](Response& reply) { reply.delay += delay; });
}

Fault::Effect Fault::disrupt(Call& call) {
  using Action = FaultRule::Action;
  const std::lock_guard lock(mutex_);
  switch (rule_.action) {
    case Action::busy:
      if (!fires()) break;
      return fail(call, Effect::answers, error_of(errors::server_busy, "busy"));
    case Action::timeout:
      if (!fires()) break;
      return fail(call, rule_.applied ? Effect::spoils_reply : Effect::answers,
                  error_of(errors::operation_timed_out,
                           rule_.applied ? "timeout, after the request was carried out"
                                         : "timeout, before the request was carried out"));
    case Action::drop_before:
      return fires() ? fail(call, Effect::answers) : Effect::none;
    case Action::drop_after:
      return fires() ? fail(call, Effect::spoils_reply) : Effect::none;
    case Action::throttle:
      return throttle(call);
    case Action::slow_table_delete:
      return block_dropped_name(call);
    case Action::deny_scans:
      return deny_scan(call);
    case Action::delay:
    case Action::short_pages:
      break;
  }
  return Effect::none;
}

void Fault::accompany(Call& call) {
  if (rule_.action == FaultRule::Action::short_pages) return shorten_page(call);
  if (rule_.action != FaultRule::Action::slow_table_delete ||
      call.operation.kind != Kind::delete_table) {
    return;
  }
  call.before_reply.emplace_back([this, alive = shared_from_this(), &call](Response& reply) {
    if (reply.status == 204) remember_drop(to_lower(call.operation.table));
  });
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

// With no error, the connection is dropped.
Fault::Effect Fault::fail(Call& call, Effect effect, std::optional<ApiError> error) {
  call.before_reply.emplace_back([&call, error = std::move(error)](Response& reply) {
    if (error) {
      reply = call.error_reply(*error);
    } else {
      reply.drops_connection = true;
    }
  });
  return effect;
}

ApiError Fault::error_of(const ErrorKind& kind, std::string_view cause) const {
  return ApiError(kind, fmt::format("fault rule {}: {}", id_, cause));
}

void Fault::shorten_page(Call& call) {
  Operation& operation = call.operation;
  const bool is_paged =
      operation.kind == Kind::query_entities || operation.kind == Kind::query_tables;
  const std::lock_guard lock(mutex_);
  if (!is_paged || operation.batch || !fires()) return;
  if (!call.query.find("NextPartitionKey") && call.query.get("NextTableName").empty()) {
    operation.page_rows = page_ = 0;
    return;
  }
  const std::size_t short_of_top = std::max<std::size_t>(operation.options.top / 2, 1);
  operation.page_rows = std::min(
      {operation.page_rows, short_of_top, short_page_rows[page_++ % short_page_rows.size()]});
}

Fault::Effect Fault::throttle(Call& call) {
  if (const auto time = Clock::now(); time >= second_ends_) {
    second_ends_ = time + 1s;
    requests_ = 0;
    entities_.clear();
  }
  if (requests_ >= rule_.requests_per_second && fires()) {
    const auto cause = fmt::format("over {} requests a second", rule_.requests_per_second);
    return fail(call, Effect::answers,
                error_of(errors::server_busy, cause)
                    .worded("Operations per second is over the account limit."));
  }

  const Operation& operation = call.operation;
  if (const auto partition = partition_of(operation)) {
    std::size_t key = std::hash<std::string_view>()(*partition);
    boost::hash_combine(key, to_lower(operation.table));
    std::int64_t& used = entities_[key];
    const auto needed = std::max<std::int64_t>(std::ssize(operation.writes), 1);
    // A batch that is larger than the target has a second to itself, or it could never pass.
    if (used > 0 && used + needed > rule_.entities_per_second && fires()) {
      const auto cause = fmt::format("over {} entities a second in the partition '{}'",
                                     rule_.entities_per_second, excerpt(*partition));
      return fail(call, Effect::answers, error_of(errors::server_busy, cause));
    }
    used += needed;
    // Every row that a query reads counts, and they are known only afterwards.
    call.before_reply.emplace_back([this, alive = shared_from_this(), &call, key](Response&) {
      if (call.rows_read <= 1) return;
      const std::lock_guard lock(mutex_);
      entities_[key] += static_cast<std::int64_t>(call.rows_read) - 1;
    });
  }
  ++requests_;
  return Effect::none;
}

Fault::Effect Fault::block_dropped_name(Call& call) {
  if (call.operation.kind != Kind::create_table) return Effect::none;
  const auto blocked = blocked_until_.find(to_lower(call.operation.table));
  if (blocked == blocked_until_.end() || Clock::now() >= blocked->second || !fires())
    return Effect::none;
  const auto cause = fmt::format("a table's name is taken for {} s after its drop", rule_.seconds);
  return fail(call, Effect::answers, error_of(errors::table_being_deleted, cause));
}

void Fault::remember_drop(std::string name) {
  const auto time = Clock::now();
  const auto until = time + std::chrono::duration_cast<Clock::duration>(
                                std::chrono::duration<double>(rule_.seconds));
  const std::lock_guard lock(mutex_);
  if (time >= next_sweep_) {
    std::erase_if(blocked_until_, [&](const auto& entry) { return time >= entry.second; });
    next_sweep_ = until;
  }
  blocked_until_[std::move(name)] = until;
}

Fault::Effect Fault::deny_scan(Call& call) {
  const Operation& operation = call.operation;
  if (operation.kind != Kind::query_entities ||
      classify(operation.options.filter) != PlanClass::table_scan || !fires()) {
    return Effect::none;
  }
  const auto filter = trim(call.query.get("$filter"));
  const auto query = operation.batch  ? "the query in this batch"
                     : filter.empty() ? "a query with no $filter"
                                      : fmt::format("the filter \"{}\"", excerpt(filter, 600));
  ApiError error = error_of(table_scan_denied,
                            fmt::format("{} scans the whole table '{}'; add PartitionKey eq '...'",
                                        query, operation.table));
  error.message = error.detail;
  return fail(call, Effect::answers, std::move(error));
}

}  // namespace lazulite
