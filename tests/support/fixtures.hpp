// Data and nets for the tests.
#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <string>
#include <string_view>

#include "base/random.hpp"
#include "conet/co_net.hpp"
#include "conet/error.hpp"
#include "conet/history.hpp"

namespace conet::test {

/// A file of the repository.
std::filesystem::path source_path(std::string_view relative);

/// A file of the real data sets, under CONET_DATA.
std::filesystem::path data_path(std::string_view relative);

#define SKIP_WITHOUT_DATA()                                          \
  if (!std::filesystem::exists(::conet::test::data_path("renault"))) \
  GTEST_SKIP() << "the real data sets are absent: point CONET_DATA at them"

/// Matches a callable that throws an Error whose message has `part`.
inline auto fails_with(const std::string& part) {
  return ::testing::ThrowsMessage<Error>(::testing::HasSubstr(part));
}

std::string file_text(const std::filesystem::path& path);
History history_from_text(std::string_view csv, const HistoryOptions& options = {});
CoNet co_net_from_text(std::string_view json);

/// A row from words such as "A=a B=nb"; the other attributes are open.
Row row_of(const Schema& schema, std::string_view choices);

/// Attributes x0, x1, … with the values v0, v1, …
SchemaPtr numbered_schema(const std::vector<std::size_t>& domain_sizes);

/// Overlapping rules with lists of values. Unless `acyclic`, any attribute may be a parent.
CoNet random_co_net(Random& random, std::size_t attributes, std::size_t max_values, bool acyclic);

/// Each attribute is open with the given probability.
Row random_row(Random& random, const Schema& schema, double open_share);

}  // namespace conet::test
