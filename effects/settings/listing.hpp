#pragma once
// Every setting with its value and source, as the log keeps them for looking back.

#include "events/schema/rpc.hpp"

namespace grid {

struct ListingText {
  std::string text;
  std::string digest;
};

ListingText write_listing(const SettingList& list);
SettingList read_listing(std::string_view text);

}  // namespace grid
