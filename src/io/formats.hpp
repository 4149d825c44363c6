// One reader a format. Each returns the last part, which may have no rows.
#pragma once

#include "io/line_reader.hpp"
#include "io/row_sink.hpp"

namespace riskcert {

/// By the first piece of the text.
bool is_json(std::string_view start);
Table read_json(TextSource& text, Reading& reading);

bool is_arff(const LineReader& lines);
Table read_arff(LineReader& lines, Reading& reading);

bool is_libsvm(const LineReader& lines);
Table read_libsvm(LineReader& lines, Reading& reading);

Table read_delimited(LineReader& lines, Reading& reading);

}  // namespace riskcert
