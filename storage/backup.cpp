#include "storage/backup.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include "storage/environment.h"
#include "storage/files.h"

namespace lazulite {
namespace {

namespace fs = std::filesystem;

void copy_into(const Environment& source, const fs::path& destination) {
  if (!fs::is_directory(destination) || !fs::is_empty(destination)) {
    throw StorageError("it exists and is not an empty folder; a backup overwrites nothing");
  }
  const auto unfinished = destination / unfinished_backup_name;
  const int file = open(unfinished.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, private_file);
  check_system(file >= 0);
  int code = mdb_env_copyfd2(source.handle(), file, MDB_CP_COMPACT);
  if (code == MDB_SUCCESS && fsync(file) != 0) code = errno;
  close(file);
  if (code != MDB_SUCCESS) {
    fs::remove(unfinished);
    lmdb::throw_error(code);
  }
  fs::rename(unfinished, destination / data_file_name);
  sync_folder(destination);
}

}  // namespace

void back_up(const fs::path& folder, const fs::path& destination) {
  const Environment source = Environment::open_read_only(folder);
  explaining_failure(fmt::format("cannot back up to {}", destination.string()), [&] {
    const bool is_new = create_folder(destination);
    try {
      copy_into(source, destination);
    } catch (const StorageError&) {
      if (is_new) rmdir(destination.c_str());
      throw;
    }
  });
}

}  // namespace lazulite
