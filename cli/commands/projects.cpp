// The workspace's projects.

#include <fmt/core.h>

#include "cli/commands/commands.hpp"
#include "cli/context.hpp"
#include "cli/render/table.hpp"
#include "cli/syntax/values.hpp"
#include "events/support/text.hpp"

namespace grid::cli {
namespace {

std::string render_projects(const std::vector<ProjectSummary>& projects, const Layout& layout) {
  if (projects.empty()) return "No projects. Run `gridctl init` in a repository.\n";
  std::vector<Row> rows;
  std::string problems;
  for (const ProjectSummary& project : projects) {
    rows.push_back(
        {{project.name, Tone::accent},
         {project.root},
         {counted(project.open_cards, "open card"), Tone::faint},
         {project.definitions == 0 ? "" : counted(project.definitions, "schedule"), Tone::faint}});
    if (!project.problem.empty())
      problems += "\n" + paragraph(capitalised(project.problem) + ".", "", layout);
  }
  return render_table(std::move(rows), layout.style) + problems;
}

}  // namespace

Result<Exit> list_projects(Context& context) {
  const auto list = GRID_TRY(context.client.call<ProjectList>(ProjectsRequest{}));
  return context.answer(list.projects, render_projects(list.projects, context.console.layout()));
}

Result<Exit> move_project(Context& context) {
  const Arguments& arguments = context.arguments;
  const MoveProjectRequest request{arguments.operand(0),
                                   GRID_TRY(absolute_path(arguments.operand(1)))};
  const ProjectSummary moved = GRID_TRY(context.client.call<ProjectList>(request)).projects.at(0);
  return context.answer(moved, fmt::format("The project {} is now at {}. See its cards there with: "
                                           "gridctl status\n",
                                           safe_line(moved.name), safe_line(moved.root)));
}

Result<Exit> remove_project(Context& context) {
  const RemoveProjectRequest request{context.arguments.operand(0)};
  const ProjectSummary gone = GRID_TRY(context.client.call<ProjectList>(request)).projects.at(0);
  return context.answer(
      gone,
      fmt::format("Removed the project {}, and closed {}. Their branches stay.\n"
                  "  Read its history with: gridctl card list --all --project {}\n",
                  safe_line(request.name), counted(gone.open_cards + gone.definitions, "card"),
                  safe_line(shell_quoted(gone.name))));
}

}  // namespace grid::cli
