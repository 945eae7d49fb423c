#include "storage/index/entry.h"

#include <boost/endian/conversion.hpp>

#include <bit>

#include "odata/model/text.h"
#include "storage/tree/checksum.h"

namespace lazulite {
namespace {

// With the longest sort key, an entry is still a key that the tree can hold.
constexpr std::size_t text_bytes_max = 200;
// Follows the zero byte that ends a text.
constexpr char whole_mark = 0;
constexpr char cut_mark = 1;
constexpr std::uint64_t sign_bit = std::uint64_t{1} << 63;

bool is_text(EdmType type) { return fixed_size(type) == 0; }

template <typename Unsigned>
void append_big_endian(std::string& out, Unsigned number) {
  out += bytes_of(boost::endian::native_to_big(number));
}

std::uint64_t rank_of(double number) {
  if (number != number) return ~std::uint64_t{0};
  const auto bits = std::bit_cast<std::uint64_t>(number + 0.0);  // -0.0 equals 0.0
  return (bits & sign_bit) != 0 ? ~bits : bits | sign_bit;
}

// Says whether it is cut.
bool append_text(std::string& out, Value value) {
  const std::size_t start = out.size();
  out.resize(start + text_bytes_max + 3);
  char* at = &out[start];
  const char* const limit = at + text_bytes_max;
  std::size_t taken = 0;
  for (; taken < value.bytes.size() && at < limit; ++taken) {
    auto byte = static_cast<unsigned char>(value.bytes[taken]);
    if (byte <= 1) {
      *at++ = 1;
      ++byte;
    }
    *at++ = static_cast<char>(value.type == EdmType::string ? utf16_rank(byte) : byte);
  }
  const bool is_cut = taken < value.bytes.size();
  *at++ = 0;
  *at++ = is_cut ? cut_mark : whole_mark;
  out.resize(at - out.data());
  if (is_cut) out += bytes_of(checksum(value.bytes));
  return is_cut;
}

// Says whether the code ends in a hash.
bool append_code(std::string& out, Value value) {
  out += static_cast<char>(value.type);
  if (is_text(value.type)) return append_text(out, value);
  if (value.type == EdmType::int32) {
    append_big_endian(out, value.as<std::uint32_t>() ^ 0x8000'0000U);
  } else if (value.type == EdmType::int64 || value.type == EdmType::datetime) {
    append_big_endian(out, value.as<std::uint64_t>() ^ sign_bit);
  } else if (value.type == EdmType::float64) {
    append_big_endian(out, rank_of(value.as<double>()));
  } else {
    out += value.bytes;
  }
  return false;
}

// Zero if the bytes hold no whole code.
std::size_t code_size(std::string_view entry) {
  if (entry.empty()) return 0;
  if (type_of_entry(entry) >= type_count) return 1;
  const auto type = static_cast<EdmType>(entry.front());
  std::size_t size = 1 + fixed_size(type);
  if (is_text(type)) {
    const std::size_t end = entry.find('\0', 1);
    if (end == std::string_view::npos || end + 1 == entry.size()) return 0;
    size = end + 2 + (entry[end + 1] == cut_mark ? sizeof(std::uint64_t) : 0);
  }
  return size <= entry.size() ? size : 0;
}

// The first bytes above all that start with these.
std::string above(std::string start) {
  while (start.back() == '\xFF') start.pop_back();
  ++start.back();
  return start;
}

KeyRanges entries_passing(Operator op, Value literal) {
  const KeyRange all = entries_of_type(static_cast<std::size_t>(literal.type));
  if (op == Operator::ne) return {all};
  std::string code;
  const bool is_cut = append_code(code, literal);
  if (op == Operator::eq) return {{code, code + std::string(sort_key_end)}};
  // Values that are cut to the same start lie on both sides of the literal.
  if (is_cut) code.resize(code.size() - sizeof(std::uint64_t));
  const bool takes_own = is_cut || accepts(op, Order::equal);
  if (accepts(op, Order::less)) return normalize({{all.begin, takes_own ? above(code) : code}});
  return normalize({{takes_own ? code : above(code), all.end}});
}

}  // namespace

std::string_view key_of_entry(std::string_view entry) { return entry.substr(code_size(entry)); }

KeyRange entries_of_type(std::size_t type) {
  return {std::string(1, static_cast<char>(type)), std::string(1, static_cast<char>(type + 1))};
}

std::string_view EntryMaker::entry(std::string_view key, const EntityView& entity) {
  const auto value = value_in(entity, field_, property_, hint_);
  if (!value) return {};
  entry_.clear();
  append_code(entry_, *value);
  return entry_ += key;
}

std::string_view EntryMaker::sample(std::string_view key) {
  if (checksum(key) % rows_per_sample != 0) return {};
  return entry_.assign(1, sample_code) += key;
}

EntryRanges entries_passing(PropertyTest test, TypeSet stored_types) {
  EntryRanges passing;
  for (std::size_t type = 0; type < type_count; ++type) {
    if ((stored_types & type_bit(type)) == 0) continue;
    const auto stored = static_cast<EdmType>(type);
    KeyRanges ranges{entries_of_type(type)};
    for (const Comparison* comparison : test) {
      if (const auto literal = comparison->literal_as(stored)) {
        ranges = intersect(ranges, entries_passing(comparison->op, {stored, *literal}));
        continue;
      }
      passing.doubtful_types |= type_bit(type);
      if (!accepts(comparison->op, Order::less)) ranges.clear();
    }
    std::ranges::move(ranges, std::back_inserter(passing.ranges));
  }
  return passing;
}

bool is_of_one_code(const KeyRange& entries) {
  return code_size(entries.begin) == entries.begin.size() && entries.end.starts_with(entries.begin);
}

}  // namespace lazulite
