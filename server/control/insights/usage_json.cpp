#include "server/control/insights/usage_json.h"

namespace lazulite {
namespace {

double milliseconds(std::chrono::nanoseconds time) {
  return std::round(static_cast<double>(time.count()) / 1e3) / 1e3;
}

JsonObject shape_json(const Traffic& reads) {
  const Totals& totals = reads.totals;
  JsonArray indexes;
  for (const std::string& property : reads.indexes) indexes.add(property);
  return JsonObject()
      .add("table", reads.table)
      .add("shape", reads.shape)
      .add("plan", activity_name(reads.activity))
      .add("count", totals.requests)
      .add("rowsRead", totals.rows_read)
      .add("azureRowsRead", totals.azure_rows_read)
      .add("indexes", indexes)
      .add("rowsReturned", totals.rows_returned)
      .add("meanMs", milliseconds(totals.time / totals.requests))
      .add("maxMs", milliseconds(totals.slowest))
      .add("advice", reads.advice.empty() ? std::nullopt : std::optional(reads.advice))
      .add("warning", reads.warning);
}

JsonObject second_json(const Timeline::Second& second) {
  JsonObject json;
  json.add("time", DateTime(second.time));
  for (std::size_t index = 0; index < activity_count; ++index)
    json.add(activity_name(static_cast<Activity>(index)), second.requests[index]);
  return json.add("failed", second.failures);
}

}  // namespace

JsonObject queries_json(const Shapes& shapes) {
  JsonObject plans;
  std::uint64_t unlisted = 0;
  for (const Activity activity :
       {Activity::point, Activity::row_range, Activity::partition_scan, Activity::table_scan}) {
    plans.add(activity_name(activity), shapes.requests(activity));
    unlisted += shapes.requests(activity);
  }
  JsonArray queries;
  for (const Traffic& reads : shapes.dearest_first()) {
    queries.add(shape_json(reads));
    unlisted -= reads.totals.requests;
  }
  return JsonObject().add("plans", plans).add("queries", queries).add("unlisted", unlisted);
}

JsonObject requests_json(const Timeline& timeline) {
  const DateTime time = std::chrono::floor<std::chrono::seconds>(now());
  JsonArray seconds;
  for (const Timeline::Second& second : timeline.seconds) {
    if (second.time > time - Timeline::span) seconds.add(second_json(second));
  }
  return JsonObject().add("now", time).add("seconds", seconds);
}

JsonObject table_json(std::string_view name, const TableSize& size, const Heat& heat) {
  JsonArray largest;
  for (const auto& [key, partition] : size.largest) {
    largest.add(JsonObject()
                    .add("partitionKey", key)
                    .add("rows", partition.rows)
                    .add("billedBytes", partition.billed_bytes));
  }
  JsonArray hottest;
  for (const auto& [key, peak, peak_at] : heat.hottest(name)) {
    hottest.add(JsonObject()
                    .add("partitionKey", key)
                    .add("peakPerSecond", peak)
                    .add("peakAt", DateTime(peak_at))
                    .add("shareOfTarget", static_cast<double>(peak) / partition_target));
  }
  return JsonObject()
      .add("name", name)
      .add("rows", size.rows)
      .add("billedBytes", size.billed_bytes)
      .add("partitions", size.partitions)
      .add("largest", largest)
      .add("hottest", hottest);
}

}  // namespace lazulite
