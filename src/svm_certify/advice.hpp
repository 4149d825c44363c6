#pragma once

#include <string>
#include <vector>

#include "svm_certify/methods.hpp"

namespace riskcert {

/// Warnings about a certificate that is true but may disappoint or mislead, with what to try.
std::vector<Message> advise(const Table& table, const Prepared& prepared, const Options& options,
                            const Outcome& outcome);

/// Warns of a bound that guessing would match, and of a rare class, each with its remedy.
void advise_on_classes(const std::vector<std::string>& classes, std::span<const double> codes,
                       const Certificate& certificate, const Message& if_loose,
                       const Message& if_rare, std::vector<Message>& advice);

}  // namespace riskcert
