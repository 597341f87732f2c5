#pragma once
// Words for the values that events and cards hold.

#include "events/evidence.hpp"
#include "events/schema/rpc.hpp"

namespace grid {

/// "Prepare"
std::string stage_name(Stage stage);
/// "$0.42", "at least $0.42" if it is only a part, or "unknown"
std::string cost_phrase(const std::optional<Money>& cost, bool is_partial = false);
/// "default model" if it is empty.
std::string model_phrase(const std::string& model);
/// "CLEAR", with the confidence where that may hold the work at the gate.
std::string status_phrase(Status status, double confidence);
/// "its plan needs approval"
std::string_view checkpoint_phrase(CheckpointKind kind, Subject subject);
/// "flow, for a medium goal, in autopilot mode"
std::string route_phrase(const Mission& mission);
/// "Visual inspector"
std::string role_name(Role role);
/// "████░░░░"
std::string bar_of(std::uint64_t percent, std::size_t cells);
/// "████████░░ 80%, 160k of 200k tokens"
std::string context_phrase(const ContextUse& use);
/// After "UX gate": "passed with 85, where 80 is needed"
std::string ux_phrase(std::uint32_t threshold, std::optional<std::uint32_t> score);
/// "ruled out"
std::string_view outlook_phrase(Outlook outlook);
/// "Landed on main as 1a2b3c4d5e"
std::string delivery_phrase(const DeliveryView& delivered);
std::string delivery_phrase(const WorkDelivered& delivered);
/// What will be done with finished work: "push its branch, and merge nothing"
std::string delivery_promise(Delivery delivery, std::string_view base);
/// "https://… is open; checks passed"
std::string pull_request_phrase(const PullRequest& request);
std::string concern_phrase(const Concern& concern);
/// "account work, no plan approval", or "none"
std::string options_phrase(const CardOptions& options);
/// After "fires": "every day at 03:00". Empty if it never does.
std::string schedule_phrase(const Schedule& schedule);
/// "in 2h 10m"
std::string due_phrase(Time due, Time now);
/// "#3, #5", of a bounded length.
std::string cards_phrase(const std::vector<CardId>& cards);
/// After the role: "ran out of time"
std::string_view ending_phrase(Ending ending);
/// After the step: "met a merge conflict"
std::string_view obstacle_phrase(Obstacle obstacle);
/// "Checking the work"
std::string_view operation_phrase(OperationKind kind);
std::string_view step_phrase(StepKind kind);
/// "Check finished"
std::string_view finished_phrase(StepKind kind);
/// "Set-up"
std::string_view purpose_phrase(Purpose purpose);
/// After the purpose: "passed in 45s"
std::string outcome_phrase(const CommandRun& run);
/// Before the role: "Repair asked of"
std::string_view feedback_phrase(FeedbackKind kind);
/// After "was": "approved"
std::string_view settlement_phrase(Settlement how);

}  // namespace grid
