// A compiled catalogue, whose packed parts are unpacked on first use.
#include "conet/catalogue.hpp"

#include <algorithm>
#include <cassert>
#include <map>
#include <utility>

#include "base/json.hpp"
#include "base/limits.hpp"
#include "base/packing.hpp"
#include "catalogue/catalogue_data.hpp"
#include "catalogue/number_reader.hpp"

namespace conet {
namespace {

/// A node holds when the attribute has a value of one of its edges, and that edge's child holds.
Formula formula_of(const Diagram& diagram) {
  FormulaBuilder builder;
  std::vector<GateId> gates{FormulaBuilder::always};
  for (const Diagram::Node& node : std::span(diagram.nodes).subspan(1)) {
    std::vector<GateId> branches;
    for (const Diagram::Edge& edge : diagram.edges_of(node)) {
      std::vector<std::uint32_t> values;
      edge.for_each_value([&](ValueId value) { values.push_back(value); });
      branches.push_back(builder.all({builder.test(node.attribute, values), gates[edge.child]}));
    }
    gates.push_back(builder.any(branches));
  }
  return builder.with_roots({gates.back()});
}

/// An attribute that an edge skips gets a leaf of all its values.
Circuit circuit_of(const Diagram& diagram, const ValueSet& live) {
  CircuitBuilder builder;
  std::vector<bool> is_tested(diagram.order.size() + 1);
  for (const Diagram::Node& node : diagram.nodes) is_tested[node.level] = true;
  std::vector<NodeId> free_leaves;
  std::vector<NodeId> parts;
  for (const AttributeId attribute : diagram.order) {
    std::vector<std::uint32_t> values;
    live.for_each(attribute, [&](ValueId value) { values.push_back(value); });
    const bool is_free = !is_tested[free_leaves.size()];
    free_leaves.push_back(is_free ? CircuitBuilder::always : builder.leaf(attribute, values));
    if (is_free) parts.push_back(builder.leaf(attribute, values));
  }
  std::vector<NodeId> nodes{CircuitBuilder::always};
  for (const Diagram::Node& node : std::span(diagram.nodes).subspan(1)) {
    std::map<Diagram::NodeId, std::vector<std::uint32_t>> values_by_child;
    for (const Diagram::Edge& edge : diagram.edges_of(node))
      edge.for_each_value([&](ValueId value) { values_by_child[edge.child].push_back(value); });
    std::vector<NodeId> branches;
    for (const auto& [child, values] : values_by_child) {
      std::vector<NodeId> branch(free_leaves.begin() + node.level + 1,
                                 free_leaves.begin() + diagram.nodes[child].level);
      branch.insert(branch.end(), {builder.leaf(node.attribute, values), nodes[child]});
      branches.push_back(builder.all(branch));
    }
    nodes.push_back(builder.any(branches));
  }
  parts.push_back(nodes.back());
  return builder.finish(builder.all(parts));
}

std::vector<Citation> unpack_citations(std::string_view packed) {
  const Json list = parse_json(unpack_bytes(packed, limits::document_bytes));
  std::vector<Citation> citations;
  for (const Json& entry : as_array(list, "the rules")) {
    require_intact(entry.is_array() && entry.size() == 3);
    citations.push_back({as_string(entry[0], "a rule's file"), as_count(entry[1], "a rule's line"),
                         as_string(entry[2], "a rule")});
  }
  return citations;
}

}  // namespace

std::string pack_citations(const std::vector<Citation>& citations) {
  Json list = Json::array();
  for (const auto& [file, line, text] : citations) list.push_back(Json::array({file, line, text}));
  const std::string text = dump_json(list);
  return text.size() > limits::document_bytes ? std::string() : pack_bytes(text);
}

CatalogueData::CatalogueData(SchemaPtr base_schema, std::vector<Attribute> attributes)
    : base(std::move(base_schema)),
      schema(make_schema(attributes)),
      domains(*schema),
      live(*schema) {
  attributes.resize(base->size());
  visible_schema = schema->size() == base->size() ? schema : make_schema(std::move(attributes));
}

const Diagram* CatalogueData::diagram(bool with_hidden) const {
  if (!visible_diagram) return nullptr;
  if (!with_hidden || schema->size() == base->size()) return &*visible_diagram;
  if (packed_full_diagram.empty()) return nullptr;
  const std::scoped_lock lock(unpacking_);
  if (!full_diagram_) {
    full_diagram_ = diagram_from_numbers(unpack_numbers(packed_full_diagram, max_packed_numbers),
                                         schema->size(), live);
  }
  return &*full_diagram_;
}

const Circuit* CatalogueData::circuit(bool with_hidden) const {
  const Diagram* fitting = diagram(with_hidden);
  if (fitting == nullptr) return nullptr;
  const std::scoped_lock lock(unpacking_);
  std::optional<Circuit>& made = circuits_[with_hidden ? 1 : 0];
  return made ? &*made : &made.emplace(circuit_of(*fitting, live));
}

const Circuit& CatalogueData::relaxed_circuit() const {
  if (const Circuit* exact = circuit(false)) return *exact;
  const std::scoped_lock lock(unpacking_);
  if (relaxed_) return *relaxed_;
  std::vector<AttributeId> order;
  for (const AttributeId attribute : base->ids()) order.push_back(attribute);
  return relaxed_.emplace(circuit_of(Diagram(order), live));
}

const Formula& CatalogueData::formula() const {
  const std::scoped_lock lock(unpacking_);
  if (formula_) return *formula_;
  if (packed_formula.empty()) {
    // A model file with neither is refused, and an empty catalogue is never asked.
    assert(diagram(true) != nullptr);
    return formula_.emplace(formula_of(*diagram(true)));
  }
  return formula_.emplace(
      formula_from_numbers(unpack_numbers(packed_formula, max_packed_numbers), *schema));
}

const std::vector<Citation>& CatalogueData::citations() const {
  const std::scoped_lock lock(unpacking_);
  if (citations_) return *citations_;
  if (packed_citations.empty()) return citations_.emplace();
  auto unpacked = unpack_citations(packed_citations);
  require_intact(unpacked.size() == formula().roots.size());
  return citations_.emplace(std::move(unpacked));
}

Catalogue::Catalogue(const SchemaPtr& base) {
  const auto data = std::make_shared<CatalogueData>(base, base->attributes());
  for (const AttributeId attribute : base->ids()) {
    for (const ValueId value : base->value_ids(attribute)) data->domains.insert(attribute, value);
    data->unmentioned.push_back(attribute);
  }
  data->live = data->domains;
  data->visible_diagram.emplace(data->unmentioned);
  data_ = data;
}

Catalogue::Catalogue(std::shared_ptr<const CatalogueData> data) : data_(std::move(data)) {}

const SchemaPtr& Catalogue::shared_schema() const {
  return data_->schema;
}

const SchemaPtr& Catalogue::visible_schema() const {
  return data_->visible_schema;
}

const Schema& Catalogue::base_schema() const {
  return *data_->base;
}

bool Catalogue::is_empty() const {
  return data_->is_empty;
}

bool Catalogue::has_diagram() const {
  return data_->is_empty || data_->visible_diagram.has_value();
}

}  // namespace conet
