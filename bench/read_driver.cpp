// Reads one file, and prints its rows, the sum of its numbers and the seconds that reading took.
#include <cmath>
#include <iostream>

#include "core/context.hpp"
#include "riskcert/io.hpp"
#include "riskcert/message.hpp"

int main(int count, char** arguments) {
  try {
    if (count != 2) riskcert::fail("usage: read_driver FILE");
    const riskcert::Stopwatch clock;
    const riskcert::Table table = riskcert::read_table(arguments[1], {.target = "none"});
    const double seconds = clock.seconds();
    double sum = 0;
    for (std::size_t i = 0; i < table.cells.rows(); ++i) {
      for (std::size_t j = 0; j < table.columns.size(); ++j) {
        const double cell = table.cells.row(i).values[j];
        if (!table.columns[j].is_text && !std::isnan(cell)) sum += cell;
      }
    }
    std::cout << riskcert::concat(table.cells.rows(), ' ', sum, ' ', seconds, '\n');
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
