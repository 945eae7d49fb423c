#include "tests/fuzz/target.h"

#include <simdjson.h>

namespace lazulite::fuzz {

bool is_json(const std::string& text) {
  static simdjson::dom::parser parser;
  return parser.parse(text).error() == simdjson::SUCCESS;
}

}  // namespace lazulite::fuzz
