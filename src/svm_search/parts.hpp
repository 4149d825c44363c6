// A search's work in parts, for running it on several machines.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "riskcert/select.hpp"

namespace riskcert {

/// Gives each part's `evaluate_part`, in order. Parts and their results are JSON text, which means
/// something only to the same release.
using Elsewhere = std::function<std::vector<std::string>(const std::vector<std::string>& parts)>;

/// Equals `select`. It calls `elsewhere` once for each batch of parts that can run side by side.
Model select_in_parts(const Table& table, const Search& given, const Elsewhere& elsewhere,
                      const Control& control = {});

std::string evaluate_part(const Table& table, const Search& search, std::string_view part,
                          const Control& control = {});

}  // namespace riskcert
