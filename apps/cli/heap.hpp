#pragma once

namespace conet::cli {

/// Puts the start of the heap on huge pages, where the kernel offers them. Otherwise a quick
/// command spends a third of its time in faults on small pages.
void prepare_heap();

}  // namespace conet::cli
