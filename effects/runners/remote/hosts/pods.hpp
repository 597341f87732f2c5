#pragma once
// What a cluster's objects say of a worker.

#include "effects/runners/remote/hosts/host.hpp"
#include "events/support/json_fields.hpp"

namespace grid::remote {

/// The first of that kind in the list that has that owner, or any if none is given. Else null.
const Json& object_in(const Json& list, std::string_view kind, std::string_view owner_uid = {});
std::string uid_of(const Json& object);

/// `pod` may be null. For one that is not made yet, the reason is empty.
Standing standing_of(const Json& job, const Json& pod);

}  // namespace grid::remote
