#include "server/terminal/interruption.h"

#include <atomic>
#include <chrono>
#include <csignal>
#include <stdexcept>

namespace lazulite {
namespace {

using Clock = std::chrono::steady_clock;

// timeout(1) and npm deliver one signal twice: to the process, and to its group.
constexpr std::chrono::seconds echo_time{1};

constexpr auto never = Clock::time_point::max();
std::atomic<Clock::time_point> interrupted_at = never;

void on_signal(int number) {
  auto first = never;
  const auto time = Clock::now();
  if (interrupted_at.compare_exchange_strong(first, time) || time - first < echo_time) return;
  std::signal(number, SIG_DFL);
  std::raise(number);
}

}  // namespace

void defer_interruption() {
  std::signal(SIGINT, on_signal);
  std::signal(SIGTERM, on_signal);
}

void throw_if_interrupted() {
  if (interrupted_at.load() != never) throw std::runtime_error("interrupted");
}

}  // namespace lazulite
