// The public headers of release 0.1.0. This must keep compiling as it stands: it names every
// function with its type, and fills every struct both by position and by name.
#include <algorithm>
#include <type_traits>

#include <gtest/gtest.h>

#include "riskcert/error.hpp"
#include "riskcert/io.hpp"
#include "riskcert/procedure.hpp"
#include "riskcert/program.hpp"
#include "riskcert/sample.hpp"
#include "riskcert/select.hpp"
#include "riskcert/series.hpp"
#include "riskcert/study.hpp"

namespace riskcert {
namespace {

using bounds::Count;
using std::size_t;
using std::string;
using std::string_view;
using std::uint64_t;
using std::vector;
using Text = const string&;

template <class Signature>
void is(Signature* function) {
  EXPECT_NE(function, nullptr);
}

template <class Signature, class Owner>
void is(Signature Owner::*method) {
  EXPECT_NE(method, nullptr);
}

/// The members exist, stand in this order, and are the struct's first, with these types.
template <class Struct, class... Types>
void starts_with(Types Struct::*... members) {
  const Struct made{Types{}...};
  const vector<const void*> places{&(made.*members)...};
  EXPECT_EQ(places.front(), &made);
  EXPECT_TRUE(std::is_sorted(places.begin(), places.end(), std::less()));
}

TEST(Release, Bounds) {
  using namespace bounds;  // NOLINT(google-build-using-namespace)
  is<string_view(Status)>(name_of);
  is<void(double)>(check_beta);
  for (auto* bound :
       {scenario_a_priori, scenario_wait_and_judge, scenario_two_sided, scenario_compression,
        vc_hard_margin, compression_realizable, hold_out, vc_consistent}) {
    is<Bound(Count, Count, double)>(bound);
  }
  for (auto* bound : {vc_agnostic, compression_agnostic, vc_relative})
    is<Bound(Count, Count, double, double)>(bound);
  for (auto* bound : {finite_additive, finite_relative})
    is<Bound(Count, double, double, double)>(bound);
  is<Bound(Count, Count, Count, double)>(scenario_discarding);
  is<Bound(Count, double, double, double, double)>(margin);
  is<Bound(Count, Count, double, double, double)>(vc_bounded_loss);
  is<Bound(Count, Count, double, double, double, double)>(vc_unbounded_loss);
  is<std::span<const Input>()>(inputs);
  is<vector<Description>()>(table);
  is<const Description&(string_view)>(describe);
  is<Bound(string_view, const Values&, double)>(evaluate);
  is<Plan(string_view, double, const Values&, double)>(plan);
  starts_with(&Bound::status, &Bound::upper, &Bound::lower, &Bound::reason);
  starts_with(&Input::name, &Input::meaning, &Input::is_count, &Input::share_name);
  starts_with(&Description::name, &Description::source, &Description::inputs,
              &Description::conditions, &Description::is_probability);
  starts_with(&Plan::samples, &Plan::values, &Plan::bound);
  EXPECT_EQ(kMaxSamples, 1e12);
}

TEST(Release, Tables) {
  is<Matrix(size_t, size_t, vector<double>)>(Matrix::dense);
  is<Matrix(size_t, size_t, const double*, std::shared_ptr<const void>)>(Matrix::view);
  is<Matrix(size_t, vector<size_t>, vector<std::uint32_t>, vector<double>)>(Matrix::sparse);
  for (auto size : {&Matrix::rows, &Matrix::columns, &Matrix::entries}) is<size_t() const>(size);
  is<bool() const>(&Matrix::is_sparse);
  is<Matrix::Row(size_t) const>(&Matrix::row);
  is<Matrix(std::span<const size_t>) const>(&Matrix::select);
  is<size_t(size_t) const>(&Matrix::Row::column);
  is<Table(Text, const ReadOptions&, const Control&)>(read_table);
  is<string(string_view)>(csv_field);
  is<vector<Distribution>()>(distributions);
  is<Table(string_view, size_t, uint64_t)>(sample);
  starts_with(&Matrix::Row::values, &Matrix::Row::indices);
  starts_with(&Column::name, &Column::is_text, &Column::words, &Column::kind_is_guessed,
              &Column::position);
  starts_with(&Target::column, &Target::cells);
  starts_with(&Table::cells, &Table::columns, &Table::target, &Table::source, &Table::lines,
              &Table::warnings, &Table::file_columns);
  starts_with(&Schema::columns, &Schema::target, &Schema::is_sparse, &Schema::file_columns);
  starts_with(&ReadOptions::target, &ReadOptions::ignore, &ReadOptions::categorical,
              &ReadOptions::like, &ReadOptions::header, &ReadOptions::delimiter,
              &ReadOptions::decimal);
  starts_with(&Distribution::name, &Distribution::description);
  starts_with(&Control::threads, &Control::should_stop, &Control::progress);
  static_assert(std::is_base_of_v<std::runtime_error, Error>);
  static_assert(std::is_base_of_v<std::runtime_error, Interrupted>);
}

TEST(Release, Models) {
  is<Model(Text, Model::Edits)>(Model::load);
  is<Model(string_view, Text, Model::Edits)>(Model::deserialize);
  is<void(Text) const>(&Model::save);
  for (auto text : {&Model::serialize, &Model::report_json}) is<string() const>(text);
  is<const Certificate&() const>(&Model::certificate);
  is<const Options&() const>(&Model::options);
  is<vector<string>() const>(&Model::classes);
  is<Schema() const>(&Model::schema);
  is<Predictions(const Table&, const Control&) const>(&Model::predict);
  is<vector<bool>(const Table&, const Control&) const>(&Model::failures);
  is<vector<string>(const Table&) const>(&Model::review);
  is<Model(const Table&, const Options&, const Control&)>(certify);
  is<Model(const Table&, const Search&, const Control&)>(select);
  static_assert(
      std::is_same_v<decltype(verify(std::declval<Model>(), Table{}, Control{})), Verification>);
  is<bool() const>(&Verification::holds);
  is<Estimate(const Model&, const Table&, Resampling, size_t, const Control&)>(estimate);
  starts_with(&Protocol::method, &Protocol::beta, &Protocol::seed, &Protocol::pilot,
              &Protocol::candidates, &Protocol::max_picks);
  starts_with(&ClassCertificate::label, &ClassCertificate::upper, &ClassCertificate::beta,
              &ClassCertificate::samples, &ClassCertificate::support);
  starts_with(&Certificate::method, &Certificate::bound, &Certificate::status, &Certificate::event,
              &Certificate::upper, &Certificate::beta, &Certificate::bound_beta,
              &Certificate::samples, &Certificate::support, &Certificate::candidates,
              &Certificate::assumptions, &Certificate::classes);
  starts_with(&ClassWeights::balanced, &ClassWeights::by_label);
  starts_with(&ModelOptions::kind, &ModelOptions::scale, &ModelOptions::kernel, &ModelOptions::c,
              &ModelOptions::gamma, &ModelOptions::degree, &ModelOptions::coef0,
              &ModelOptions::tube, &ModelOptions::nu, &ModelOptions::class_weights);
  starts_with(&Options::model, &Options::protocol, &Options::per_class, &Options::time_limit,
              &Options::cache_mb);
  starts_with(&Search::options, &Search::methods, &Search::scales, &Search::kernels, &Search::c,
              &Search::gamma, &Search::degree, &Search::coef0, &Search::tube, &Search::nu,
              &Search::class_weights, &Search::criterion, &Search::folds);
  starts_with(&Predictions::values, &Predictions::scores, &Predictions::lower, &Predictions::upper);
  starts_with(&Verification::problems, &Verification::checked, &Verification::unchecked,
              &Verification::is_partial);
  starts_with(&Estimate::error, &Estimate::fits);
}

template <class Enum>
void spells(std::initializer_list<std::pair<const char*, Enum>> words) {
  int number = 0;
  for (const auto& [word, expected] : words) {
    Enum found{};
    parse(word, found);
    EXPECT_EQ(found, expected);
    EXPECT_EQ(static_cast<int>(found), number++);
  }
}

TEST(Release, EnumerationsAndDefaults) {
  using enum ModelKind;
  using enum KernelKind;
  using enum Scale;
  using enum Method;
  using enum Resampling;
  spells<ModelKind>({{"svm", svm},
                     {"svr", svr},
                     {"svdd", svdd},
                     {"one-class", one_class},
                     {"twin", twin},
                     {"interval", interval}});
  spells<KernelKind>({{"rbf", rbf}, {"linear", linear}, {"poly", poly}});
  spells<Scale>({{"standard", standard}, {"minmax", minmax}, {"robust", robust}, {"none", none}});
  spells<Method>(
      {{"scenario", scenario}, {"pick-to-learn", pick_to_learn}, {"hold-out", hold_out}});
  spells<Resampling>({{"k-fold", k_fold},
                      {"bootstrap", bootstrap},
                      {"jackknife", jackknife},
                      {"leave-one-out", leave_one_out}});
  spells<Criterion>({{"certificate", Criterion::certificate}, {"cv", Criterion::cv}});
  spells<StudyProtocol>({{"paper", StudyProtocol::paper}, {"sound", StudyProtocol::sound}});
  const Options options = certify(sample("rings", 200, 0)).options();
  EXPECT_EQ(std::tuple(options.model.kind, options.model.kernel, options.model.c,
                       options.model.scale, options.protocol.method, options.protocol.pilot,
                       options.protocol.beta, options.protocol.seed, options.cache_mb),
            std::tuple(svm, rbf, 1, standard, scenario, 0.1, 0.01, 0U, 1000));
}

TEST(Release, Decisions) {
  is<ProcedureResult(size_t, const Procedure&, const Protocol&, const Control&)>(certify_procedure);
  is<Program(string_view, string_view)>(Program::parse);
  for (auto names : {&Program::variables, &Program::columns})
    is<const vector<string>&() const>(names);
  is<ProgramResult(const Program&, const Table&, const SolveOptions&, const Control&)>(solve);
  is<vector<double>(const Program&, std::span<const double>, const Table&)>(violations);
  is<string() const>(&ProgramResult::json);
  starts_with(&Procedure::solve, &Procedure::violations, &Procedure::precedes,
              &Procedure::can_solve);
  starts_with(&ProcedureResult::certificate, &ProcedureResult::pilot, &ProcedureResult::picks);
  starts_with(&SolveOptions::protocol, &SolveOptions::penalties, &SolveOptions::discard,
              &SolveOptions::tolerance, &SolveOptions::box);
  using D = ProgramDecision;
  starts_with(&D::penalty, &D::values, &D::cost, &D::objective, &D::is_optimal, &D::certificate,
              &D::tolerance, &D::supporting, &D::violated, &D::discarded, &D::comparison);
  using R = ProgramResult;
  starts_with(&R::decision, &R::sweep, &R::options, &R::variables, &R::rows, &R::lines,
              &R::warnings, &R::seconds);
  const CertifiedDecision<string> last = certify_decision(
      vector<string>{"a", "b", "c", "d"},
      [](const vector<string>& seen) { return *std::max_element(seen.begin(), seen.end()); },
      [](Text limit, Text word) { return word > limit ? 1.0 : 0.0; });
  EXPECT_EQ(last.decision, "d");
}

TEST(Release, Series) {
  using O = series::Options;
  using M = series::Member;
  using S = series::Selection;
  using F = series::Model;
  is<S(const Table&, const O&, const Control&)>(series::select);
  is<vector<double>(const F&, const Table&)>(series::predict);
  is<std::optional<vector<double>>(const F&)>(series::power_coefficients);
  is<series::Estimate(series::Criterion) const>(&M::estimate);
  starts_with(&O::family, &O::criterion, &O::max_degree, &O::folds, &O::a1, &O::a2, &O::fit_vc,
              &O::periods, &O::pilot, &O::loss_max, &O::moment, &O::tau, &O::beta, &O::smoothness,
              &O::seed);
  starts_with(&series::Factor::input, &series::Factor::degree, &series::Factor::is_sine);
  starts_with(&F::family, &F::inputs, &F::centres, &F::scales, &F::terms, &F::coefficients);
  starts_with(&series::Estimate::value);
  starts_with(&M::degree, &M::parameters, &M::rank, &M::empirical, &M::aic, &M::bic, &M::vc,
              &M::mcic, &M::cv);
  starts_with(&series::LossBound::name, &series::LossBound::bound, &series::LossBound::inputs,
              &series::LossBound::beta);
  starts_with(&series::Rate::parameters, &series::Rate::excess_risk);
  starts_with(&S::options, &S::pilot_rows, &S::members, &S::chosen, &S::model, &S::bounded_loss,
              &S::unbounded_loss, &S::rate, &S::warnings);
}

TEST(Release, Experiments) {
  is<size_t() const>(&Experiment::size);
  is<string(Text, Shard, const Control&) const>(&Experiment::run);
  is<vector<size_t>(Text) const>(&Experiment::pending);
  is<string(std::span<const size_t>, const Control&) const>(&Experiment::compute);
  is<void(Text, string_view) const>(&Experiment::store);
  is<string(Text)>(summarise_experiment);
  is<string(const vector<string>&, Text)>(merge_experiments);
  is<void(const Table&)>(check_study_table);
  is<Experiment(vector<DataSet>, const StudyOptions&)>(study);
  is<Experiment(const AuditOptions&)>(audit);
  starts_with(&Shard::index, &Shard::count);
  starts_with(&DataSet::name, &DataSet::table);
  starts_with(&StudyOptions::trials, &StudyOptions::protocol, &StudyOptions::scale,
              &StudyOptions::settings, &StudyOptions::beta, &StudyOptions::seed);
  starts_with(&AuditOptions::trials, &AuditOptions::settings, &AuditOptions::beta,
              &AuditOptions::seed);
}

}  // namespace
}  // namespace riskcert
