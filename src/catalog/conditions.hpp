// Validation of user-supplied conditions: SQL expressions that may only read one row's columns.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "worldfarm/catalog/value.hpp"

namespace worldfarm::catalog {

/// Throws a UsageError unless each condition is a single deterministic, inexpensive expression over
/// `columns`. Returns the names of the columns that the conditions read.
std::set<std::string> check_conditions(const std::vector<std::string>& conditions,
                                       const std::vector<Column>& columns);

/// A validated condition as a subexpression. The newline ends a trailing `--` comment.
inline std::string parenthesize(const std::string& condition) { return "(" + condition + "\n)"; }

}  // namespace worldfarm::catalog
