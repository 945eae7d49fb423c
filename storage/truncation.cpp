#include "storage/truncation.h"

#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>

#include "odata/value.h"

namespace lazulite {
namespace {

constexpr MDB_dbi free_list = 0;

std::size_t count_free_pages_from(MDB_cursor* cursor, std::size_t first_page) {
  std::size_t count = 0;
  MDB_val key{};
  MDB_val value{};
  while (mdb_cursor_get(cursor, &key, &value, MDB_NEXT) == MDB_SUCCESS) {
    // A count, then that many page numbers.
    const char* numbers = lmdb::to_view(value).data();
    for (std::size_t index = load<std::size_t>(numbers); index > 0; --index) {
      count += load<std::size_t>(numbers + index * sizeof index) >= first_page ? 1 : 0;
    }
  }
  return count;
}

// In a child process, because the list of free pages may itself lie beyond the end of the file.
bool are_free(const lmdb::Txn& txn, std::size_t first_page, std::size_t count) {
  const pid_t child = fork();
  if (child < 0) lmdb::throw_error(errno);
  if (child == 0) {
    std::signal(SIGBUS, [](int) { std::_Exit(EXIT_FAILURE); });
    MDB_cursor* cursor = nullptr;
    const bool all_free = mdb_cursor_open(txn.handle(), free_list, &cursor) == MDB_SUCCESS &&
                          count_free_pages_from(cursor, first_page) == count;
    std::_Exit(all_free ? EXIT_SUCCESS : EXIT_FAILURE);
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
