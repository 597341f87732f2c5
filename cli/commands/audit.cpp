// The commands of `gridctl audit`.

#include "cli/render/audit.hpp"

#include <fmt/core.h>

#include "cli/commands/commands.hpp"
#include "cli/commands/interrupt.hpp"
#include "cli/context.hpp"
#include "cli/output_file.hpp"
#include "cli/syntax/values.hpp"

namespace grid::cli {
namespace {

Result<ExportRequest> export_request_of(const Arguments& arguments) {
  ExportRequest request{.ref = arguments.text("card"),
                        .with_content = arguments.is_on("with-content")};
  const std::string ending = fs::path(arguments.text("output")).extension();
  const ExportFormat by_name =
      parse_enum<ExportFormat>(ending.empty() ? "" : ending.substr(1), "format")
          .value_or(ExportFormat::jsonl);
  request.format = GRID_TRY(enum_of<ExportFormat>(arguments, "format")).value_or(by_name);
  request.since = GRID_TRY(moment_of(arguments, "since"));
  request.until = GRID_TRY(moment_of(arguments, "until"));
  return request;
}

Result<Exit> export_to_file(Context& context, const ExportRequest& request,
                            const std::string& path) {
  const InterruptCatcher catcher;  // So that Ctrl+C leaves no draft behind.
  OutputFile file;
  GRID_TRY(file.open(path));
  Outlet outlet = context.progress("Exporting");
  outlet.write = [&](std::string_view bytes) { return file.write(bytes); };
  const auto exported = context.client.call<Exported>(
      request, {.patience = [] { return !take_interrupt(); }, .outlet = outlet});
  GRID_TRY(file.health());
  if (!exported && exported.error().code == abandoned_code) return Exit::interrupted;
  GRID_TRY(exported);
  GRID_TRY(file.finish());
  const std::string summary =
      fmt::format("Exported {} to {}{}.\n", counted(exported->events, "event"), safe_line(path),
                  exported->partial ? " (a part of the log)" : "");
  return context.answer(*exported, summary);
}

Result<Exit> export_to_output(Context& context, const ExportRequest& request) {
  if (context.json && request.format != ExportFormat::jsonl) {
    return bad_input(
        "conflicting_flags",
        fmt::format("--json and a {} export cannot share standard output", name_of(request.format)),
        "add -o FILE, or leave --json out");
  }
  Console& console = context.console;
  const bool is_terminal = console.is_terminal(Channel::output);
  std::string unfinished;  // A terminal gets whole lines, made safe.
  Outlet outlet = is_terminal ? Outlet{} : context.progress("Exporting");
  outlet.write = [&](std::string_view bytes) -> Result<> {
    if (is_terminal) {
      const std::size_t whole = unfinished.append(bytes).rfind('\n') + 1;
      for (const auto line : lines_of(std::string_view(unfinished).substr(0, whole))) {
        console.print(printable(line) + "\n");
      }
      unfinished.erase(0, whole);
    } else {
      console.print(bytes);
    }
    return console.lost_output() ? Result<>(Failure(*console.lost_output())) : Result<>();
  };
  const auto exported = context.client.call<Exported>(request, {.outlet = outlet});
  console.print(printable(unfinished));
  if (console.lost_output()) return Exit::failed;  // It is reported on the way out.
  GRID_TRY(exported);
  return Exit::done;
}

/// An empty file must not pass for a flag that was left out.
Result<std::string> content_of(const Arguments& arguments, std::string_view flag) {
  const auto text = GRID_TRY(text_file_of(arguments, flag));
  if (!text || !trim(*text).empty()) return text.value_or("");
  return bad_input("empty_text", fmt::format("the file given to --{} is empty", flag),
                   "check its name and what it holds");
}

}  // namespace

Result<Exit> export_audit(Context& context) {
  const ExportRequest request = GRID_TRY(export_request_of(context.arguments));
  const std::string path = context.arguments.value("output").value_or("-");
  const bool is_output = path == "-" || path == "/dev/stdout";
  return is_output ? export_to_output(context, request) : export_to_file(context, request, path);
}

Result<Exit> verify_audit(Context& context) {
  const Arguments& arguments = context.arguments;
  if (arguments.operands.empty() && arguments.has("key")) {
    return bad_input("missing_argument", "--key checks who signed an export, and none was named",
                     "write: gridctl audit verify FILE --key KEYFILE");
  }
  const std::string against = GRID_TRY(content_of(arguments, "against"));
  Ask ask = VerifyRequest{against};
  if (!arguments.operands.empty()) {
    const std::string key = GRID_TRY(content_of(arguments, "key"));
    ask = VerifyExportRequest{GRID_TRY(existing_export(arguments.operand(0))), key, against};
    GRID_TRY(context.client.go_offline());
  }
  const auto verified =
      GRID_TRY(context.client.call<Verified>(ask, {.outlet = context.progress("Verifying")}));
  return context.answer(verified, render_verified(verified, context.console.layout()));
}

Result<Exit> show_seal(Context& context) {
  const auto seal = GRID_TRY(context.client.call<Seal>(SealRequest{}));
  return context.answer(seal, seal.note);
}

Result<Exit> show_key(Context& context) {
  const auto key = GRID_TRY(context.client.call<PublicKey>(KeyRequest{}));
  context.answer(key, key.pem);
  if (!context.json && context.console.is_terminal(Channel::errors)) {
    context.console.print_error("Its fingerprint is " + key.fingerprint + "\n");
  }
  return Exit::done;
}

Result<Exit> redact_text(Context& context) {
  const Arguments& arguments = context.arguments;
  if (arguments.operands.empty() != arguments.has("match-file")) {
    return bad_input("bad_usage", "audit redact needs an event's number or --match-file, not both",
                     "write: gridctl audit redact SEQ -m WHY\n"
                     "or:    gridctl audit redact --match-file FILE -m WHY");
  }
  RedactRequest request{.why = arguments.text("message")};
  // The line end that an editor adds is no part of a secret.
  request.match = trim(GRID_TRY(content_of(arguments, "match-file")));
  if (!arguments.operands.empty()) request.event = GRID_TRY(parse_seq(arguments.operand(0)));
  const auto redaction =
      GRID_TRY(context.client.call<Redaction>(request, {.outlet = context.progress("Erasing")}));
  return context.answer(redaction, render_redaction(redaction, context.console.layout()));
}

}  // namespace grid::cli
