// What to do about things that people write and a program file does not have.
#pragma once

#include <string>
#include <string_view>

namespace riskcert::programs {

inline constexpr std::string_view kUseCvxpy =
    "state the program in CVXPY, with a Parameter for what is uncertain, and call "
    "riskcert.ScenarioProgram(problem).fit({name: samples}) in Python";
/// For what CVXPY refuses too.
inline constexpr std::string_view kUseOwnSolver =
    "give a solver of your own to riskcert.ScenarioProgram(solver=..., violation=...) in Python";

// Each of these completes a sentence that starts with a place in the file, and is empty if it has
// nothing to say.

std::string advice_on_function(std::string_view call);
/// `rest` is an expression from where it stops making sense.
std::string advice_on_symbol(std::string_view rest);
/// For a key that the program or a variable does not have.
std::string advice_on_key(std::string_view key);
/// For a list or a matrix where one number or one expression belongs.
std::string advice_on_vectors();
std::string advice_on_infinity();
/// For a whole file that is not JSON.
std::string advice_on_format(std::string_view text, std::string_view name);

/// Whether `word` is some language's infinity, with or without a sign.
bool spells_infinity(std::string_view word);

}  // namespace riskcert::programs
