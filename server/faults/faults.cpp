#include "server/faults/faults.h"

namespace lazulite {
namespace {

// Each request to the account is held against them all.
constexpr std::size_t rules_max = 1000;

}  // namespace

std::shared_ptr<Fault> Faults::add(const std::string& account, FaultRule rule) {
  const std::lock_guard lock(mutex_);
  List faults = copy_of(account);
  if (faults.size() >= rules_max) {
    throw ApiError(errors::out_of_range,
                   fmt::format("an account has at most {} fault rules; delete some", rules_max));
  }
  auto fault = faults.emplace_back(std::make_shared<Fault>(++last_id_, std::move(rule)));
  replace(account, std::move(faults));
  return fault;
}

void Faults::pass_on(const std::string& parent, const std::string& fork) {
  const auto faults = of(parent);
  for (const auto& fault : *faults) {
    if (fault->rule().is_for_forks_too) add(fork, fault->rule());
  }
}

std::shared_ptr<const Faults::List> Faults::of(const std::string& account) const {
  static const auto none = std::make_shared<const List>();
  const std::lock_guard lock(mutex_);
  const auto found = accounts_.find(account);
  return found == accounts_.end() ? none : found->second;
}

bool Faults::remove(const std::string& account, std::int64_t id) {
  const std::lock_guard lock(mutex_);
  List faults = copy_of(account);
  if (std::erase_if(faults, [&](const auto& fault) { return fault->id() == id; }) == 0)
    return false;
  replace(account, std::move(faults));
  return true;
}

void Faults::clear(const std::string& account) {
  const std::lock_guard lock(mutex_);
  replace(account, {});
}

bool Faults::apply_rules(Call& call) const {
  const auto faults = of(call.address.account);
  std::vector<Fault*> covering;
  for (const auto& fault : *faults) {
    if (fault->rule().covers(call.operation)) covering.push_back(fault.get());
  }

  // Hooks run last added first: a failed reply is delayed too, and a fault that accompanies the
  // call sees its true outcome.
  for (Fault* fault : covering) fault->delay(call);
  for (Fault* fault : covering) {
    const auto effect = fault->disrupt(call);
    if (effect == Fault::Effect::spoils_reply) break;
    if (effect == Fault::Effect::answers) {
      call.reply({errors::server_busy.status});
      return true;
    }
  }
  for (Fault* fault : covering) fault->accompany(call);
  return false;
}

Faults::List Faults::copy_of(const std::string& account) const {
  const auto found = accounts_.find(account);
  return found == accounts_.end() ? List() : *found->second;
}

void Faults::replace(const std::string& account, List faults) {
  if (faults.empty()) {
    accounts_.erase(account);
  } else {
    accounts_[account] = std::make_shared<const List>(std::move(faults));
  }
  has_rules_ = !accounts_.empty();
}

}  // namespace lazulite
