#pragma once
// A person's remarks on lines of the work, and the executor's replies. A remark stands in a note as
//
//   remark-1 on src/cart.py:12
//   > the line that it is about
//
//   What should change.
//
// "(removed)" may follow the number, for a line of the base, or "(outdated)" for one that is gone.

#include <map>

#include "events/schema/rpc.hpp"

namespace grid::markdown {

struct ReviewNote {
  std::string opening;  // What stands before the first remark.
  std::vector<Thread> remarks;
};

ReviewNote read_note(std::string_view note);

/// By their keys, from lines such as "- comment-12: Renamed." in the last "## Replies".
std::map<std::string, std::string> replies_in(std::string_view body);

}  // namespace grid::markdown
