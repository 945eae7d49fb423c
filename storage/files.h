#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>

#include "storage/storage_error.h"

// What data folders and backups need of the file system.
namespace lazulite {

inline constexpr mode_t private_file = 0600;

// Throws errno as a StorageError unless `succeeded`.
void check_system(bool succeeded);

// Private to its owner, and on disk. Says whether it is new.
bool create_folder(const std::filesystem::path& folder);

// Makes a new or renamed entry of the folder survive a power cut.
void sync_folder(const std::filesystem::path& folder);

// Runs `action`, and rethrows its failure as a StorageError that starts with `lead`.
template <typename Action>
auto explaining_failure(const std::string& lead, const Action& action) {
  try {
    return action();
  } catch (const std::filesystem::filesystem_error& error) {
    throw StorageError(lead + ": " + error.code().message());
  } catch (const StorageError& error) {
    throw StorageError(lead + ": " + error.what());
  }
}

}  // namespace lazulite
