#pragma once
// All that a courier says and hears over one connection.

#include "effects/runners/job.hpp"
#include "effects/runners/remote/courier/post.hpp"
#include "effects/runners/remote/hosts/host.hpp"
#include "effects/runners/remote/link/link.hpp"

namespace grid::remote {

/// A job, and how far it has come over any number of connections.
struct Progress {
  const TripLeg& leg;
  Attaching attaching;
  std::function<void(Channel, std::string_view)> show;
  /// Set from the moment that it may have started, after which no other worker will do.
  std::optional<Instant> last_hope;
  bool has_proxy = false;
};

/// The tree is to be set up first.
inline constexpr const char* not_set_up_code = "not_set_up";

/// Starts the job unless that has happened, and follows it to its end.
Result<RemoteExit> visit(const std::shared_ptr<Link>& link, const WorkerSpec& worker,
                         Progress& progress, Post& post);

}  // namespace grid::remote
