#include "odata/wire/json_entity_writer.h"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <memory>

#include "odata/model/json_text.h"
#include "odata/wire/json_entity_reader.h"
#include "odata/wire/resource.h"

namespace lazulite {
namespace {

// Punctuation, an annotation and a value of fixed size.
constexpr std::size_t member_overhead_bytes = 40 + fixed_value_chars_max;

std::size_t json_bytes_max(const EntityView& entity) {
  // An annotation repeats the name, and full metadata the keys, percent-encoded.
  const auto keys = entity.partition_key.size() + entity.row_key.size();
  return 2 * json_escape_growth * (2 * keys + entity.properties.packed().size()) +
         member_overhead_bytes * (entity.properties.size() + 8);
}

// Rows are written through a bare pointer, which is several times faster than appending to a
// string piece by piece. Every member ends in a comma; the last one becomes the closing brace.
template <typename WriteMembers>
void append_closed(std::string& out, std::size_t bytes_max, const WriteMembers& write_members) {
  std::array<char, 16 << 10> small;
  std::unique_ptr<char[]> large;
  if (bytes_max > small.size()) large = std::make_unique_for_overwrite<char[]>(bytes_max);
  char* const start = large ? large.get() : small.data();
  char* const end = write_members(start);
  end[-1] = '}';
  out.append(start, end - start);
}

// Whether the JSON token alone tells the type.
bool is_self_describing(const Value& value) {
  return value.type == EdmType::string || value.type == EdmType::boolean ||
         value.type == EdmType::int32 ||
         (value.type == EdmType::float64 && std::isfinite(value.as<double>()));
}

char* write_name(char* out, std::string_view name) {
  *out++ = '"';
  return write_json_escaped(out, name);
}

char* write_member(char* out, const Property& property, bool annotate) {
  const auto& [name, value] = property;
  if (value.type == EdmType::string) {
    out = write_raw(write_name(out, name), "\":\"");
    return write_raw(write_json_escaped(out, value.bytes), "\",");
  }
  if (is_self_describing(value)) {
    out = write_raw(write_name(out, name), "\":");
    return write_raw(write_value(out, value), ",");
  }
  if (annotate) {
    out = write_raw(write_name(out, name), "@odata.type\":\"");
    out = write_raw(write_raw(out, type_name(value.type)), "\",");
  }
  out = write_raw(write_name(out, name), "\":\"");
  return write_raw(write_value(out, value), "\",");
}

char* write_keys(char* out, const EntityView& entity) {
  out = write_json_escaped(write_raw(out, R"("PartitionKey":")"), entity.partition_key);
  out = write_json_escaped(write_raw(out, R"(","RowKey":")"), entity.row_key);
  return write_raw(out, "\",");
}

char* write_timestamp(char* out, std::string_view timestamp, bool annotate) {
  if (annotate) out = write_raw(out, R"("Timestamp@odata.type":"Edm.DateTime",)");
  return write_raw(write_raw(write_raw(out, R"("Timestamp":")"), timestamp), "\",");
}

// Inlined, a property stays in registers.
[[gnu::flatten]] char* write_properties(char* out, PropertiesView properties, bool annotate) {
  for (std::size_t index = 0; index < properties.size(); ++index) {
    out = write_member(out, properties[index], annotate);
  }
  return out;
}

std::string table_members(const JsonFormat& format, std::string_view table) {
  if (format.metadata != Metadata::full) return fmt::format(R"("TableName":"{}")", table);
  return fmt::format(R"json("odata.type":"{0}.Tables","odata.id":"{1}/Tables('{2}')",)json"
                     R"json("odata.editLink":"Tables('{2}')","TableName":"{2}")json",
                     format.account, format.base_url, table);
}

std::string tables_metadata_url(const JsonFormat& format, std::string_view suffix) {
  if (format.metadata == Metadata::none) return {};
  return fmt::format(R"("odata.metadata":"{}/$metadata#Tables{}",)", format.base_url, suffix);
}

}  // namespace

std::string_view json_content_type(Metadata metadata) {
  constexpr std::array<std::string_view, 3> types{
      "application/json;odata=nometadata;streaming=true;charset=utf-8",
      "application/json;odata=minimalmetadata;streaming=true;charset=utf-8",
      "application/json;odata=fullmetadata;streaming=true;charset=utf-8"};
  return types[static_cast<std::size_t>(metadata)];
}

EntityWriter::EntityWriter(const JsonFormat& format, std::string_view table,
                           const Selection& select)
    : format_(format),
      table_(table),
      select_(select.names),
      select_text_(select.text),
      select_hints_(select.names.size()),
      overhead_bytes_(format.base_url.size() + format.account.size() + 3 * table.size()) {
  for (const auto& name : select_) {
    overhead_bytes_ += json_escape_growth * name.size() + member_overhead_bytes;
  }
}

std::string EntityWriter::single(const EntityView& entity) {
  std::string out;
  out.reserve(512 + 2 * entity.properties.packed().size());
  out += '{';
  append_metadata_url(out, "/@Element");
  append_members(out, entity);
  return out;
}

void EntityWriter::begin_list(std::string& out) const {
  out += '{';
  append_metadata_url(out, "");
  out += R"("value":[)";
}

void EntityWriter::append_to_list(std::string& out, const EntityView& entity) {
  if (out.back() != '[') out += ',';
  out += '{';
  append_members(out, entity);
}

void EntityWriter::end_list(std::string& out) { out += "]}"; }

void EntityWriter::append_metadata_url(std::string& out, std::string_view suffix) const {
  if (format_.metadata == Metadata::none) return;
  out.append(R"("odata.metadata":")").append(format_.base_url).append("/$metadata#");
  out.append(table_).append(suffix);
  if (select_text_) {
    const auto quoted = json_string(*select_text_);
    out.append("&$select=").append(quoted, 1, quoted.size() - 2);
  }
  out += "\",";
}

void EntityWriter::append_members(std::string& out, const EntityView& entity) {
  append_closed(out, json_bytes_max(entity) + overhead_bytes_, [&](char* at) {
    std::array<char, datetime_chars_max> time_text;
    const std::string_view timestamp(time_text.data(),
                                     write_datetime(time_text.data(), entity.timestamp));
    const bool full = format_.metadata == Metadata::full;
    const bool annotate = format_.metadata != Metadata::none;

    std::string path;
    if (full) {
      path = entity_path(table_, entity.partition_key, entity.row_key);
      at = write_raw(write_raw(at, R"("odata.type":")"), format_.account);
      at = write_raw(write_raw(write_raw(at, "."), table_), R"(","odata.id":")");
      at = write_raw(write_raw(write_raw(write_raw(at, format_.base_url), "/"), path), "\",");
    }
    if (annotate) {
      at = write_etag_content(write_raw(at, R"("odata.etag":"W/\")"), timestamp);
      at = write_raw(at, R"(\"",)");
    }
    if (full) at = write_raw(write_raw(write_raw(at, R"("odata.editLink":")"), path), "\",");

    if (select_.empty()) {
      at = write_timestamp(write_keys(at, entity), timestamp, full);
      return write_properties(at, entity.properties, annotate);
    }
    for (std::size_t index = 0; index < select_.size(); ++index) {
      const std::string_view name = select_[index];
      if (name == "PartitionKey") {
        at = write_member(at, {name, {EdmType::string, entity.partition_key}}, annotate);
      } else if (name == "RowKey") {
        at = write_member(at, {name, {EdmType::string, entity.row_key}}, annotate);
      } else if (name == "Timestamp") {
        at = write_timestamp(at, timestamp, full);
      } else if (entity.properties.locate(name, select_hints_[index])) {
        at = write_member(at, entity.properties[select_hints_[index]], annotate);
      } else {
        at = write_raw(write_name(at, name), "\":null,");
      }
    }
    return at;
  });
}

void append_entity_json(std::string& out, const EntityView& entity) {
  out += '{';
  append_closed(out, json_bytes_max(entity), [&](char* at) {
    at = write_keys(at, entity);
    if (entity.timestamp != DateTime{}) {
      at = write_timestamp(at, format_datetime(entity.timestamp), false);
    }
    return write_properties(at, entity.properties, true);
  });
}

void append_projection_json(std::string& out, const ParsedEntity& row) {
  const auto key_view = [](const auto& key) { return key ? std::string_view(*key) : ""; };
  const EntityView entity{
      key_view(row.partition_key), key_view(row.row_key), {}, PropertiesView(row.properties)};
  append_closed(out, json_bytes_max(entity), [&](char* const start) {
    char* at = write_raw(start, "{");
    if (row.partition_key) {
      at = write_member(at, {"PartitionKey", {EdmType::string, entity.partition_key}}, true);
    }
    if (row.row_key) at = write_member(at, {"RowKey", {EdmType::string, entity.row_key}}, true);
    if (row.timestamp) at = write_timestamp(at, format_datetime(*row.timestamp), false);
    at = write_properties(at, entity.properties, true);
    return at == start + 1 ? write_raw(at, ",") : at;
  });
}

std::string table_json(const JsonFormat& format, std::string_view table) {
  return "{" + tables_metadata_url(format, "/@Element") + table_members(format, table) + "}";
}

std::string table_list_json(const JsonFormat& format, std::span<const std::string> tables) {
  std::string out = "{" + tables_metadata_url(format, "") + R"("value":[)";
  for (const auto& table : tables) {
    out.append(&table == tables.data() ? "{" : ",{").append(table_members(format, table)) += '}';
  }
  EntityWriter::end_list(out);
  return out;
}

}  // namespace lazulite
