#pragma once

#include "server/control/json_writer.h"
#include "server/insights/table_size.h"
#include "server/insights/usage.h"

// The replies that docs/insights.md describes.
namespace lazulite {

JsonObject queries_json(const Shapes& shapes);
JsonObject requests_json(const Timeline& timeline);
JsonObject table_json(std::string_view name, const TableSize& size, const Heat& heat);

}  // namespace lazulite
