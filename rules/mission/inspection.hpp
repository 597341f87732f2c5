#pragma once
// Looking at the running product: the refinement that follows a mission, and the UX gate. Neither
// ever undoes what was delivered. All of these are about the card in hand.

#include "rules/card/due.hpp"

namespace grid::rules {

/// It looks at the product from an empty folder, and never sees the code.
bool is_blind(Role role);
Role role_of_inspector(const Card& card);

/// The mission has closed as done: files its refinement, or says why there is none.
void follow_with_refinement(Turn& turn);

/// For a refinement in Prepare. Nothing once all its inspectors have closed.
Due run_inspectors(Turn& turn);
/// For one of those.
Due inspect(Turn& turn);
/// For a mission that would close now. Nothing if it has no UX gate, or has been judged.
Due audit_ux(Turn& turn);

/// Its dev server is up, and nobody is going to look at it.
bool server_is_idle(Turn& turn);
void take_server(Turn& turn, const std::string& url);
/// There is no user interface, or its server does not start.
void do_without_server(Turn& turn, const Note& why);

/// A blind role has reported, or else has come to nothing for the reason `problem`.
void take_inspection(Turn& turn, const ReportFacts& report,
                     const std::optional<Note>& problem = {});
/// To the card, and to those that it looks on behalf of.
void attach_screenshots(Turn& turn, const std::vector<Attachment>& screenshots);

}  // namespace grid::rules
