#pragma once

#include <array>
#include <string>
#include <string_view>

#include "storage/catalog.h"
#include "storage/lmdb_handles.h"

// How the catalog's structs are stored. The decoders throw StorageError.
namespace lazulite {

// The sub-databases whose keys start with a table's id.
inline constexpr std::array table_dbs{lmdb::Db::entities, lmdb::Db::tails, lmdb::Db::pieces,
                                      lmdb::Db::partitions};

// With an empty name, the prefix of the account's tables.
std::string table_key(std::string_view account, std::string_view name);

std::string encode_table(const Table& table);
Table decode_table(std::string_view value);

std::string encode_branch(const Branch& branch);
Branch decode_branch(std::string_view key, std::string_view value);

PartitionSize decode_partition_size(std::string_view value);

}  // namespace lazulite
