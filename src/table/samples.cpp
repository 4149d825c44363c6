#include "table/samples.hpp"

#include <algorithm>
#include <cmath>

#include "core/random.hpp"

namespace riskcert {

std::vector<std::size_t> evenly_spaced(std::size_t count, std::size_t most) {
  std::vector<std::size_t> sample(std::min(count, most));
  for (std::size_t k = 0; k < sample.size(); ++k) sample[k] = k * count / sample.size();
  return sample;
}

std::vector<std::size_t> scattered_sample(std::size_t count, std::size_t wanted) {
  if (count <= wanted) return first_indices(count);
  // The gaps are geometric, so the indices that are passed over cost nothing.
  const double log_of_miss = std::log1p(-static_cast<double>(wanted) / static_cast<double>(count));
  Random random(count, wanted);
  const auto gap = [&] {
    return static_cast<std::size_t>(std::log(random.uniform()) / log_of_miss);
  };
  std::vector<std::size_t> sample;
  for (std::size_t i = gap(); i < count; i += 1 + gap()) sample.push_back(i);
  return sample;
}

}  // namespace riskcert
