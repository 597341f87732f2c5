#include "actors/http/asking.hpp"

#include "replay/fold.hpp"

namespace grid::actors::http {

Result<Reply> ask_desk(Desk& desk, Request request, const Outlet& outlet) {
  static const Peer owner = own_process(Door::web);
  request.folder = "/";
  if (request.id.empty()) request.id = random_bytes(16);
  if (const auto path = desk.site.environment.find("PATH"); path != desk.site.environment.end()) {
    request.variables.push_back({path->first, path->second});
  }
  Reply reply = desk.serve(request, owner, outlet);
  if (const auto* error = reply.outcome.as<Error>()) return Failure(*error);
  return reply;
}

Result<rules::World> world_at(const Desk& desk, std::optional<Seq> seq) {
  rules::World present = desk.engine.look();
  const Seq end =
      seq ? GRID_TRY(replay::resolve(desk.log, {.seq = seq}, present.seq(), now())) : present.seq();
  if (end == present.seq()) return present.for_browsing();
  return replay::world_at(desk.log, end);
}

}  // namespace grid::actors::http
