#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>

namespace lazulite {

// What queries have spent, that some work on an index would spare them. Safe to share between
// threads.
class Charges {
 public:
  // Gives the topic's sum whenever that has grown enough to be looked at again.
  std::optional<std::size_t> add(const std::string& topic, std::size_t amount) {
    const std::lock_guard lock(mutex_);
    if (charges_.size() >= topics_max) charges_.clear();
    Charge& charge = charges_[topic];
    charge.sum += amount;
    if (charge.sum < charge.next_review) return std::nullopt;
    charge.next_review = charge.sum + charge.sum / 4;
    return charge.sum;
  }

  void settle(const std::string& topic) {
    const std::lock_guard lock(mutex_);
    charges_.erase(topic);
  }

 private:
  static constexpr std::size_t topics_max = 1024;
  struct Charge {
    std::size_t sum = 0;
    std::size_t next_review = 0;
  };

  std::mutex mutex_;
  std::map<std::string, Charge> charges_;
};

}  // namespace lazulite
