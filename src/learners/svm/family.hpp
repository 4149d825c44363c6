// What each kind of model is. Its mathematics is in the file that defines its `make`.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string_view>

#include "core/names.hpp"
#include "numerics/family.hpp"
#include "riskcert/options.hpp"
#include "table/labels.hpp"

namespace riskcert {

class HingeModel;
struct Setup;

struct ModelFamily {
  std::string_view name;
  std::string_view title;
  Job job;
  /// The metric that its certificate bounds.
  std::string_view metric;
  std::unique_ptr<HingeModel> (*make)(Setup);
  /// The values of C that `select` tries, padded with zeros.
  std::array<double, 4> prices{1};
  /// Whether a row that the optimum strictly clears adds nothing to the cost, as the scenario
  /// method needs.
  bool compresses = true;
  bool may_be_hard = false;
  /// Above 0 if it is linear in the kernel's values at this many of the pilot's rows.
  std::size_t landmarks = 0;
};

std::unique_ptr<HingeModel> make_svm(Setup setup);
std::unique_ptr<HingeModel> make_svr(Setup setup);
std::unique_ptr<HingeModel> make_detector(Setup setup);
std::unique_ptr<HingeModel> make_twin(Setup setup);
std::unique_ptr<HingeModel> make_interval(Setup setup);

/// In the order of `ModelKind`.
inline constexpr std::array kModelFamilies{
    ModelFamily{"svm", "SVM", Job::classify, "error", make_svm, {1, 10, 100, 1000}, true, true},
    ModelFamily{"svr", "SVR", Job::enclose, "outside-tube", make_svr, {0.1, 1, 10, 100}},
    ModelFamily{"svdd", "SVDD", Job::detect, "false-alarm", make_detector},
    ModelFamily{"one-class", "one-class SVM", Job::detect, "false-alarm", make_detector},
    ModelFamily{
        "twin", "twin SVM", Job::classify, "error", make_twin, {0.1, 1, 10}, false, false, 200},
    // Each landmark can add two rows to an interval's support, so it has few.
    ModelFamily{"interval",
                "interval predictor",
                Job::enclose,
                "outside-interval",
                make_interval,
                {0.1, 1, 10},
                true,
                true,
                40},
};

constexpr const ModelFamily& family_of(ModelKind kind) {
  return kModelFamilies.at(static_cast<std::size_t>(kind));
}
constexpr Job job_of(ModelKind kind) { return family_of(kind).job; }

inline constexpr auto kModelNames = names_in<ModelKind>(option::model, kModelFamilies);
inline constexpr auto kKernelNames = names_in<KernelKind>(option::kernel, kKernelFamilies);

}  // namespace riskcert
