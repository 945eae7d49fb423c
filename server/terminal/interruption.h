#pragma once

namespace lazulite {

// From this call on, the first SIGINT or SIGTERM only asks work to stop, so that it can clean up
// and say how far it came. Another, a second or more later, ends the process.
void defer_interruption();

// Throws std::runtime_error once that has been asked.
void throw_if_interrupted();

}  // namespace lazulite
