// The extension speaks in names and values as text, and answers in the program's own JSON. Python's
// types, data frames and defaults are the business of the package in ../conet.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <functional>
#include <memory>

#include "conet/csv.hpp"
#include "conet/monitor.hpp"
#include "conet/schema.hpp"

namespace conet::python {

namespace nb = nanobind;

using Names = std::vector<std::string>;
/// Names with values.
using Pairs = std::vector<std::pair<std::string, std::string>>;
/// As JSON, and in words.
using Described = std::pair<std::string, std::string>;
using Released = nb::call_guard<nb::gil_scoped_release>;

/// Without the open attributes.
Pairs pairs_of(RowView row, const Schema& schema);

/// Readers as two numbers, which Python can keep and pickle.
using Audience = std::pair<int, unsigned>;

inline Readers readers_from(const Audience& audience) {
  return {static_cast<Readers::Scope>(audience.first), audience.second};
}

/// A file, or bytes under a name.
struct Input {
  [[nodiscard]] std::unique_ptr<Source> open() const;

  std::filesystem::path path;
  std::optional<std::string> bytes;
  CsvOptions csv;
  /// What `csv` has been told.
  std::shared_ptr<Names> notes = std::make_shared<Names>();
};

/// Runs `work` on a thread of its own without the GIL. The caller's thread stays free to notice
/// Ctrl-C, and to call `progress`, unless it is None, with the stage and its fraction.
void watch(nb::handle progress, const std::function<void(const Monitor&)>& work);

/// The same, for work with a result.
template <typename Work>
auto watched(nb::handle progress, const Work& work) {
  std::optional<decltype(work(Monitor()))> result;
  watch(progress, [&](const Monitor& monitor) { result.emplace(work(monitor)); });
  return std::move(*result);
}

void bind_files(nb::module_& module);
void bind_model(nb::module_& module);
void bind_histories(nb::module_& module);
void bind_plans(nb::module_& module);
void bind_nets(nb::module_& module);
void bind_frame_batch(nb::module_& module);

}  // namespace conet::python
