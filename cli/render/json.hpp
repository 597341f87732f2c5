#pragma once
// The few JSON objects that gridctl puts together itself.

#include <initializer_list>
#include <string>
#include <string_view>

namespace grid::cli {

struct Member {
  std::string_view key;
  std::string json;
};

std::string json_object(std::initializer_list<Member> members);
/// `object` must have a member already.
std::string with_member(std::string object, const Member& member);

}  // namespace grid::cli
