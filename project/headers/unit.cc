#include "project/headers/unit.h"

#include <span>
#include <stdexcept>

#include "project/headers/cursors.h"

namespace bridgefuzz::headers {
namespace {

CXFile FileAt(CXSourceLocation location) {
  CXFile file = nullptr;
  clang_getExpansionLocation(location, &file, nullptr, nullptr, nullptr);
  return file;
}

// Of a file that is included more than once, the last time is the one that can clash.
void FindIncluders(CXTranslationUnit unit, std::vector<CXFile>& files) {
  clang_getInclusions(
      unit,
      [](CXFile included, CXSourceLocation* stack, unsigned depth, CXClientData list) {
        auto& files = *static_cast<std::vector<CXFile>*>(list);
        if (clang_File_isEqual(included, files.front()) == 0) return;
        files.resize(1);
        for (const CXSourceLocation& includer : std::span(stack, depth))
          files.push_back(FileAt(includer));
      },
      &files);
}

std::string LineOf(CXDiagnostic diagnostic) {
  return Text(clang_formatDiagnostic(diagnostic, clang_defaultDiagnosticDisplayOptions())) + "\n";
}

}  // namespace

Unit Unit::OfSource(const std::vector<std::string>& command, const std::string& file) {
  return {command, file, nullptr};
}

Unit Unit::OfText(const std::vector<std::string>& command, const std::string& text) {
  return {command, "native.headers", &text};
}

Unit::Unit(const std::vector<std::string>& command, const std::string& file,
           const std::string* text) {
  static CXIndex index = clang_createIndex(0, 0);
  // By the compiler's path the driver finds its configuration, and so the same system headers.
  std::vector<const char*> arguments;
  for (const std::string& argument : command) arguments.push_back(argument.c_str());
  arguments.insert(arguments.end(), {"-w", "-ferror-limit=0"});

  unsigned options = CXTranslationUnit_IncludeAttributedTypes | CXTranslationUnit_KeepGoing;
  std::vector<CXUnsavedFile> unsaved;
  if (text != nullptr) {
    options |= CXTranslationUnit_SkipFunctionBodies;
    unsaved.push_back({file.c_str(), text->data(), text->size()});
  }
  if (clang_parseTranslationUnit2FullArgv(index, file.c_str(), arguments.data(), arguments.size(),
                                          unsaved.data(), unsaved.size(), options,
                                          &unit_) != CXError_Success) {
    throw std::runtime_error("libclang cannot parse " + file + " with these flags");
  }
}

Unit::~Unit() { clang_disposeTranslationUnit(unit_); }

std::vector<Unit::Error> Unit::Errors() const {
  std::vector<Error> errors;
  for (unsigned i = 0, count = clang_getNumDiagnostics(unit_); i < count; ++i) {
    CXDiagnostic diagnostic = clang_getDiagnostic(unit_, i);
    if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error) {
      Error error = {LineOf(diagnostic), {FileAt(clang_getDiagnosticLocation(diagnostic))}};
      FindIncluders(unit_, error.files);
      CXDiagnosticSet notes = clang_getChildDiagnostics(diagnostic);
      for (unsigned j = 0; j < clang_getNumDiagnosticsInSet(notes); ++j) {
        const std::string note = LineOf(clang_getDiagnosticInSet(notes, j));
        if (note.find("note: in file included from") == std::string::npos) error.message += note;
      }
      errors.push_back(std::move(error));
    }
    clang_disposeDiagnostic(diagnostic);
  }
  return errors;
}

std::vector<std::string> Unit::IncludedFiles() const {
  std::vector<std::string> files;
  clang_getInclusions(
      unit_,
      [](CXFile included, CXSourceLocation*, unsigned depth, CXClientData list) {
        if (depth == 0) return;
        static_cast<std::vector<std::string>*>(list)->push_back(
            Text(clang_File_tryGetRealPathName(included)));
      },
      &files);
  return files;
}

}  // namespace bridgefuzz::headers
