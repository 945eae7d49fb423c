#include "storage/environment.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "odata/text.h"
#include "storage/files.h"
#include "storage/truncation.h"

namespace lazulite {
namespace {

namespace fs = std::filesystem;
using lmdb::check;
using lmdb::Db;

// The map is never resized, as a failed resize leaves nothing mapped. It is only address space.
constexpr std::size_t map_bytes_max = std::size_t{1} << 40;
constexpr std::size_t map_bytes_min = std::size_t{1} << 26;
constexpr unsigned readers_max = 1024;  // a thread holds a few at most
constexpr std::string_view lock_file_name = "lock.mdb";
constexpr off_t lock_file_bytes = 64 * (readers_max + 2);  // a cache line each, and a header
constexpr std::string_view format_key = "format";

template <typename Open>
Environment naming_the_folder(const fs::path& folder, const Open& open) {
  return explaining_failure("cannot use the data folder " + folder.string(), open);
}

// LMDB would leave holes in it and write through a map, which on a full disk is a SIGBUS.
void allocate_lock_file(const fs::path& folder) {
  const int file = open((folder / lock_file_name).c_str(), O_RDWR | O_CREAT, private_file);
  check_system(file >= 0);
  const int code = posix_fallocate(file, 0, lock_file_bytes);
  close(file);
  check(code);
}

void refuse_unfinished_backup(const fs::path& folder) {
  if (fs::exists(folder / unfinished_backup_name)) {
    throw StorageError("it holds a backup that was not finished");
  }
}

[[noreturn]] void throw_foreign() {
  throw StorageError(
      fmt::format("{} is truncated, or is not a Lazulite data file", data_file_name));
}

}  // namespace

Environment::Environment(const fs::path& path, unsigned flags) {
  for (std::size_t bytes = map_bytes_max;; bytes /= 2) {
    MDB_env* env = nullptr;
    check(mdb_env_create(&env));
    env_.reset(env);
    check(mdb_env_set_mapsize(env, bytes));
    check(mdb_env_set_maxdbs(env, lmdb::db_names.size()));
    check(mdb_env_set_maxreaders(env, readers_max));
    // LMDB's own words for a garbled page would only confuse; the commands have theirs.
    if ((flags & MDB_RDONLY) != 0) {
      check(mdb_env_set_assert(env, [](MDB_env*, const char*) { std::abort(); }));
    }
    const int code = mdb_env_open(env, path.c_str(), flags | MDB_NOTLS, private_file);
    if ((code == ENOMEM || code == EINVAL) && bytes > map_bytes_min) continue;
    if (code == MDB_INVALID || code == MDB_VERSION_MISMATCH) throw_foreign();
    check(code);
    return;
  }
}

Environment Environment::open(const fs::path& folder) {
  return naming_the_folder(folder, [&] {
    create_folder(folder);
    Folder locked = lock(folder, LOCK_EX);
    check_system(access(folder.c_str(), W_OK) == 0);
    const auto file = folder / data_file_name;
    if (fs::exists(file)) {
      check_system(access(file.c_str(), R_OK | W_OK) == 0);
      if (fs::is_empty(file)) throw_foreign();
      // A first look without LMDB's lock file, which opening would rewrite.
      Environment(folder, MDB_RDONLY | MDB_NOLOCK).verify();
    } else {
      refuse_unfinished_backup(folder);
      // Under another name until it is whole, so that a crash leaves nothing to mistake for damage.
      const auto unfinished = fs::path(file) += ".new";
      fs::remove(unfinished);
      Environment(unfinished, MDB_NOSUBDIR | MDB_NOLOCK).initialize();
      fs::rename(unfinished, file);
      sync_folder(folder);
    }
    allocate_lock_file(folder);
    Environment environment(folder, 0);
    environment.locked_folder_ = std::move(locked);
    environment.verify();
    return environment;
  });
}

Environment Environment::open_read_only(const fs::path& folder) {
  return naming_the_folder(folder, [&] {
    if (!fs::exists(folder / data_file_name)) {
      refuse_unfinished_backup(folder);
      throw StorageError(fmt::format("it has no {}", data_file_name));
    }
    if (fs::is_empty(folder / data_file_name)) throw_foreign();
    // LMDB's lock file is never created here: made by root, it would shut the owner out. Without
    // it, servers are kept away instead.
    const bool has_lock_file = access((folder / lock_file_name).c_str(), R_OK | W_OK) == 0;
    Folder locked = has_lock_file ? nullptr : lock(folder, LOCK_SH);
    Environment environment(folder, MDB_RDONLY | (has_lock_file ? 0 : MDB_NOLOCK));
    environment.locked_folder_ = std::move(locked);
    environment.verify();
    return environment;
  });
}

Environment Environment::open_in_memory() {
  const auto parent = fs::temp_directory_path();
  return naming_the_folder(parent, [&] {
    std::string folder = parent / "lazulite-XXXXXX";
    check_system(mkdtemp(folder.data()) != nullptr);
    Environment environment(folder, MDB_NOSYNC);
    fs::remove_all(folder);
    environment.initialize();
    return environment;
  });
}

// LMDB itself would admit a second server.
Environment::Folder Environment::lock(const fs::path& folder, int mode) {
  Folder opened(opendir(folder.c_str()));
  check_system(opened != nullptr);
  if (flock(dirfd(opened.get()), mode | LOCK_NB) != 0) {
    check_system(errno == EWOULDBLOCK);
    throw StorageError("it is in use by another Lazulite process");
  }
  return opened;
}

void Environment::initialize() {
  lmdb::Txn txn = begin_write();
  open_databases(txn, MDB_CREATE);
  txn.put(Db::meta, format_key, std::to_string(format_version));
  txn.commit();
}

void Environment::verify() {
  lmdb::Txn txn = begin_read();
  if (is_truncated(txn)) throw StorageError(fmt::format("{} is truncated", data_file_name));
  // A newer format may have other sub-databases, so its version is read first.
  if (mdb_dbi_open(txn.handle(), lmdb::db_names[0], 0, dbs_.data()) != MDB_SUCCESS) throw_foreign();
  const auto version = parse_number<int>(txn.get(Db::meta, format_key).value_or(""));
  if (!version || *version < 1) throw_foreign();
  if (*version > format_version) {
    throw StorageError(
        fmt::format("it has format version {}, newer than this release's {}; upgrade Lazulite",
                    *version, format_version));
  }
  open_databases(txn, 0);
  txn.commit();
}

void Environment::open_databases(lmdb::Txn& txn, unsigned flags) {
  for (std::size_t index = 0; index < dbs_.size(); ++index) {
    const int code = mdb_dbi_open(txn.handle(), lmdb::db_names[index], flags, &dbs_[index]);
    if (code == MDB_NOTFOUND) throw_foreign();
    check(code);
  }
}

}  // namespace lazulite
