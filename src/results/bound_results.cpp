// The results that need no data.
#include "results/bound_results.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "bounds/json.hpp"
#include "results/details.hpp"
#include "riskcert/plan.hpp"
#include "riskcert/sample.hpp"

namespace riskcert {

json::object inputs_to_json(const bounds::Values& values, double beta) {
  json::object object;
  for (const auto& [name, value] : values) {
    std::string key = name;
    std::replace(key.begin(), key.end(), '-', '_');
    const bool is_whole = value == std::floor(value) && value < 0x1p53;
    object[key] = is_whole ? json::value(static_cast<std::int64_t>(value)) : json::value(value);
  }
  object["beta"] = beta;
  return object;
}

Result bound_result(std::string_view name, bounds::Values values, double beta,
                    const std::optional<std::vector<double>>& losses) {
  check_beta(beta);
  json::object details = to_json(name, losses ? bounds::evaluate(name, *losses, values, beta)
                                              : bounds::evaluate(name, values, beta));
  if (losses) {
    values["samples"] = static_cast<double>(losses->size());
    values["empirical"] = std::accumulate(losses->begin(), losses->end(), 0.0) / values["samples"];
  }
  details["options"] = inputs_to_json(values, beta);
  return result_of(details);
}

Result list_bounds() {
  json::array list;
  for (const bounds::Description& bound : bounds::table()) {
    list.push_back(json::object{
        {"bound", bound.name},
        {"source", bound.source},
        {"inputs",
         to_array(bound.reads_losses ? std::vector<std::string_view>{"losses"} : bound.inputs)},
        {"conditions", bound.conditions}});
  }
  return result_of({{"bounds", list}});
}

Result list_distributions() {
  json::object descriptions;
  for (const auto& [name, description] : distributions()) descriptions[name] = description;
  return result_of({{"distributions", descriptions}});
}

}  // namespace riskcert
