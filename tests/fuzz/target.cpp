#include "tests/fuzz/target.h"

#include <simdjson.h>

#include <boost/algorithm/string/replace.hpp>

namespace lazulite::fuzz {

bool is_json(const std::string& text) {
  static simdjson::dom::parser parser;
  // JSON may hold half a surrogate pair, but simdjson refuses one.
  return parser.parse(boost::algorithm::replace_all_copy(text, "\\ud", "\\u1")).error() ==
         simdjson::SUCCESS;
}

}  // namespace lazulite::fuzz
