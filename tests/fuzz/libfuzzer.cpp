// Run as `fuzzer [libFuzzer's options] FOLDER`. The folder holds the corpus, and its name is that
// of the target.
#include <cstdint>
#include <filesystem>
#include <fstream>

#include "tests/fuzz/target.h"

namespace {

lazulite::fuzz::Target chosen;

}  // namespace

extern "C" int LLVMFuzzerInitialize(const int* argc, char*** argv) {
  const std::filesystem::path corpus = (*argv)[*argc - 1];
  for (auto& target : lazulite::fuzz::all_targets()) {
    if (target.name == corpus.filename()) chosen = std::move(target);
  }
  lazulite::fuzz::require(chosen.run != nullptr, "the last argument names a target");
  std::filesystem::create_directories(corpus);
  for (std::size_t index = 0; index < chosen.seeds.size(); ++index) {
    std::ofstream(corpus / fmt::format("seed-{}", index)) << chosen.seeds[index];
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  chosen.run({reinterpret_cast<const char*>(data), size});
  return 0;
}
