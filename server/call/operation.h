#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "odata/entity.h"
#include "odata/query_options.h"
#include "server/call/reply_style.h"
#include "storage/transaction.h"

namespace lazulite {

// A request to the Table service: parsed, checked and authorized, but not yet carried out.
struct Operation {
  enum class Kind {
    create_table,
    delete_table,
    get_table,
    query_tables,
    get_policies,
    set_policies,
    get_properties,
    set_properties,
    get_stats,
    get_delegation_key,
    get_entity,
    query_entities,
    write_entities,  // one write, or a changeset
  };

  Kind kind = Kind::write_entities;
  std::string table;
  ReplyStyle style;

  // Reads.
  QueryOptions options;
  EntityKey key;              // of the entity to get, or where a query goes on
  std::size_t page_rows = 0;  // $top at first; a lower number makes a short page with a token

  std::vector<Write> writes;
  std::string policies;  // to set, as they are stored

  // A $batch holds a read or writes like any other request; only the reply's framing differs.
  struct Batch {
    std::vector<ReplyStyle> styles;  // one for each part
    bool is_changeset = true;
    bool has_second_changeset = false;
    std::optional<WriteFailure> failure;  // found while parsing; `writes` is then empty
  };
  std::optional<Batch> batch;
};

}  // namespace lazulite
