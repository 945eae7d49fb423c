#pragma once

#include "server/call/call.h"
#include "storage/store.h"

// The handlers of the operations that change something. Each answers the call once that is on disk.
namespace lazulite {

void create_table(const CallPtr& call, Store& store);
void delete_table(const CallPtr& call, Store& store);
void set_policies(const CallPtr& call, Store& store);
void set_properties(const CallPtr& call, Store& store);
void write_entities(const CallPtr& call, Store& store);

}  // namespace lazulite
