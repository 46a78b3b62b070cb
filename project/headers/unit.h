#ifndef PROJECT_HEADERS_UNIT_H_
#define PROJECT_HEADERS_UNIT_H_

#include <clang-c/Index.h>

#include <string>
#include <vector>

namespace bridgefuzz::headers {

// A parsed translation unit. Its cursors, types and files last as long as it does.
class Unit {
 public:
  struct Error {
    std::string message;  // With its notes.
    // The file that it is in, and then those through which that was included.
    std::vector<CXFile> files;
  };

  // `command` is the compiler and its flags. Both throw std::runtime_error if it cannot start.
  static Unit OfSource(const std::vector<std::string>& command, const std::string& file);
  // Skips the bodies of functions.
  static Unit OfText(const std::vector<std::string>& command, const std::string& text);

  Unit(const Unit&) = delete;
  Unit& operator=(const Unit&) = delete;
  ~Unit();

  CXTranslationUnit get() const { return unit_; }
  std::vector<Error> Errors() const;
  std::vector<std::string> IncludedFiles() const;

 private:
  Unit(const std::vector<std::string>& command, const std::string& file, const std::string* text);

  CXTranslationUnit unit_ = nullptr;
};

}  // namespace bridgefuzz::headers

#endif  // PROJECT_HEADERS_UNIT_H_
