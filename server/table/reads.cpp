#include "server/table/reads.h"

#include "auth/delegation.h"
#include "odata/filter/type_mismatch.h"
#include "odata/model/names.h"
#include "odata/wire/access_policy.h"

namespace lazulite {
namespace {

Table require_table(const Call& call, const Reader& reader, const ErrorKind& otherwise) {
  auto table = reader.find_table(call.account(), call.operation.table);
  if (!table) throw no_such_table(call.operation.table, otherwise);
  return std::move(*table);
}

}  // namespace

Outcome read(const Call& call, const operations::GetEntity& get, const Reader& reader) {
  const Operation& operation = call.operation;
  const auto table = reader.find_table(call.account(), operation.table);
  if (!table) return {EntityFailure{0, no_such_table(operation.table)}};

  Outcome outcome{.plan_class = PlanClass::point};
  const auto take = [&](const EntityView& entity) {
    outcome.rows_read = outcome.azure_rows_read = 1;
    get.options.filter.note_mismatches(entity);
    if (!get.options.filter.matches(entity)) return;
    outcome.rows_returned = 1;
    outcome.what = outcomes::OneEntity{
        operation.style.writer->entity(call.target.address.links(), operation.table,
                                       get.options.select, entity),
        entity.timestamp};
  };
  if (call.grant.covers(get.key.partition_key, get.key.row_key))
    reader.get(table->id, get.key.partition_key, get.key.row_key, std::ref(take));
  if (outcome.rows_returned == 0)
    outcome.what =
        EntityFailure{0, ApiError(errors::resource_not_found), EntityFailure::Stage::row};
  outcome.warning = find_type_mismatch(get.options.filter);
  return outcome;
}

Outcome read(const Call& call, const operations::GetTable& /*get*/, const Reader& reader) {
  return {outcomes::OneTable{require_table(call, reader, errors::resource_not_found).name}};
}

Outcome read(const Call& call, const operations::GetPolicies& /*get*/, const Reader& reader) {
  const Table table = require_table(call, reader, errors::table_not_found);
  return {outcomes::Document{table.policies.empty() ? access_policies_xml({}) : table.policies}};
}

Outcome read(const Call& call, const operations::GetProperties& /*get*/, const Reader& reader) {
  return {outcomes::Document{service_properties_xml(reader.service_properties(call.account()))}};
}

Outcome read(const Call& /*call*/, const operations::GetStats& /*get*/, const Reader& /*reader*/) {
  return {outcomes::Document{service_stats_xml(now())}};
}

Outcome read(const Call& call, const operations::GetDelegationKey& get, const Reader& /*reader*/) {
  DelegationTerms terms = parse_key_info(get.key_info, now());
  terms.object_id = call.grant.object_id;
  terms.tenant_id = call.grant.tenant_id;
  terms.version = call.target.version;
  const auto key = delegation_key(call.target.address.owner->keys.front(), call.account(), terms);
  return {outcomes::Document{delegation_key_xml(terms, key)}};
}

}  // namespace lazulite
