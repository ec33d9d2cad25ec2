#pragma once

#include "codec/table/column.hpp"

namespace conet::codec {

/// The cells in the form that promises the fewest bits: as categories, as steps, rounded, or
/// spelled out.
Column choose_form(StringList cells);

}  // namespace conet::codec
