// The commands that start a mission, or take one up again.

#include <fmt/core.h>

#include <algorithm>

#include "cli/commands/commands.hpp"
#include "cli/commands/work.hpp"
#include "cli/render/control.hpp"
#include "cli/render/reports.hpp"
#include "cli/render/table.hpp"
#include "cli/syntax/policy.hpp"
#include "cli/syntax/values.hpp"

namespace grid::cli {
namespace {

/// A daemon that starts takes up all waiting work, so none is started where that can be helped.
Result<Preview> preview_quietly(Context& context, const RunRequest& request) {
  const PreviewRequest ask{request};
  const bool needs_the_log = request.resume || context.arguments.has("project");
  if (needs_the_log) return context.client.call<Preview>(ask);
  auto preview = context.client.call<Preview>(ask, {.if_absent = IfAbsent::fail});
  if (preview || preview.error().code != not_running_code) return preview;
  GRID_TRY(context.client.go_offline());
  return context.client.call<Preview>(ask);
}

/// A resumption names its card, so that a newer mission cannot take its place.
std::string next_command(std::string_view command, const RunRequest& request, CardId resumes,
                         const Arguments& arguments) {
  std::vector<std::string_view> without{"prompt", "dry-run", "json"};
  if (!request.resume)
    return command_line(command, join(arguments.operands, " "), arguments, without);
  if (request.ref.empty()) without.emplace_back("output-dir");
  const std::vector<Flag>& taken = find_command("resume")->flags;
  for (const Flag& flag : find_command("run")->flags) {
    const auto is_it = [&](const Flag& other) { return other.name == flag.name; };
    if (std::none_of(taken.begin(), taken.end(), is_it)) without.push_back(flag.name);
  }
  return command_line("resume", std::to_string(resumes), arguments, without);
}

Result<Exit> show_preview(Context& context, std::string_view command, const RunRequest& request) {
  Preview preview = GRID_TRY(preview_quietly(context, request));
  preview.next_command = next_command(command, request, preview.resumes, context.arguments);
  if (!context.json) {
    for (const std::string& warning : preview.warnings) context.console.warn(warning);
  }
  return context.answer(preview, render_preview(preview, context.console.layout()));
}

Result<Mode> ask_for_mode(Console& console) {
  const std::vector<Row> rows{
      {{"autopilot", Tone::accent}, {"only for what cannot go on without you"}},
      {{"guided", Tone::accent}, {"also at each wave, at the review, and for a question or two"}},
      {{"hands-on", Tone::accent}, {"also at the directive, the plan and every decision"}}};
  console.print("When should this mission stop for you?\n" +
                indented(render_table(rows, console.style()), "  "));
  while (const auto typed = console.ask("Mode [autopilot]: ")) {
    for (const Mode mode : {Mode::autopilot, Mode::guided, Mode::hands_on}) {
      if (name_of(mode).starts_with(normal_name(*typed))) return mode;
    }
    console.print("  " + safe_line(parse_enum<Mode>(*typed, "mode").error().hint) + "\n");
  }
  return failed("not_started", "no mode was chosen, so nothing was started",
                "give one with --mode");
}

Result<> introduce(Context& context, const RunRequest& request, const Preview& preview) {
  const bool commits_first = preview.policy.commit == CommitPolicy::before;
  Briefing briefing = GRID_TRY(prepare_project(context, {request.changes, commits_first}));
  // Triage sets the difficulty, and so the model; the feed names that of each run.
  if (!request.changes.difficulty && preview.complexity != Complexity::medium) briefing.model = {};
  context.tell(render_briefing(briefing, context.telling_style()) + "\n");
  return {};
}

/// What is typed, and then the text of --body-file.
Result<std::string> whole_goal(const Arguments& arguments) {
  const std::string typed = GRID_TRY(goal_of(arguments));
  const std::string body = GRID_TRY(text_file_of(arguments, "body-file")).value_or("");
  if (trim(body).empty()) return typed;
  if (!typed.empty()) return typed + "\n\n" + body;
  // The first line is the title, be it written as a heading.
  const std::string_view text = trim(body);
  return std::string(text.starts_with("# ") ? text.substr(2) : text);
}

/// `request` says what the command is for; the flags add the rest.
Result<Exit> launch(Context& context, std::string_view command, RunRequest request) {
  const Arguments& arguments = context.arguments;
  Staying staying = GRID_TRY(staying_of(arguments));
  request.changes = GRID_TRY(card_changes_of(arguments));
  request.flags = GRID_TRY(policy_of(arguments));
  std::vector<Upload> attachments = GRID_TRY(uploads_of(arguments));
  if (GRID_TRY(only_previews(arguments))) return show_preview(context, command, request);

  const auto preview = GRID_TRY(context.client.call<Preview>(PreviewRequest{request}));
  if (preview.resumes == 0) GRID_TRY(introduce(context, request, preview));
  if (preview.mode_is_open && !context.json && context.console.can_ask()) {
    request.flags.mode = GRID_TRY(ask_for_mode(context.console));
    context.console.print("\n");
  }
  if (preview.background && staying.limit) {
    context.console.warn("daemon_mode sends the mission to the background, so --timeout is unused");
  }
  request.attachments = std::move(attachments);
  staying.detaches = staying.detaches || preview.background;
  return set_going(context, request, staying, preview.resumes == 0 ? "Started" : "Resumed");
}

/// `daemon stauts` and `daemon stauts 12` must not start paid work.
Result<> refuse_slips(const Arguments& arguments) {
  const std::string first = arguments.operand(0);
  if (arguments.has_dashes || contains(one_line(first), ' ')) return {};
  std::vector<std::string> verbs;
  for (const Command* command : commands_in("daemon"))
    verbs.emplace_back(split(command->name, ' ').back());
  const bool is_near = !near_spellings(lower_ascii(first), verbs).empty();
  if (arguments.operands.size() > (is_near ? 3U : 1U)) return {};
  return bad_input("unknown_command", "unknown command " + in_quotes("daemon " + first),
                   suggest(lower_ascii(first), verbs) + "\nif it is the goal, put -- before it");
}

Result<Exit> send_on_errand(Context& context, Ask ask, const CardChanges& changes) {
  const Staying staying = GRID_TRY(staying_of(context.arguments));
  const Briefing briefing = GRID_TRY(prepare_project(context, {changes}));
  context.tell(render_briefing(briefing, context.telling_style()) + "\n");
  return set_going(context, std::move(ask), staying, "Started");
}

}  // namespace

Result<Exit> run_goal(Context& context) {
  const RunRequest request{.goal = GRID_TRY(whole_goal(context.arguments)),
                           .resume = context.arguments.is_on("resume")};
  if (request.goal.empty() && !request.resume) {
    return bad_input("missing_argument", "run needs GOAL",
                     fmt::format("say what should be done, or give --resume\nexample: {}",
                                 find_command("run")->example));
  }
  return launch(context, "run", request);
}

Result<Exit> run_quickly(Context& context) {
  return launch(context, "quick", {.goal = GRID_TRY(whole_goal(context.arguments)), .quick = true});
}

Result<Exit> resume_mission(Context& context) {
  return launch(context, "resume",
                {.resume = true, .ref = context.arguments.operand(0), .needs_ref = true});
}

Result<Exit> start_in_background(Context& context) {
  GRID_TRY(refuse_slips(context.arguments));
  return launch(context, "daemon",
                {.goal = GRID_TRY(whole_goal(context.arguments)), .background = true});
}

Result<Exit> refine_product(Context& context) {
  const InspectRequest request{context.arguments.is_on("autopilot"),
                               GRID_TRY(goal_of(context.arguments))};
  return send_on_errand(context, request, {});
}

Result<Exit> debug_symptom(Context& context) {
  DebugRequest request{GRID_TRY(goal_of(context.arguments))};
  request.changes = GRID_TRY(card_changes_of(context.arguments));
  return send_on_errand(context, request, request.changes);
}

}  // namespace grid::cli
