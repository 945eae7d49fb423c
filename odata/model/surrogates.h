#pragma once

#include <optional>
#include <string>
#include <string_view>

// A String is UTF-16 to Azure's clients, and one that was cut to a length may end in half an emoji.
// Such a half is held as the three bytes that UTF-8 would give it. Keys and names never have one.
namespace lazulite {

bool is_utf8_with_surrogates(std::string_view text);

// The content of a JSON string with its quotes, for where simdjson refuses a half. Empty if it has
// a bad escape.
std::optional<std::string> unescape_with_surrogates(std::string_view token);

}  // namespace lazulite
