#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "odata/model/entity.h"

namespace lazulite {

// The stored value of an entity: a 16-bit header, the Timestamp, when the row was inserted if that
// was earlier, and the packed properties.

void write_record(std::string& out, const EntityView& entity, DateTime created);

// Turns sort keys and records into entities, in place where it can. Both have passed a checksum.
class RecordReader {
 public:
  // The views last as long as the arguments, and until the next call.
  EntityView read(std::string_view key, std::string_view record) {
    const auto header = load<Header>(record.data());
    if ((header & has_ranked_bytes) != 0) key = unranked(key);
    const std::size_t split = header & partition_key_bytes;
    EntityView entity = without_keys(record);
    entity.partition_key = {key.data(), split};
    entity.row_key = {key.data() + split + 1, key.size() - split - 1};
    return entity;
  }

  static EntityView without_keys(std::string_view record) {
    const bool has_two_times = (load<Header>(record.data()) & has_creation) != 0;
    const std::size_t body = sizeof(Header) + sizeof(DateTime) * (has_two_times ? 2 : 1);
    return {.timestamp = load<DateTime>(record.data() + sizeof(Header)),
            .properties = PropertiesView({record.data() + body, record.size() - body})};
  }

  // Rows are in this order of creation, whatever has changed them since.
  static DateTime created(std::string_view record) {
    return load<DateTime>(
        record.data() + sizeof(Header) +
        ((load<Header>(record.data()) & has_creation) != 0 ? sizeof(DateTime) : 0));
  }

  // For `check`: whether a write could have stored it under that sort key. Reads every byte.
  bool is_intact(std::string_view key, std::string_view record);

 private:
  friend void write_record(std::string& out, const EntityView& entity, DateTime created);

  using Header = std::uint16_t;
  static constexpr Header partition_key_bytes = 0x0FFF;
  static constexpr Header has_creation = 0x2000;
  static constexpr Header has_ranked_bytes = 0x4000;  // the sort key differs from the keys' UTF-8

  std::string_view unranked(std::string_view key);

  std::string key_;
};

}  // namespace lazulite
