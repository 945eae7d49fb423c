#pragma once

#include <string>
#include <string_view>

#include "odata/datetime.h"
#include "odata/etag.h"
#include "odata/properties.h"

namespace lazulite {

struct EntityView {
  std::string_view partition_key;
  std::string_view row_key;
  DateTime timestamp;
  PropertiesView properties;
};

struct Entity {
  std::string partition_key;
  std::string row_key;
  DateTime timestamp;
  std::string properties;  // from pack_properties

  EntityView view() const {
    return {partition_key, row_key, timestamp, PropertiesView(properties)};
  }
};

// One change to one entity. A single request, a changeset, an import and a seed are lists of these.
struct Write {
  enum class Kind { insert, replace, merge, remove };

  Kind kind = Kind::insert;
  Entity entity;
  Precondition precondition;

  bool is_upsert() const {
    return (kind == Kind::replace || kind == Kind::merge) &&
           precondition.kind == Precondition::Kind::none;
  }
};

// The size that Azure bills, and limits to 1 MiB.
std::size_t billed_bytes(const EntityView& entity);

// Throw ApiError for what Azure refuses to store: forbidden characters in a key; and an entity,
// key or value that is too large, or a date that is too early.
void check_key_characters(const EntityView& entity);
void check_entity_limits(const EntityView& entity);

}  // namespace lazulite
