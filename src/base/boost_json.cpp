// Boost.JSON's compiled part. Debian's static build cannot go into a shared library, and its shared
// one would slow the program's start.
#include <boost/json/src.hpp>
