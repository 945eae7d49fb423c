#include "storage/inspect/backup.h"

#include <map>
#include <utility>

#include "platform/file.h"
#include "storage/index/roster.h"
#include "storage/inspect/check.h"
#include "storage/inspect/folder_view.h"
#include "storage/inspect/new_folder.h"
#include "storage/layers/catalog_rows.h"
#include "storage/layers/stack_cursor.h"

namespace lazulite {
namespace {

namespace fs = std::filesystem;

void copy_format_1(const Environment& source, const fs::path& file) {
  lmdb::check(mdb_env_copyfd2(source.mapping().handle(),
                              platform::File(file, platform::File::Mode::open_or_create).handle(),
                              MDB_CP_COMPACT));
  if (stored_format(source.begin_read()) != 1)
    throw StorageError("a server has converted the data meanwhile; try again");
}

// Rows of format 1 that are left become an ordinary layer.
void copy_live_keys(FolderView& view, const fs::path& file) {
  TreeBuilder tree(file);
  std::map<Serial, Serial> sources;  // by the id in the copy
  const std::string layer_prefix = catalog_key(Entry::layer, "");
  SnapshotCursor catalog(view.snapshot());
  for (bool found = catalog.seek("", std::string(Serial(1).bytes())); found;
       found = catalog.next()) {
    if (!catalog.key().starts_with(layer_prefix)) {
      tree.put(catalog.key(), catalog.value());
      continue;
    }
    Layer layer = decode_layer(catalog.value());
    const Serial source = std::exchange(layer.rows, format_1_table(layer.rows.bytes()));
    sources[layer.rows] = source;
    tree.put(catalog.key(), encode_layer(layer));
  }
  for_each_index(view.snapshot(), [&](Serial, const Index& index) {
    for (const Serial part : index.parts()) sources[part] = part;
  });
  for (const auto& [layer, source] : sources) {
    StackCursor rows(view.snapshot(), {&source, 1});
    for (bool found = rows.seek(""); found; found = rows.next())
      tree.put(layer_key(layer, rows.key()), rows.value());
  }
  tree.finish(view.clock());
}

}  // namespace

void back_up(const fs::path& folder, const fs::path& destination) {
  // A copy of damage must not pass for a backup, and push the last good one out.
  with_checked_folder(folder, [&](FolderView& view) {
    make_data_folder(destination, [&](const fs::path& file) {
      if (view.is_of_format_1()) return copy_format_1(view.environment(), file);
      copy_live_keys(view, file);
    });
  });
}

}  // namespace lazulite
