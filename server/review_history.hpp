#pragma once
// What a card's events say of its work's reviews, since it was last in Inbox.

#include "server/request_context.hpp"

namespace grid::server {

/// Without its attempts and its report.
Result<ReviewView> read_review_history(const RequestContext& context, const rules::Card& card);

// What an executor's report, or a card's body, says of the work: in full, and in short.
std::string report_in(std::string_view prose);
std::string summary_in(std::string_view prose);

}  // namespace grid::server
