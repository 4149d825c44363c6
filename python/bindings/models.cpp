#include <cstdint>

#include "bindings.hpp"
#include "fit/options.hpp"
#include "riskcert/select.hpp"
#include "settings.hpp"
#include "svm_certify/options.hpp"
#include "svm_search/parts.hpp"

namespace riskcert::python {
namespace {

Search search_from(const nb::dict& settings) {
  Search search{.options = options_from<Options>(settings)};
  read(settings, option::criterion, search.criterion);
  read(settings, option::folds, search.folds);
  read(settings, option::exhaustive, search.exhaustive);
  const auto grid = nb::cast<nb::dict>(settings["grid"]);
  for_each_option(search.options, [&]([[maybe_unused]] const OptionSpec& spec, auto& /*value*/,
                                      auto... list) { (read(grid, spec, search.*list), ...); });
  return search;
}

nb::tuple predict_arrays(const Model& model, nb::handle given, bool has_all_scores,
                         std::size_t threads) {
  Predictions found = run_on(given, threads, [&](const Table& table, const Control& control) {
    return has_all_scores ? model.predict(table, control) : model.predict_briefly(table, control);
  });
  return nb::make_tuple(
      to_numpy(std::move(found.values)), to_numpy(found.scores), to_numpy(std::move(found.lower)),
      to_numpy(std::move(found.upper)), to_numpy(found.probabilities),
      to_numpy(std::vector<std::uint8_t>(found.is_answered.begin(), found.is_answered.end())));
}

nb::object find_failures(const Model& model, nb::handle given, std::size_t threads) {
  const auto failed = run_on(given, threads, [&](const Table& table, const Control& control) {
    return model.failures(table, control);
  });
  return to_numpy(std::vector<std::uint8_t>(failed.begin(), failed.end())).attr("astype")("bool");
}

nb::tuple verify_model(const Model& model, nb::handle given, std::size_t threads,
                       bool is_independent) {
  const auto found = run_on(given, threads, [&](const Table& table, const Control& control) {
    return verify(model, table, control,
                  is_independent ? Independence::asserted : Independence::check);
  });
  return nb::make_tuple(found.problems, found.checked, found.unchecked, found.is_partial,
                        found.is_other_data);
}

nb::tuple estimate_error(const Model& model, nb::handle given, std::string_view name,
                         std::size_t count, std::size_t threads) {
  Resampling resampling{};
  parse(name, resampling);
  const auto found = run_on(given, threads, [&](const Table& table, const Control& control) {
    return estimate(model, table, resampling, count, control);
  });
  return nb::make_tuple(found.error, found.fits);
}

void bind_training(nb::module_& module) {
  module.def("certify", [](nb::handle given, const nb::dict& settings, std::size_t threads) {
    const auto options = options_from<Options>(settings);
    return run_on(given, threads, [&](const Table& table, const Control& control) {
      return assuming_unfitted_inputs(certify(table, options, control));
    });
  });
  module.def("fit", [](nb::handle given, const nb::dict& settings, std::size_t threads) {
    const auto options = options_from<FitOptions>(settings);
    return run_on(given, threads, [&](const Table& table, const Control& control) {
      return assuming_unfitted_inputs(fit(table, options, control));
    });
  });
  module.def("select", [](nb::handle given, const nb::dict& settings, std::size_t threads) {
    const Search search = search_from(settings);
    return run_on(given, threads, [&](const Table& table, const Control& control) {
      return assuming_unfitted_inputs(select(table, search, control));
    });
  });
  module.def("evaluate_part", [](nb::handle given, const nb::dict& settings, std::string_view part,
                                 std::size_t threads) {
    const Search search = search_from(settings);
    return run_on(given, threads, [&](const Table& table, const Control& control) {
      return evaluate_part(table, search, part, control);
    });
  });
  module.def("select_in_parts", [](nb::handle given, const nb::dict& settings,
                                   const nb::callable& evaluate, std::size_t threads) {
    const Search search = search_from(settings);
    const auto elsewhere = [&](const std::vector<std::string>& parts) {
      const nb::gil_scoped_acquire gil;
      return nb::cast<std::vector<std::string>>(evaluate(parts));
    };
    return run_on(given, threads, [&](const Table& table, const Control& control) {
      return assuming_unfitted_inputs(select_in_parts(table, search, elsewhere, control));
    });
  });
}

}  // namespace

void bind_models(nb::module_& module) {
  nb::class_<Model> model(module, "Model");
  model
      .def_static("load",
                  [](const std::string& path, bool allow_edits) {
                    return Model::load(path,
                                       allow_edits ? Model::Edits::allow : Model::Edits::refuse);
                  })
      .def("save", &Model::save)
      .def("__getstate__", &Model::serialize)
      .def("__setstate__",
           [](Model* self, std::string_view text) { new (self) Model(Model::deserialize(text)); })
      .def("classes", &Model::classes)
      .def("report_json", &Model::report_json)
      .def("review",
           [](const Model& self, nb::handle given) { return self.review(table_from(given)); })
      .def("predict", predict_arrays)
      .def("failures", find_failures)
      .def("verify", verify_model)
      .def("estimate", estimate_error);
  bind_internals(model);
  bind_training(module);
}

}  // namespace riskcert::python
