// Equations 1 and 2 of Gimenez and Mengin (ECAI 2023), and our code for lists of rules. An order's
// code is the set of its values that are not the best ones given its other values.
#include "conet/score.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "learn/short_nets/code_lengths.hpp"
#include "net/co/rule_diagram.hpp"

namespace conet {
namespace {

/// Enough rows for a thread's task to outweigh setting up its working memory.
constexpr std::size_t rows_per_task = 4'096;

/// One row's term in equation 2.
struct RowCode {
  bool is_skipped = false;
  std::uint32_t length = 0;
  double bits = 0;
};

std::vector<AttributeId> options_of(const Schema& schema) {
  std::vector<AttributeId> options;
  for (const AttributeId attribute : schema.ids()) {
    if (!schema.is_context(attribute)) options.push_back(attribute);
  }
  return options;
}

/// Algorithm 4. Nothing if the row cannot be scored.
std::optional<std::vector<Surprise>> code_of(const CoNet& net, RowView row,
                                             std::span<const AttributeId> options,
                                             DiagramWalker& walker) {
  std::vector<Surprise> surprises;
  for (const AttributeId attribute : options) {
    if (row[attribute] == open_value) return std::nullopt;
    if (net.schema().domain_size(attribute) == 1) continue;
    const auto best = walker.agreed_outcome(diagram_of(net, attribute), row);
    if (!best) return std::nullopt;
    if (*best == row[attribute]) continue;
    surprises.push_back({attribute, row[attribute], static_cast<ValueId>(*best)});
  }
  return surprises;
}

std::vector<RowCode> code_rows(const CoNet& net, const Table& data) {
  const Schema& schema = net.schema();
  if (data.schema->attributes() != schema.attributes()) {
    fail("the table's attributes and values are not those of the net");
  }
  const std::vector<AttributeId> options = options_of(schema);
  const std::vector<double> pattern_bits = learn::miss_pattern_bits(options.size());
  std::vector<RowCode> codes(data.rows());
  parallel_ranges(data.rows(), rows_per_task, [&](std::size_t begin, std::size_t end) {
    DiagramWalker walker;
    Row row = schema.open_row();
    for (std::size_t index = begin; index < end; ++index) {
      RowCode& code = codes[index];
      data.copy_row(index, row);
      const auto surprises = code_of(net, row, options, walker);
      code.is_skipped = !surprises;
      if (code.is_skipped) continue;
      for (const Surprise& surprise : *surprises) {
        code.bits += learn::other_value_bits(schema.domain_size(surprise.attribute));
        ++code.length;
      }
      code.bits += pattern_bits[code.length];
    }
  });
  return codes;
}

}  // namespace

double model_bits(const CoNet& net) {
  const learn::Domains domains = learn::domains_of(net.schema());
  double bits = learn::natural_bits(domains.size());
  for (const AttributeId attribute : options_of(net.schema())) {
    bits += learn::full_table_bits(domains, attribute, net.table(attribute).parents);
  }
  return std::min(bits, max_model_bits);
}

double rule_model_bits(const CoNet& net) {
  const learn::Domains domains = learn::domains_of(net.schema());
  double bits = learn::natural_bits(domains.size());
  for (const AttributeId attribute : options_of(net.schema())) {
    bits += learn::rule_list_bits(domains, attribute, net.table(attribute).rules);
  }
  return bits;
}

Score score(const CoNet& net, const Table& data) {
  Score result{.model_bits = model_bits(net), .rule_model_bits = rule_model_bits(net)};
  const std::vector<RowCode> codes = code_rows(net, data);
  double scored = 0;
  double skipped = 0;
  double total_length = 0;
  for (std::size_t row = 0; row < codes.size(); ++row) {
    const double orders = data.weights[row];
    (codes[row].is_skipped ? skipped : scored) += orders;
    result.data_bits += codes[row].bits * orders;
    total_length += codes[row].length * orders;
  }
  result.rows = std::llround(scored);
  result.skipped_rows = std::llround(skipped);
  if (scored > 0) result.mean_code_length = total_length / scored;
  result.bytes = std::ceil((result.model_bits + result.data_bits) / 8);
  result.rule_bytes = std::ceil((result.rule_model_bits + result.data_bits) / 8);
  return result;
}

std::vector<UnusualRow> unusual_rows(const CoNet& net, const Observations& data,
                                     std::size_t limit) {
  if (limit == 0) return {};
  const std::vector<RowCode> codes = code_rows(net, data.table);
  std::vector<std::size_t> ranked;
  for (std::size_t row = 0; row < codes.size(); ++row) {
    if (codes[row].length > 0 && data.table.weights[row] > 0) ranked.push_back(row);
  }
  std::ranges::stable_sort(ranked, std::greater(), [&](std::size_t row) {
    return std::pair(codes[row].length, codes[row].bits);
  });

  DiagramWalker walker;
  std::vector<UnusualRow> unusual;
  std::map<Row, std::size_t> place_of;
  for (const std::size_t index : ranked) {
    // Repeats of a listed order rank with it, so they are all seen before a shorter code is.
    const bool is_full = unusual.size() == limit;
    if (is_full && (codes[index].length != unusual.back().surprises.size() ||
                    codes[index].bits != unusual.back().bits)) {
      break;
    }
    Row row = data.table.row(index);
    if (const auto listed = place_of.find(row); listed != place_of.end()) {
      unusual[listed->second].orders += data.table.weights[index];
    } else if (!is_full) {
      unusual.push_back({data.lines[index], static_cast<std::uint64_t>(data.table.weights[index]),
                         codes[index].bits, *code_of(net, row, options_of(net.schema()), walker)});
      place_of.emplace(std::move(row), unusual.size() - 1);
    }
  }
  return unusual;
}

}  // namespace conet
