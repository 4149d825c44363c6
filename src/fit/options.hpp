#pragma once

#include "claims/metrics.hpp"
#include "claims/protocol.hpp"
#include "core/stored_options.hpp"
#include "riskcert/fit.hpp"

namespace riskcert {

inline constexpr Names<Task, 2> kTaskNames{&option::task, {"classify", "regress"}};
inline std::string_view name_of(Task task) { return kTaskNames(task); }

}  // namespace riskcert
