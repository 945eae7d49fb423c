#include "storage/truncation.h"

#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>

#include "storage/free_list.h"

namespace lazulite {
namespace {

// In a child process, because the list of free pages may itself lie beyond the end of the file.
bool are_free(const lmdb::Txn& txn, std::size_t first_page, std::size_t count) {
  const pid_t child = fork();
  if (child < 0) lmdb::throw_error(errno);
  if (child == 0) {
    std::signal(SIGBUS, [](int) { std::_Exit(EXIT_FAILURE); });
    try {
      for_each_free_page(txn, [&](std::size_t page) { count -= page >= first_page ? 1 : 0; });
    } catch (const StorageError&) {
      std::_Exit(EXIT_FAILURE);
    }
    std::_Exit(count == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
  }
  int status = 0;
  return waitpid(child, &status, 0) == child && status == 0;
}

}  // namespace

bool is_truncated(const lmdb::Txn& txn) {
  MDB_env* env = mdb_txn_env(txn.handle());
  MDB_envinfo info{};
  MDB_stat stat{};
  int descriptor = -1;
  struct stat file {};
  lmdb::check(mdb_env_info(env, &info));
  lmdb::check(mdb_env_stat(env, &stat));
  lmdb::check(mdb_env_get_fd(env, &descriptor));
  if (fstat(descriptor, &file) != 0) lmdb::throw_error(errno);

  // A later commit means that a server, which made this check at its start, has the file.
  if (info.me_last_txnid != mdb_txn_id(txn.handle())) return false;
  // A sound file can be short too: LMDB never writes a page that one transaction takes and frees.
  const std::size_t present = static_cast<std::size_t>(file.st_size) / stat.ms_psize;
  const std::size_t counted = info.me_last_pgno + 1;
  return present < counted && !are_free(txn, present, counted - present);
}

}  // namespace lazulite
