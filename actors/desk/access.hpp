#pragma once
// Who is calling, and which kinds of request are open to them. What an agent may do to a card is
// for the rules to say.

#include "effects/process/ancestry.hpp"
#include "effects/work/site.hpp"

namespace grid::actors {

/// These are answered from the log and pinned commits alone, so they can be about any point of it.
bool reads_the_log(const Ask& ask);

/// With `as_agent` the caller has given up a person's rights, as the MCP server does.
Result<Author> identify(const Site& site, const rules::World& world, const Peer& peer,
                        bool as_agent);

Result<> admit(const Author& author, const Ask& ask);

/// An agent's variables would lift its own budget and gates.
Request without_settings(Request request);

}  // namespace grid::actors
