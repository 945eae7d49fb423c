#include "cli/upload/batch_loader.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "cli/client/row_lists.h"
#include "odata/model/error.h"
#include "odata/model/string_literal.h"
#include "odata/model/text.h"
#include "odata/model/wording.h"
#include "odata/wire/json_entity_reader.h"

namespace lazulite {
namespace {

// Each round finds the rows that exist, so only another writer can make more of them necessary.
constexpr int rounds_max = 10;

// One for each of `entities`, which share a partition.
std::vector<Presence> compare_by_query(TableClient& client, const std::string& table,
                                       const std::vector<Entity>& entities) {
  std::map<std::string_view, std::size_t> places;
  for (std::size_t index = 0; index < entities.size(); ++index)
    places[entities[index].row_key] = index;
  const auto [first, last] = std::ranges::minmax_element(
      entities,
      [](const auto& a, const auto& b) { return compare_utf16(a.row_key, b.row_key) < 0; });
  const auto filter = fmt::format("PartitionKey eq {} and RowKey ge {} and RowKey le {}",
                                  string_literal(first->partition_key),
                                  string_literal(first->row_key), string_literal(last->row_key));
  std::vector presences(entities.size(), Presence::absent);
  client.query({table, filter}, [&](std::string_view json) {
    const Entity stored = parse_entity(json).with_own_keys();
    if (const auto found = places.find(stored.row_key); found != places.end())
      presences[found->second] = compare_with_stored(entities[found->second].view(), stored.view());
  });
  return presences;
}

[[noreturn]] void throw_conflict(const Entity& entity, std::string_view how) {
  throw std::runtime_error(
      fmt::format("the row with {} already exists{}; --on-conflict skip, replace or merge says "
                  "what to do with it",
                  describe_keys(entity.partition_key, entity.row_key), how));
}

Write::Kind write_kind(OnConflict on_conflict) {
  if (on_conflict == OnConflict::replace) return Write::Kind::replace;
  return on_conflict == OnConflict::merge ? Write::Kind::merge : Write::Kind::insert;
}

class BatchLoader {
 public:
  BatchLoader(TableClient& client, const std::string& table, OnConflict on_conflict,
              Carrier carrier, std::vector<Entity> entities)
      : client_(client),
        table_(table),
        on_conflict_(on_conflict),
        carrier_(carrier),
        entities_(std::move(entities)) {}

  std::size_t load() {
    try {
      for (int round = 1; !entities_.empty() && !try_to_write(round); ++round) {
        if (settle_conflicts()) break;
      }
      return entities_.size();
    } catch (const std::exception& error) {
      if (in_doubt_) throw UnknownOutcome(error.what());
      throw;
    }
  }

 private:
  // False where a row exists, and the table has to be read to know more.
  bool try_to_write(int round) {
    try {
      if (carrier_ == Carrier::row_list) {
        write_row_list(client_, table_, write_kind(on_conflict_), entities_);
      } else {
        client_.write_batch(table_, write_kind(on_conflict_), entities_);
      }
      return true;
    } catch (const ServiceError& error) {
      in_doubt_ = client_.is_in_doubt();
      if (error.code() != errors::entity_exists.code || round == rounds_max) throw;
      const bool names_the_row = carrier_ == Carrier::changeset;
      if (on_conflict_ != OnConflict::fail || in_doubt_ || !names_the_row) return false;
      throw_conflict(entities_[std::min(error.index(), entities_.size() - 1)], "");
    } catch (const std::exception&) {
      in_doubt_ = client_.is_in_doubt();
      throw;
    }
  }

  // True if the rows that exist are our own earlier attempt. Otherwise drops them from the batch.
  bool settle_conflicts() {
    const auto presences = carrier_ == Carrier::row_list
                               ? compare_row_list(client_, table_, entities_)
                               : compare_by_query(client_, table_, entities_);
    const bool has_all =
        std::ranges::count(presences, Presence::identical) == std::ssize(entities_);
    if (std::exchange(in_doubt_, false) && has_all) return true;
    std::vector<Entity> absent;
    for (std::size_t index = 0; index < entities_.size(); ++index) {
      Entity& entity = entities_[index];
      if (presences[index] == Presence::absent) {
        absent.push_back(std::move(entity));
      } else if (presences[index] == Presence::different && on_conflict_ != OnConflict::skip) {
        throw_conflict(entity, " with other values");
      } else if (on_conflict_ == OnConflict::fail) {
        throw_conflict(entity, "");
      }
    }
    entities_ = std::move(absent);
    return false;
  }

  TableClient& client_;
  const std::string& table_;
  OnConflict on_conflict_;
  Carrier carrier_;
  std::vector<Entity> entities_;
  bool in_doubt_ = false;
};

}  // namespace

std::size_t load_batch(TableClient& client, const std::string& table, OnConflict on_conflict,
                       Carrier carrier, std::vector<Entity> entities) {
  return BatchLoader(client, table, on_conflict, carrier, std::move(entities)).load();
}

}  // namespace lazulite
