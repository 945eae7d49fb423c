#include "server/data/interruption.h"

#include <atomic>
#include <csignal>
#include <stdexcept>

namespace lazulite {
namespace {

std::atomic<bool> interrupted = false;

void on_signal(int number) {
  interrupted = true;
  std::signal(number, SIG_DFL);
}

}  // namespace

void defer_interruption() {
  std::signal(SIGINT, on_signal);
  std::signal(SIGTERM, on_signal);
}

void throw_if_interrupted() {
  if (interrupted) throw std::runtime_error("interrupted");
}

}  // namespace lazulite
