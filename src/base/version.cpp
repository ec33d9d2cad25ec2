#include "conet/version.hpp"

namespace conet {

std::string_view version() {
  return CONET_VERSION;
}

}  // namespace conet
