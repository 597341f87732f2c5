// Every command of gridctl.

#include "cli/commands/commands.hpp"
#include "cli/syntax/command.hpp"

namespace grid::cli {
namespace {

constexpr std::string_view working = "Get work done";
constexpr std::string_view deciding = "Answer a checkpoint";
constexpr std::string_view cards = "Cards";
constexpr std::string_view for_agents = "For a running agent";
constexpr std::string_view upkeep = "History and upkeep";

constexpr Operand ref{"REF"};
constexpr Operand optional_ref{"REF", Count::optional};

constexpr Flag timeout{"timeout", "SECONDS", "Give up waiting after this long; the work goes on"};
constexpr Flag delivery{"delivery", "MODE", "merge into the base, or leave the work on a branch"};
constexpr Flag own_card{"card", "REF", "The card, if the caller is not its agent"};
constexpr Flag body{.name = "body",
                    .value = "TEXT",
                    .help = "What the card asks for, in Markdown",
                    .may_be_empty = true};
constexpr Flag body_file{"body-file", "FILE", "Read the body from a file, or from - for stdin"};

constexpr Flag message(std::string_view value, std::string_view help, bool is_required = false) {
  return {.name = "message",
          .value = value,
          .help = help,
          .letter = 'm',
          .may_be_empty = !is_required,
          .is_required = is_required};
}

std::vector<Flag> with_card_flags(std::vector<Flag> flags) {
  flags.insert(
      flags.end(),
      {{"type", "TYPE", "The kind of work, which sets its stages, such as feature or bug"},
       {"difficulty", "LEVEL", "easy, normal, hard or very-hard; chooses model and effort"},
       {"account", "NAME", "The account that runs its agents"},
       {"base", "BRANCH", "The branch to start from and deliver to"},
       delivery,
       {"skip-plan-approval", "", "Do not wait for a person at the plan"},
       {"skip-human-review", "", "Do not wait for a person at the review"},
       {"pin", "STAGE=MODEL:EFFORT", "Fix a stage's model, effort or both; may be repeated"}});
  return flags;
}

const std::vector<Flag> globals = {
    {"json", "", "Print JSON, errors included"},
    {"project", "NAME", "Use this project, not the one that holds the current folder"},
    {.name = "help", .help = "Show how a command is used", .letter = 'h'},
};

const std::vector<Command> table = {
    {.name = "init",
     .topic = working,
     .summary = "Register this repository as a project",
     .flags = {{"name", "NAME", "What to call the project"},
               {"base", "BRANCH", "The branch that work starts from and is delivered to"},
               {.name = "test",
                .value = "COMMAND",
                .help = "Runs the tests; \"\" if there are none",
                .may_be_empty = true},
               {.name = "setup",
                .value = "COMMAND",
                .help = "Makes a fresh worktree fit to work in; \"\" for nothing",
                .may_be_empty = true},
               delivery},
     .details = "What is not given is detected, and printed. Run it again to change a value.",
     .example = "gridctl init --base develop --test \"npm test\"",
     .handler = init_project},
    {.name = "run",
     .topic = working,
     .summary = "Plan, build, check and deliver a goal",
     .operands = {{"GOAL", Count::many}},
     .flags = with_card_flags({{"detach", "", "Return as soon as the card is filed"}, timeout}),
     .details = "Shows the work as it happens. Ctrl+C stops it and keeps what was done.\n"
                "Exits with 0 when done, 1 when closed undone, 4 at a checkpoint, 6 on a timeout.",
     .example = "gridctl run \"add a search box to the product list\"",
     .handler = run_goal},
    {.name = "status",
     .topic = working,
     .summary = "Show what needs you and what is running",
     .operands = {optional_ref},
     .details = "With a card, shows where that card stands.",
     .example = "gridctl status",
     .handler = show_status},
    {.name = "watch",
     .topic = working,
     .summary = "Show the live feed of one card, or of all",
     .operands = {optional_ref},
     .details = "A card is shown from its start until it closes. Ctrl+C only leaves.\n"
                "With --json, prints one event on each line.",
     .example = "gridctl watch 12",
     .handler = watch_feed},
    {.name = "wait",
     .topic = working,
     .summary = "Wait until a card closes or needs you",
     .operands = {ref},
     .flags = {timeout},
     .details = "Ctrl+C only leaves.\n"
                "Exits with 0 when done, 1 when closed undone, 4 at a checkpoint, 6 on a timeout.",
     .example = "gridctl wait 12 --timeout 600",
     .handler = wait_for_card},
    {.name = "stop",
     .topic = working,
     .summary = "Stop a card's agent, and keep its work",
     .operands = {ref},
     .details = "Returns once the agent has gone. `gridctl retry` goes on from there.",
     .example = "gridctl stop 12",
     .handler = stop_card},

    {.name = "approve",
     .topic = deciding,
     .summary = "Approve the plan or the work that a card waits with",
     .operands = {ref},
     .flags = {{"commit", "SHA", "Approve only if the work is still at this commit"}},
     .example = "gridctl approve 12",
     .handler = approve_card},
    {.name = "request-changes",
     .topic = deciding,
     .summary = "Send the plan or the work back with a note",
     .operands = {ref},
     .flags = {message("NOTE", "What should be different", true)},
     .example = "gridctl request-changes 12 -m \"handle an empty cart too\"",
     .handler = request_changes},
    {.name = "answer",
     .topic = deciding,
     .summary = "Answer an agent's question",
     .operands = {ref, {"TEXT"}},
     .example = "gridctl answer 12 \"use SQLite\"",
     .handler = answer_question},
    {.name = "retry",
     .topic = deciding,
     .summary = "Go on after a failure, a conflict or a stop",
     .operands = {ref},
     .flags = {message("HINT", "Advice for the agent")},
     .details = "The card gets a fresh allowance of repairs.",
     .example = "gridctl retry 12 -m \"the fixture is in tests/data\"",
     .handler = retry_card},
    {.name = "reject",
     .topic = deciding,
     .summary = "Close a card without delivering it",
     .operands = {ref},
     .flags = {{"keep-branch", "", "Leave its branch in the repository"},
               message("WHY", "The reason, for the log")},
     .example = "gridctl reject 12 -m \"no longer needed\"",
     .handler = reject_card},

    {.name = "card new",
     .topic = cards,
     .summary = "File a card",
     .operands = {{"TITLE"}},
     .flags = with_card_flags(
         {body, body_file, {"stage", "STAGE", "inbox (the default), or prepare to start it now"}}),
     .example = "gridctl card new \"Add a cart\" --body-file cart.md --stage prepare",
     .handler = new_card},
    {.name = "card list",
     .topic = cards,
     .summary = "List the open cards",
     .flags = {{"stage", "STAGE", "Only those in this stage"},
               {"type", "TYPE", "Only those of this type"},
               {"ready", "", "Only those in Inbox that are free to start"},
               {"waiting", "", "Only those that need a person"},
               {"search", "TEXT", "Only those that mention this"},
               {"all", "", "Closed cards too"}},
     .example = "gridctl card list --waiting",
     .handler = list_cards},
    {.name = "card show",
     .topic = cards,
     .summary = "Show a card with all its text",
     .operands = {ref},
     .example = "gridctl card show 12",
     .handler = show_card},
    {.name = "card edit",
     .topic = cards,
     .summary = "Change a card's title, body or options",
     .operands = {ref},
     .flags = with_card_flags({{"title", "TITLE", "The new title"}, body, body_file}),
     .details =
         "What is not given stays. Turn a switch off with =false: --skip-human-review=false.",
     .example = "gridctl card edit 12 --difficulty hard --pin doing=opus:high",
     .handler = edit_card},
    {.name = "card move",
     .topic = cards,
     .summary = "Move a card to another stage",
     .operands = {ref, {"STAGE"}},
     .flags = {message("WHY", "The reason, for the log")},
     .details = "The stages are inbox, prepare, doing, review, deliver, verify and closed.",
     .example = "gridctl card move 12 prepare",
     .handler = move_card},
    {.name = "card diff",
     .topic = cards,
     .summary = "Show a card's changes against its base",
     .operands = {ref},
     .example = "gridctl card diff 12",
     .handler = show_diff},
    {.name = "card tick",
     .topic = cards,
     .summary = "Tick a task, and commit the work so far",
     .operands = {ref, {"N"}},
     .details = "Tasks count from 1.",
     .example = "gridctl card tick 12 1",
     .handler = tick_task},

    {.name = "note",
     .topic = for_agents,
     .summary = "Record a pattern, a decision or a blocker",
     .operands = {{"TEXT"}},
     .flags = {own_card},
     .example = "gridctl note \"prices are kept in cents\"",
     .handler = add_note},
    {.name = "heartbeat",
     .topic = for_agents,
     .summary = "Show that a quiet agent is still at work",
     .flags = {own_card},
     .example = "gridctl heartbeat",
     .handler = send_heartbeat},

    {.name = "log",
     .topic = upkeep,
     .summary = "Show what happened to one card, or to all",
     .operands = {optional_ref},
     .flags = {{"type", "TYPE", "Only this type of event (card.moved) or family (run)"},
               {"since", "WHEN", "Only what came after an event's number, or from a time on"},
               {"follow", "", "Keep printing events as they happen"},
               {"output", "SEQ", "Print the output of that event's run or command instead"}},
     .details =
         "A time is 2026-12-25, \"2026-12-25 14:30\" (both local), RFC 3339, or \"2h ago\".\n"
         "With --json, prints one event on each line, with its text in full.",
     .example = "gridctl log 12 --since \"2h ago\"",
     .handler = show_log},
    {.name = "config list",
     .topic = upkeep,
     .summary = "List the settings, and where each comes from",
     .example = "gridctl config list",
     .handler = list_settings},
    {.name = "config get",
     .topic = upkeep,
     .summary = "Print one setting",
     .operands = {{"KEY"}},
     .example = "gridctl config get test_command",
     .handler = get_setting},
    {.name = "config set",
     .topic = upkeep,
     .summary = "Change one setting",
     .operands = {{"KEY"}, {.name = "VALUE", .may_be_empty = true}},
     .flags = {{"workspace", "", "For every project, not only this one"}},
     .example = "gridctl config set model_tier balanced",
     .handler = set_setting},
    {.name = "config trust",
     .topic = upkeep,
     .summary = "Accept the settings files that came with the repository",
     .details = "Read them first: they can name commands, which Grid then runs as you.",
     .example = "gridctl config trust",
     .handler = trust_settings},
    {.name = "server start",
     .topic = upkeep,
     .summary = "Start the daemon",
     .details = "Any command that needs the daemon starts it too.",
     .example = "gridctl server start",
     .handler = start_server},
    {.name = "server status",
     .topic = upkeep,
     .summary = "Say whether the daemon is running",
     .example = "gridctl server status --json",
     .handler = show_server},
    {.name = "server stop",
     .topic = upkeep,
     .summary = "Stop the daemon",
     .flags = {{"stop-runs", "", "Stop its agents too"}},
     .details = "Otherwise running agents carry on, and the next daemon adopts them.",
     .example = "gridctl server stop --stop-runs",
     .handler = stop_server},
    {.name = "help",
     .topic = upkeep,
     .summary = "Show how a command is used",
     .operands = {{"COMMAND", Count::optional}, {"SUBCOMMAND", Count::optional}},
     .example = "gridctl help card new",
     .handler = show_help},
    {.name = "version",
     .topic = upkeep,
     .summary = "Print Grid's version",
     .example = "gridctl --version",
     .handler = show_version},
};

}  // namespace

const std::vector<Command>& all_commands() {
  return table;
}

const std::vector<Flag>& global_flags() {
  return globals;
}

}  // namespace grid::cli
