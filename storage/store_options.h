#pragma once

#include <cstddef>

#include "storage/serial.h"

namespace lazulite {

enum class Sync {
  durable,  // before a write is acknowledged
  lazy,     // within a second
};

struct StoreOptions {
  Sync sync = Sync::durable;
  // Of a memtable. There are two, so this bounds memory, the log, and the replay after a crash.
  std::size_t generation_bytes = 2 << 20;
  WallClock wall_clock = now;
  // If not, only the indexes that were asked for are built and kept.
  bool indexes_automatically = true;
};

}  // namespace lazulite
