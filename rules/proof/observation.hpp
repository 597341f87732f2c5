#pragma once

#include "events/schema/work.hpp"

namespace grid::rules {

/// A finding whose quotation has not been stored yet.
struct Observation {
  FindingKind kind = FindingKind::unreadable;
  std::string file;
  std::uint32_t line = 0;
  std::string reason;  // Grid's own words. They may name paths.
  std::string
      quote;  // From the code, the plan or a command; it is stored so that it can be erased.
};

}  // namespace grid::rules
