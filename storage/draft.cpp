#include "storage/draft.h"

#include "odata/value.h"
#include "storage/catalog_rows.h"

namespace lazulite {
namespace {

// A few milliseconds of the writer's time.
constexpr std::size_t slice_bytes = 4 << 20;
constexpr std::size_t entry_overhead_bytes = 32;
constexpr std::size_t table_overhead_bytes = 1024;

// Everything in a table is keyed by its id, so a copy is the same entries under another id.
class Copier {
 public:
  Copier(const Reader& source, std::string_view from, std::string_view to)
      : source_(source), tables_(source.tables(from)), to_(to) {}

  // Says whether that was the last slice.
  bool copy_slice(Transaction& transaction) {
    std::size_t bytes = 0;
    for (; table_ < tables_.size(); ++table_, db_ = 0, copy_.reset()) {
      const Table& table = tables_[table_];
      if (bytes >= slice_bytes) return false;
      if (!copy_) copy_ = transaction.create_table(to_, table.name, table.policies).id;
      bytes += table_overhead_bytes;
      for (; db_ < table_dbs.size(); ++db_) {
        if (!copy_entries(transaction.txn(), table.id, *copy_, bytes)) return false;
      }
    }
    return true;
  }

 private:
  bool copy_entries(lmdb::Txn& txn, TableId original, TableId copy, std::size_t& bytes) {
    lmdb::Cursor target(txn, table_dbs[db_]);
    std::string copied_key(copy.bytes());
    const std::string start = resume_key_.empty() ? std::string(original.bytes()) : resume_key_;
    resume_key_.clear();
    lmdb::for_each(source_.txn(), table_dbs[db_], original.bytes(), start,
                   [&](std::string_view key, std::string_view value) {
                     if (bytes >= slice_bytes) {
                       resume_key_ = key;
                       return false;
                     }
                     copied_key.resize(TableId::size);
                     target.put(copied_key.append(key.substr(TableId::size)), value);
                     bytes += entry_overhead_bytes + key.size() + value.size();
                     return true;
                   });
    return resume_key_.empty();
  }

  const Reader& source_;
  const std::vector<Table> tables_;
  std::string_view to_;

  // Where the next slice starts.
  std::size_t table_ = 0;
  std::size_t db_ = 0;
  std::optional<TableId> copy_;
  std::string resume_key_;
};

}  // namespace

Draft::Draft(Store& store) : store_(store), account_(std::string(draft_prefix) + random_guid()) {}

Draft::~Draft() {
  // If this fails, the next start drops it.
  store_.submit(
      {[account = account_](Transaction& transaction) { transaction.drop_account(account); },
       [](const std::optional<ApiError>&) {}});
}

void copy_account(Store& store, const Reader& source, std::string_view from, std::string_view to,
                  const std::function<void(Transaction&)>& before_publishing) {
  const Draft draft(store);
  Copier copier(source, from, draft.account());
  for (bool copied = false; !copied;) {
    store.write([&](Transaction& transaction) { copied = copier.copy_slice(transaction); });
  }
  store.write([&](Transaction& transaction) {
    before_publishing(transaction);
    transaction.clear_account(to);
    transaction.move_account(draft.account(), to);
    transaction.set_service_properties(to, source.service_properties(from));
  });
}

}  // namespace lazulite
