#pragma once
// The handlers that cli/syntax/table.cpp names.

#include "cli/exit.hpp"
#include "events/support/error.hpp"

namespace grid::cli {

struct Context;

// work.cpp
Result<Exit> init_project(Context& context);
Result<Exit> wait_for_card(Context& context);
Result<Exit> watch_feed(Context& context);
Result<Exit> stop_card(Context& context);
Result<Exit> land_card(Context& context);
Result<Exit> recheck_card(Context& context);

// takeover.cpp
Result<Exit> take_over_card(Context& context);

// messages.cpp
Result<Exit> leave_message(Context& context);
Result<Exit> hear_messages(Context& context);

// missions.cpp
Result<Exit> run_goal(Context& context);
Result<Exit> run_quickly(Context& context);
Result<Exit> resume_mission(Context& context);
Result<Exit> start_in_background(Context& context);
Result<Exit> refine_product(Context& context);
Result<Exit> debug_symptom(Context& context);

// background.cpp
Result<Exit> show_missions(Context& context);
Result<Exit> list_missions(Context& context);
Result<Exit> tail_mission(Context& context);
Result<Exit> stop_mission(Context& context);
Result<Exit> answer_mission(Context& context);
Result<Exit> resume_stopped(Context& context);
Result<Exit> recover_missions(Context& context);
Result<Exit> clean_missions(Context& context);

// budget.cpp
Result<Exit> show_budget(Context& context);
Result<Exit> set_budget(Context& context);
Result<Exit> lift_budget(Context& context);
Result<Exit> estimate_cost(Context& context);
Result<Exit> report_spending(Context& context);
Result<Exit> reset_budget(Context& context);

// capture.cpp
Result<Exit> new_card(Context& context);
Result<Exit> suggest_card(Context& context);

// changes.cpp
Result<Exit> start_card(Context& context);
Result<Exit> choose_attempt(Context& context);
Result<Exit> promote_card(Context& context);
Result<Exit> refine_card(Context& context);
Result<Exit> fire_card(Context& context);
Result<Exit> revert_card(Context& context);
Result<Exit> edit_card(Context& context);
Result<Exit> move_card(Context& context);
Result<Exit> delete_card(Context& context);
Result<Exit> restore_card(Context& context);
Result<Exit> fork_card(Context& context);
Result<Exit> tick_task(Context& context);
Result<Exit> approve_card(Context& context);
Result<Exit> request_changes(Context& context);
Result<Exit> answer_question(Context& context);
Result<Exit> retry_card(Context& context);
Result<Exit> reject_card(Context& context);
Result<Exit> add_note(Context& context);
Result<Exit> send_heartbeat(Context& context);

// board.cpp
Result<Exit> show_board(Context& context);
Result<Exit> show_digest(Context& context);
Result<Exit> keep_board_live(Context& context);

// web.cpp
Result<Exit> open_board(Context& context);

// branches.cpp
Result<Exit> list_branches(Context& context);
Result<Exit> show_branch(Context& context);
Result<Exit> show_worktree(Context& context);
Result<Exit> sync_branch(Context& context);
Result<Exit> open_pull_request(Context& context);
Result<Exit> clean_up_branches(Context& context);

// queries.cpp
Result<Exit> show_status(Context& context);
Result<Exit> show_slots(Context& context);
Result<Exit> list_cards(Context& context);
Result<Exit> show_card(Context& context);
Result<Exit> show_diff(Context& context);
Result<Exit> show_log(Context& context);

// learnings.cpp
Result<Exit> list_learnings(Context& context);
Result<Exit> add_learning(Context& context);
Result<Exit> forget_learning(Context& context);

// history.cpp
Result<Exit> show_history(Context& context);
Result<Exit> show_why(Context& context);
Result<Exit> show_blame(Context& context);
Result<Exit> show_disc(Context& context);

// replay.cpp
Result<Exit> replay_log(Context& context);

// audit.cpp
Result<Exit> export_audit(Context& context);
Result<Exit> verify_audit(Context& context);
Result<Exit> show_seal(Context& context);
Result<Exit> show_key(Context& context);
Result<Exit> redact_text(Context& context);

// upkeep.cpp
Result<Exit> back_up(Context& context);
Result<Exit> run_doctor(Context& context);

// projects.cpp
Result<Exit> list_projects(Context& context);
Result<Exit> move_project(Context& context);
Result<Exit> remove_project(Context& context);

// config.cpp
Result<Exit> list_settings(Context& context);
Result<Exit> get_setting(Context& context);
Result<Exit> set_setting(Context& context);
Result<Exit> trust_settings(Context& context);
Result<Exit> choose_tier(Context& context);

// server.cpp
Result<Exit> start_server(Context& context);
Result<Exit> show_server(Context& context);
Result<Exit> stop_server(Context& context);

// importing.cpp
Result<Exit> import_cards(Context& context);

// ../mcp/ and ../setup/
Result<Exit> serve_mcp(Context& context);
Result<Exit> enable_server(Context& context);
Result<Exit> disable_server(Context& context);
Result<Exit> complete_words(Context& context);

// about.cpp
Result<Exit> show_help(Context& context);
Result<Exit> show_version(Context& context);

}  // namespace grid::cli
