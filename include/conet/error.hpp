// The exceptions of the library. A conflict or a stuck sweep is a result, never an exception.
#pragma once

#include <stdexcept>

namespace conet {

/// Bad input, a failed read or write, or a passed limit. The message is meant for the user.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The system refused to open, read or write a file.
class FileError : public Error {
 public:
  FileError(const std::string& message, int error_number)
      : Error(message), error_number_(error_number) {}
  [[nodiscard]] int error_number() const { return error_number_; }

 private:
  int error_number_;
};

/// The caller's Monitor asked the work to stop.
class Cancelled : public std::runtime_error {
 public:
  Cancelled() : std::runtime_error("interrupted") {}
};

}  // namespace conet
