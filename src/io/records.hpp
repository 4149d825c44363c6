#pragma once

#include <functional>

#include "io/tokenizer.hpp"

namespace riskcert {

/// Visits the records from line `first_line` on, in order and on the calling thread, while the
/// other threads split those that follow. A fault is thrown once the records before it are visited.
void for_each_record(LineReader& lines, Marks marks, std::size_t first_line, Context& context,
                     const std::function<void(const SplitRecord&)>& visit);

}  // namespace riskcert
