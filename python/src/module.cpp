// The module, and the one place where errors, signals and threads meet Python.
#include <tbb/global_control.h>

#include <chrono>
#include <future>
#include <mutex>

#include "bindings.hpp"
#include "conet/text.hpp"
#include "conet/version.hpp"

namespace conet::python {
namespace {

/// A file's name need not be valid UTF-8.
nb::object message_of(const Error& error) {
  const std::string text = error.what();
  return nb::steal(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "backslashreplace"));
}

void translate_error(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const FileError& error) {
    PyErr_SetObject(PyExc_OSError, nb::make_tuple(error.error_number(), message_of(error)).ptr());
  } catch (const Error& error) {
    const nb::module_ errors = nb::module_::import_("conet._errors");
    const nb::object message = errors.attr("in_python_terms")(message_of(error));
    PyErr_SetObject(errors.attr("Error").ptr(), message.ptr());
  } catch (const TimedOut& error) {
    PyErr_SetString(PyExc_TimeoutError, error.what());
  }
}

/// A forked child inherits the pool's locks but not its threads. Once the pool has ended, parent
/// and child each start their own. It does not end while another thread is using it.
void end_thread_pool() {
  tbb::task_scheduler_handle pool{tbb::attach{}};
  tbb::finalize(pool, std::nothrow);
}

}  // namespace

void watch(nb::handle progress, const std::function<void(const Monitor&)>& work) {
  using Report = std::pair<std::string, double>;
  std::mutex reporting;
  Report latest;
  std::atomic<bool> stop = false;
  Monitor monitor{.stop = &stop};
  monitor.on_progress = [&](std::string_view stage, double fraction) {
    const std::scoped_lock lock(reporting);
    latest = Report(stage, fraction);
  };
  const auto latest_report = [&] {
    const std::scoped_lock lock(reporting);
    return latest;
  };

  std::future<void> outcome = std::async(std::launch::async, work, monitor);
  const auto ends_soon = [&] {
    const nb::gil_scoped_release release;
    return outcome.wait_for(std::chrono::milliseconds(50)) == std::future_status::ready;
  };
  try {
    while (!ends_soon()) {
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
      const auto [stage, fraction] = latest_report();
      if (!progress.is_none() && !stage.empty()) progress(stage, fraction);
    }
  } catch (const std::exception&) {
    stop = true;
    const nb::gil_scoped_release release;
    outcome.wait();
    throw;
  }
  outcome.get();
}

Pairs pairs_of(RowView row, const Schema& schema) {
  Pairs pairs;
  for (const auto [attribute, value] : choices_of(row)) {
    pairs.emplace_back(schema.name(attribute), schema.text(attribute, value));
  }
  return pairs;
}

}  // namespace conet::python

NB_MODULE(_core, module) {
  using namespace conet::python;
  nb::register_exception_translator(translate_error);
  // Objects that notebooks and daemon threads still hold at exit are no leaks.
  nb::set_leak_warnings(false);
  module.attr("VERSION") = conet::version();
  module.attr("NONE") = conet::none_text;
  module.attr("QUESTION_TIME_LIMIT") = conet::question_time_limit;
  module.attr("ANALYSIS_TIME_LIMIT") = conet::analysis_time_limit;
  module.def("end_thread_pool", end_thread_pool, Released());
  module.def("printable", conet::printable);
  module.def("quote", conet::quote);
  module.def("clean_name", conet::clean_cell);
  bind_files(module);
  bind_model(module);
  bind_histories(module);
  bind_plans(module);
  bind_nets(module);
  bind_frame_batch(module);
}
