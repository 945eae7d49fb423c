#include "storage/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "storage/lmdb_handles.h"

namespace lazulite {

namespace fs = std::filesystem;

void check_system(bool succeeded) {
  if (!succeeded) lmdb::throw_error(errno);
}

bool create_folder(const fs::path& folder) {
  if (fs::exists(folder)) return false;
  const auto parent = fs::weakly_canonical(fs::absolute(folder) / "..");
  create_folder(parent);
  check_system(mkdir(folder.c_str(), S_IRWXU) == 0);
  sync_folder(parent);
  return true;
}

void sync_folder(const fs::path& folder) {
  const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  check_system(descriptor >= 0);
  const int code = fsync(descriptor) == 0 ? 0 : errno;
  close(descriptor);
  lmdb::check(code);
}

}  // namespace lazulite
