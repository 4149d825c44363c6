// The kernel tiles and the bounds. RISKCERT_ISA chooses the path that is timed.
#include <benchmark/benchmark.h>

#include "core/random.hpp"
#include "numerics/expansion.hpp"
#include "riskcert/bounds.hpp"

namespace riskcert {
namespace {

/// Arguments: the columns, and the percentage of cells that are not zero.
void rbf_values(benchmark::State& state, KernelForm form) {
  constexpr std::size_t kRows = 960;
  const auto columns = static_cast<std::size_t>(state.range(0));
  Random random(0);
  std::vector<double> cells(kRows * columns);
  for (double& cell : cells)
    cell = 100 * random.uniform() < static_cast<double>(state.range(1)) ? random.normal() : 0;
  const Matrix points = Matrix::dense(kRows, columns, std::move(cells));
  const std::vector<std::size_t> rows = first_indices(kRows);
  Context context({.threads = 1});
  const Expansions expansion({KernelKind::rbf, 1 / static_cast<double>(columns)}, points,
                             {{rows, std::vector<double>(kRows, 1)}}, form, context);
  while (state.KeepRunning()) benchmark::DoNotOptimize(expansion.evaluate(points, rows, context));
  state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(kRows * kRows));
  state.SetLabel(tiles().name);
}

void one_bound(benchmark::State& state, Bound (*bound)(bounds::Count, bounds::Count, double)) {
  const auto samples = static_cast<bounds::Count>(state.range(0));
  while (state.KeepRunning()) benchmark::DoNotOptimize(bound(samples, samples / 3, 0.01));
}

// NOLINTBEGIN: the macros declare globals
BENCHMARK_CAPTURE(rbf_values, differences, KernelForm::differences)
    ->Args({10, 100})
    ->Args({57, 100});
BENCHMARK_CAPTURE(rbf_values, products, KernelForm::products)->Args({57, 100})->Args({784, 100});
BENCHMARK_CAPTURE(rbf_values, sparse, KernelForm::sparse_products)
    ->Args({123, 11})
    ->Args({784, 20});
BENCHMARK_CAPTURE(one_bound, compression, bounds::scenario_compression)->Arg(1000)->Arg(1000000);
BENCHMARK_CAPTURE(one_bound, two_sided, bounds::scenario_two_sided)->Arg(1000)->Arg(1000000);
BENCHMARK_CAPTURE(one_bound, hold_out, bounds::hold_out)->Arg(1000)->Arg(1000000);
// NOLINTEND

}  // namespace
}  // namespace riskcert
