#include "storage/inspect/check.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "odata/model/text.h"
#include "odata/wire/access_policy.h"
#include "odata/wire/service_properties.h"
#include "platform/crash_notice.h"
#include "storage/inspect/check_index.h"
#include "storage/inspect/check_pages.h"
#include "storage/inspect/check_rows.h"
#include "storage/inspect/folder_view.h"
#include "storage/layers/stack_cursor.h"

namespace lazulite {
namespace {

// Runs `check` on each entry of one kind, and names the entry in what it throws.
template <typename Check>
void check_each(const Snapshot& snapshot, Entry entry, std::string_view kind, const Check& check) {
  const std::string prefix = catalog_key(entry, "");
  for_each_in_catalog(snapshot, prefix, prefix, [&](std::string_view name, std::string_view value) {
    const auto fail = [&](std::string_view finding) {
      std::string shown = excerpt(name);
      std::ranges::replace(shown, '\0', '/');
      throw Damage(fmt::format("{} {}: {}", kind, shown, finding));
    };
    try {
      check(name, value);
    } catch (const Damage& damage) {
      fail(damage.finding());
    } catch (const ApiError& error) {
      fail(error.what());
    }
    return true;
  });
}

class Checker {
 public:
  explicit Checker(FolderView& view) : view_(view), snapshot_(view.snapshot()) {}

  Census check() {
    if (const auto& damage = view_.log_damage()) throw Damage(*damage);
    check_pages(snapshot_.tree);
    check_each(snapshot_, Entry::table, "table", std::bind_front(&Checker::check_table, this));
    check_holders();
    check_each(snapshot_, Entry::indexes, "layer", [this](std::string_view id, std::string_view) {
      if (!rows_in_use_.contains(Serial(id))) throw Damage("it has indexes, and no table");
    });
    check_each(snapshot_, Entry::branch, "fork or snapshot", decode_branch);
    check_each(snapshot_, Entry::service, "service properties of",
               [](std::string_view, std::string_view xml) { update_service_properties("", xml); });
    for (const Entry list : {Entry::foldable, Entry::too_deep})
      check_each(snapshot_, list, "layer", [](std::string_view, std::string_view) {});
    for (const Serial layer : view_.layers_with_keys()) {
      if (!rows_in_use_.contains(layer)) throw Damage("there are rows that belong to no table");
    }
    return census_;
  }

 private:
  void check_table(std::string_view name, std::string_view value) {
    const Table table = decode_table(value);
    if (std::string_view rest = name;
        catalog_key(Entry::table, name) != table_key(take_until(rest, '\0'), table.name))
      throw Damage("it is listed under another name");
    parse_access_policies(table.policies);
    const bool is_bottom_new = count_holders(table.id, name.starts_with(draft_prefix));
    // A draft of format 1 may be half copied, and nobody reads one.
    if (name.starts_with(draft_prefix) || !tops_.insert(table.id).second) return;

    const Stack stack = stack_of(snapshot_, table.id);
    check_partition_sizes(snapshot_, stack, !is_bottom_new);
    ++census_.tables;
    StackCursor sizes(snapshot_, layers_of(stack));
    for (bool found =
             sizes.seek(key_in(partition_space, ""), key_in(partition_space, after_all_keys));
         found; found = sizes.next()) {
      if (!sizes.value().empty()) census_.entities += decode_partition_size(sizes.value()).rows;
    }
  }

  // Checks each layer when it is first met, and says whether that went down to the bottom.
  bool count_holders(Serial id, bool is_draft) {
    for (Serial child; id;) {
      const Layer layer = get_layer(snapshot_, id);
      Layer& counted = layers_.try_emplace(id, Layer{layer.rows, layer.parent, 0}).first->second;
      counted.children ^= child.number();
      if (++counted.holders > 1) return false;
      if (format_1_table(layer.rows.bytes()).number() > Serial(view_.clock()).number())
        throw Damage("its id was never issued");
      if (!rows_in_use_.insert(layer.rows).second) throw Damage("two layers have the same rows");
      if (view_.is_dropped(layer.rows)) throw Damage("a table in use is listed as dropped");
      if (!is_draft) check_layer(snapshot_, layer.rows, view_.clock());
      check_indexes(layer.rows);
      child = std::exchange(id, layer.parent);
    }
    return true;
  }

  void check_indexes(Serial layer) {
    for (const Index& index : indexes_of(snapshot_, layer)) {
      for (const Serial part : index.parts()) {
        if (!rows_in_use_.insert(part).second || view_.is_dropped(part))
          throw Damage("a part of an index is dropped, or in use twice");
      }
      check_index(snapshot_, layer, index);
    }
  }

  void check_holders() const {
    check_each(snapshot_, Entry::layer, "layer", [&](std::string_view id, std::string_view value) {
      const auto counted = layers_.find(Serial(id));
      if (counted == layers_.end() || bytes_of(counted->second) != bytes_of(decode_layer(value)))
        throw Damage("the count of the tables and layers that share it is wrong");
    });
  }

  FolderView& view_;
  const Snapshot& snapshot_;
  std::map<Serial, Layer> layers_;  // as the tables say they should be
  std::set<Serial> rows_in_use_;
  std::set<TableId> tops_;
  Census census_;
};

std::string damage_report(const std::filesystem::path& folder, std::string_view finding) {
  return fmt::format("{} is damaged: {}; lazulite salvage saves what is sound",
                     (folder / data_file_name).string(), printable(finding));
}

}  // namespace

Census with_checked_folder(const std::filesystem::path& folder,
                           const std::function<void(FolderView&)>& use) {
  try {
    FolderView view(folder);
    const Census census = Checker(view).check();
    use(view);
    return census;
  } catch (const Damage& damage) {
    throw StorageError(damage_report(folder, damage.finding()));
  }
}

Census check_folder(const std::filesystem::path& folder) {
  return with_checked_folder(folder, [](FolderView&) {});
}

void exit_on_garbled_page(const std::filesystem::path& folder) {
  platform::set_crash_notice(damage_report(folder, "a page is garbled or cannot be read"),
                             platform::AfterNotice::exit);
}

}  // namespace lazulite
