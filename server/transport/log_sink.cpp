#include "server/transport/log_sink.h"

#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <utility>

namespace lazulite {
namespace {

constexpr std::size_t pending_bytes_max = 4 << 20;
constexpr std::chrono::milliseconds gathering_time{5};
constexpr int patience_ms = 200;

}  // namespace

LogSink::~LogSink() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_one();
  thread_.join();
}

void LogSink::write(std::string_view line) {
  std::unique_lock lock(mutex_);
  if (pending_.size() > pending_bytes_max) {
    ++dropped_;
    return;
  }
  const bool was_empty = pending_.empty();
  pending_ += line;
  lock.unlock();
  if (was_empty) wake_.notify_one();
}

void LogSink::run() {
  std::unique_lock lock(mutex_);
  while (!stopping_ || !pending_.empty()) {
    wake_.wait(lock, [this] { return stopping_ || !pending_.empty(); });
    wake_.wait_for(lock, gathering_time, [this] { return stopping_.load(); });
    std::string text = std::exchange(pending_, {});
    if (dropped_ > 0) {
      text += std::to_string(std::exchange(dropped_, 0)) +
              " lines were dropped: the log is not being read\n";
    }
    lock.unlock();
    write_out(text);
    lock.lock();
  }
}

// Never more at once than a pipe is sure to take, so that a stalled reader cannot block the exit.
void LogSink::write_out(std::string_view text) {
  while (!text.empty()) {
    pollfd output{descriptor_, POLLOUT, 0};
    if (poll(&output, 1, patience_ms) <= 0) {
      if (stopping_) return;
      continue;
    }
    const auto written =
        ::write(descriptor_, text.data(), std::min<std::size_t>(text.size(), PIPE_BUF));
    if (written < 0 && errno != EINTR && errno != EAGAIN) return;
    text.remove_prefix(std::max<ssize_t>(written, 0));
  }
}

}  // namespace lazulite
