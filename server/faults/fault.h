#pragma once

#include <chrono>
#include <memory>
#include <mutex>
#include <optional>
#include <random>
#include <string>
#include <unordered_map>

#include "server/call/call.h"
#include "server/faults/fault_rule.h"

namespace lazulite {

// A rule at work in one account, with what it remembers. Safe to share between threads.
class Fault : public std::enable_shared_from_this<Fault> {
 public:
  enum class Effect {
    none,
    spoils_reply,  // the call is carried out, but its client does not learn the outcome
    answers,       // the call is not carried out
  };

  Fault(std::int64_t id, FaultRule rule);

  std::int64_t id() const { return id_; }
  const FaultRule& rule() const { return rule_; }

  // The rule, its id and its hits.
  JsonObject json() const;

  // A call that the rule covers passes these three steps, which alter it or add hooks that alter
  // its reply. With Effect::answers, the caller must reply at once, and a hook fills in that reply.
  void delay(Call& call);
  Effect disrupt(Call& call);
  void accompany(Call& call);  // only if it is carried out

 private:
  using Clock = std::chrono::steady_clock;

  bool fires();
  static Effect fail(Call& call, Effect effect, std::optional<ApiError> error = {});
  ApiError error_of(const ErrorKind& kind, std::string_view cause) const;

  void shorten_page(Call& call);
  Effect throttle(Call& call);
  Effect block_dropped_name(Call& call);
  void remember_drop(std::string name);
  Effect deny_scan(Call& call);

  const std::int64_t id_;
  const FaultRule rule_;
  const std::int64_t seed_;  // random unless the rule has one

  mutable std::mutex mutex_;
  std::int64_t hits_ = 0;
  std::minstd_rand random_;

  // short-pages
  std::size_t page_ = 0;

  // throttle: the traffic of the present second, by a hash of the table and the partition
  Clock::time_point second_ends_;
  std::int64_t requests_ = 0;
  std::unordered_map<std::size_t, std::int64_t> entities_;

  // slow-table-delete: when lower-cased names are free again
  std::unordered_map<std::string, Clock::time_point> blocked_until_;
  Clock::time_point next_sweep_;
};

}  // namespace lazulite
