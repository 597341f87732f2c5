#pragma once
// The texts that a record names.

#include "events/schema/record.hpp"

namespace grid {

struct Reference {
  Blob blob;
  bool is_quoted = false;  // In a note, a reason or an answer. Otherwise it is bulk content.
};

/// In its event. An event that lists erased texts does not count as naming them.
std::vector<Reference> texts_of(const Event& event);
/// Those, and any that only its command names, such as a report that was not accepted. Each once.
std::vector<Reference> texts_of(const Record& record);

/// The texts that this event says are gone.
std::vector<Blob> erased_by(const Event& event);

}  // namespace grid
