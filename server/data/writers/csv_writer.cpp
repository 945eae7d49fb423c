#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "odata/text.h"
#include "server/data/files/csv_parser.h"
#include "server/data/files/formula_guard.h"
#include "server/data/files/spool.h"
#include "server/data/spelling/value_spelling.h"
#include "server/data/writers/row_writer.h"
#include "server/terminal/wording.h"

namespace lazulite {
namespace {

constexpr std::size_t system_columns = 3;

bool is_plain_number(Value value) {
  return value.type == EdmType::int32 || value.type == EdmType::int64 ||
         (value.type == EdmType::float64 && std::isfinite(value.as<double>()));
}

// Quotes every delimiter that a spreadsheet may split on, whichever the file has.
void append_cell(std::string& out, Value value) {
  std::string text = format_value(value);
  if (!is_plain_number(value) && needs_formula_guard(text)) text.insert(0, "'");
  const auto is_special = [](char c) {
    return c == '"' || c == ',' || c == ';' || c == '\t' || c == '\r' || c == '\n';
  };
  if (std::ranges::none_of(text, is_special) && !text.starts_with(' ') && !text.ends_with(' ')) {
    out += text;
    return;
  }
  const std::size_t start = out.size();
  out.resize(start + 2 * text.size() + 2);
  out.resize(start + csv_write(&out[start], out.size() - start, text.data(), text.size()));
}

class CsvWriter final : public RowWriter {
 public:
  CsvWriter(Output& output, char delimiter) : output_(output), delimiter_(delimiter) {
    for (const auto* name : {"PartitionKey", "RowKey", "Timestamp"}) column_of(name);
  }

  // Spools the number of columns so far, and the row's cells in them.
  void add(const ParsedEntity& row) override {
    std::ranges::fill(values_, std::nullopt);
    for (const auto& [name, value] : all_properties(row)) {
      if (value.type == EdmType::string && !is_utf8(value.bytes)) {
        throw std::runtime_error(fmt::format(
            "{} of {} has half a surrogate pair, such as a cut emoji, which CSV cannot hold; "
            "export JSON Lines",
            name, describe_keys(row.partition_key.value_or(""), row.row_key.value_or(""))));
      }
      const std::size_t column = column_of(name);
      values_[column] = value;
    }
    text_ = bytes_of(values_.size());
    for (std::size_t column = 0; column < values_.size(); ++column) {
      const auto& value = values_[column];
      if (column > 0) text_ += delimiter_;
      if (value) append_cell(text_, *value);
      if (column < system_columns) continue;
      text_ += delimiter_;
      if (value) text_ += short_type_name(value->type);
    }
    spool_.append(text_);
  }

  void finish() override {
    output_.write(header_ + "\n");
    Spool::Reader rows(spool_, 0, spool_.size(), 256 << 10);
    while (const auto row = rows.next()) {
      const auto later_columns = values_.size() - load<std::size_t>(row->data());
      text_ = row->substr(sizeof(std::size_t));
      output_.write(text_.append(2 * later_columns, delimiter_).append("\n"));
    }
  }

 private:
  std::size_t column_of(std::string_view name) {
    if (const auto found = columns_.find(name); found != columns_.end()) return found->second;
    const std::size_t column = values_.size();
    if (2 * column >= csv_columns_max) {
      throw std::runtime_error("the rows have too many property names for CSV; export JSON Lines");
    }
    if (column > 0) header_ += delimiter_;
    header_ += name;
    if (column >= system_columns) header_ += fmt::format("{}{}@type", delimiter_, name);
    columns_.emplace(name, column);
    values_.emplace_back();
    return column;
  }

  Output& output_;
  char delimiter_;
  std::map<std::string, std::size_t, std::less<>> columns_;
  std::vector<std::optional<Value>> values_;  // of the latest row, by column
  std::string header_;
  std::string text_;
  Spool spool_;
};

}  // namespace

std::unique_ptr<RowWriter> make_csv_writer(Output& output, char delimiter) {
  return std::make_unique<CsvWriter>(output, delimiter);
}

}  // namespace lazulite
