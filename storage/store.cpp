#include "storage/store.h"

#include <future>
#include <set>

#include "odata/model/text.h"
#include "storage/indexer.h"
#include "storage/layers/format_1_catalog.h"
#include "storage/writer.h"

namespace lazulite {
namespace {

std::unique_ptr<Engine> open_engine(const std::optional<std::filesystem::path>& folder,
                                    const StoreOptions& options) {
  Environment environment = folder ? Environment::open(*folder) : Environment::open_in_memory();
  try {
    return std::make_unique<Engine>(std::move(environment), options, convert_format_1_catalog);
  } catch (const Damage& damage) {
    throw StorageError("the data folder " + folder.value_or("").string() + " is damaged: " +
                       damage.finding() + "; lazulite salvage saves what is sound");
  }
}

std::set<std::string> abandoned_drafts(const Snapshot& snapshot) {
  std::set<std::string> accounts;
  for (const Entry entry : {Entry::table, Entry::service}) {
    const std::string prefix = catalog_key(entry, draft_prefix);
    for_each_in_catalog(snapshot, prefix, prefix, [&](std::string_view name, std::string_view) {
      accounts.emplace(take_until(name, '\0'));
      return true;
    });
  }
  return accounts;
}

}  // namespace

Store::Store(const std::optional<std::filesystem::path>& folder, const StoreOptions& options)
    : engine_(open_engine(folder, options)),
      clock_lead_(std::max(engine_->clock() - options.wall_clock(), Ticks::zero())),
      indexer_(std::make_unique<Indexer>(
          *this, options, folder ? *folder : std::filesystem::temp_directory_path())),
      writer_(std::make_unique<Writer>(*engine_, options.wall_clock,
                                       [this] { indexer_->thread().wake(); })) {
  try {
    for (const std::string& account : abandoned_drafts(engine_->read())) {
      // If this fails, the next start tries again.
      submit({[account](Transaction& transaction) { transaction.drop_account(account); },
              [](const std::optional<ApiError>&) {}});
    }
  } catch (const Damage&) {
    // It must not keep the rest from being served.
  }
  indexer_->thread().start();
}

Store::~Store() { indexer_->thread().stop(); }

Reader Store::read() const { return Reader(engine_->read()); }

void Store::submit(Job job) { writer_->submit(std::move(job)); }

void Store::write(const std::function<void(Transaction&)>& change) {
  const auto outcome = std::make_shared<std::promise<std::optional<ApiError>>>();
  auto future = outcome->get_future();
  submit(
      {change, [outcome](std::optional<ApiError> error) { outcome->set_value(std::move(error)); }});
  if (const auto error = future.get()) throw ApiError(*error);
}

void Store::flush() {
  writer_->between_commits([this] { engine_->flush(); });
}

void Store::close() {
  indexer_->thread().stop();
  writer_.reset();
  engine_->close();
}

}  // namespace lazulite
