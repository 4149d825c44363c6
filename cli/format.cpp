#include "cli/format.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace riskcert::cli {

std::string bar(double share) {
  constexpr std::array<std::string_view, 8> kEighths{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
  if (!(share > 0)) return "";
  const auto eighths = static_cast<std::size_t>(std::ceil(std::min(share, 1.0) * (8 * kBarWidth)));
  std::string text;
  for (std::size_t i = 0; i < eighths / 8; ++i) text += "█";
  return text.append(kEighths[eighths % 8]);
}

}  // namespace riskcert::cli
