#pragma once

#include <filesystem>

// The commands that read a data folder. They print their outcome, or throw std::exception.
namespace lazulite {

void run_check(const std::filesystem::path& folder);
void run_backup(const std::filesystem::path& folder, const std::filesystem::path& destination);

}  // namespace lazulite
