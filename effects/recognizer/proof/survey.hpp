#pragma once
// Reads a change for the rules of proof. It runs none of the project's code.

#include "effects/git/git.hpp"
#include "rules/proof/survey.hpp"

namespace grid::recognizer {

struct Diff;

Result<rules::Survey> survey(const git::Repo& repo, const std::string& base,
                             const std::string& commit);
/// The same, of a diff that has been read.
Result<rules::Survey> survey(Diff diff);

}  // namespace grid::recognizer
