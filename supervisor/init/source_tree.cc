#include "supervisor/init/source_tree.h"

#include <algorithm>
#include <array>
#include <string_view>

#include "base/errors.h"
#include "base/files.h"
#include "base/text.h"
#include "supervisor/build/header_map.h"

namespace bridgefuzz {
namespace {

namespace fs = std::filesystem;

enum class FileKind : uint8_t { kOther, kSource, kHeader };

FileKind KindOf(const fs::path& file) {
  if (file.filename().string().starts_with('.')) return FileKind::kOther;
  if (file.extension() == ".h") return FileKind::kHeader;
  const std::array extensions = {".m", ".mm", ".c", ".cc", ".cpp"};
  return std::ranges::count(extensions, file.extension()) > 0 ? FileKind::kSource
                                                              : FileKind::kOther;
}

// Empty for one that may be part of the library.
std::string_view ReasonToSkip(const fs::path& folder) {
  const std::string written = folder.filename();
  const std::string name = Lowercase(written);
  const auto is = [&](std::string_view singular, std::string_view in_a_longer_name) {
    const auto without_s = [](std::string_view word) {
      return word.substr(0, word.size() - word.ends_with('s'));
    };
    return without_s(name) == singular || without_s(written).ends_with(in_a_longer_name);
  };
  if (is("test", "Test") || is("spec", "Specs")) return "it holds tests";
  if (is("example", "Example") || is("demo", "Demo") || is("sample", "SampleApp"))
    return "it holds examples";
  const std::array others = {"pods", "carthage", "node_modules", "build", "deriveddata", "out"};
  return std::ranges::count(others, name) > 0 ? "it holds dependencies or build products" : "";
}

bool Imports(const fs::path& file, std::string_view folder) {
  return std::ranges::any_of(IncludesIn(ReadFile(file)), [&](const Include& include) {
    return include.name.starts_with(folder);
  });
}

// All that a project file would mean by the folder.
SourceTree::Files FilesUnder(const fs::path& folder, FileKind kind) {
  SourceTree::Files files;
  for (const fs::path& file :
       fs::recursive_directory_iterator(folder, fs::directory_options::skip_permission_denied)) {
    if (KindOf(file) == kind) files.insert(file);
  }
  return files;
}

void AbbreviateUnder(const fs::path& path, const fs::path& project_folder, SourceTree::Files& left,
                     std::vector<fs::path>& list) {
  const auto is_inside = [&](const fs::path& file) { return IsInside(file, path); };
  if (!fs::is_directory(path) || std::ranges::none_of(left, is_inside)) return;
  if (!IsInside(project_folder, path) &&
      std::ranges::includes(left, FilesUnder(path, KindOf(*left.begin())))) {
    list.push_back(path);
    std::erase_if(left, is_inside);
    return;
  }
  for (const fs::path& child : SourceTree::Files(fs::directory_iterator(path), {}))
    AbbreviateUnder(child, project_folder, left, list);
}

}  // namespace

SourceTree::SourceTree(const std::vector<std::string>& paths) {
  for (const std::string& given : paths) {
    if (given.empty()) throw InputError("--from: the path is empty");
    if (std::error_code error; !fs::exists(given, error))
      throw InputError("--from: there is no " + given);
    const fs::path path = roots_.emplace_back(fs::canonical(given));
    if (!fs::is_directory(path) &&
        (KindOf(path) == FileKind::kOther || !fs::is_regular_file(path))) {
      throw InputError("--from: " + given +
                       " is no folder, and no .h, .m, .mm, .c, .cc or .cpp file");
    }
  }
  for (const fs::path& root : roots_) {
    if (fs::is_directory(root)) {
      AddFolder(root, root);
    } else {
      AddFile(root, root);
    }
  }
  ChoosePublicHeaders();
}

void SourceTree::AddFolder(const fs::path& folder, const fs::path& root) {
  std::error_code error;
  const Files children(fs::directory_iterator(folder, error), {});
  if (error)
    throw InputError("--from: cannot read " + Shorten(folder).string() + ": " + error.message());
  for (const fs::path& child : children) {
    if (child.filename().string().starts_with('.') || std::ranges::count(roots_, child) > 0)
      continue;
    if (fs::is_regular_file(child, error)) {
      AddFile(child, root);
    } else if (!fs::is_directory(fs::symlink_status(child))) {
      continue;
    } else if (const std::string_view reason = ReasonToSkip(child); reason.empty()) {
      AddFolder(child, root);
    } else if (!FilesUnder(child, FileKind::kSource).empty()) {
      LeaveOut(child / "", std::string(reason));
    }
  }
}

void SourceTree::AddFile(const fs::path& file, const fs::path& root) {
  const bool is_named = file == root;
  // A Swift package publishes its headers by links to them.
  const fs::path real = fs::canonical(file);
  if (file.extension() == ".pch") prefix_headers.insert(real);
  if (file.extension() == ".swift" && file.filename() != "Package.swift")
    LeaveOut(file, "Swift is not built");
  if (KindOf(file) == FileKind::kHeader) {
    other_headers.insert(real);
    const bool is_in_public_folder =
        std::ranges::any_of(file.lexically_relative(root).parent_path(), [](const fs::path& name) {
          return name == "include" || Lowercase(name.string()).starts_with("public");
        });
    has_public_folder_ |= is_in_public_folder;
    if (is_named || is_in_public_folder) published_.insert(real);
  }
  if (KindOf(file) != FileKind::kSource) return;
  if (!is_named && file.stem() == "main") {
    LeaveOut(file, "it is a program");
  } else if (!is_named && Imports(file, "XCTest/")) {
    LeaveOut(file, "it holds tests");
  } else {
    sources.insert(real);
    // A source that is named alone brings its header.
    const fs::path header = fs::path(file).replace_extension(".h");
    if (is_named && fs::is_regular_file(header)) AddFile(header, header);
  }
}

void SourceTree::ChoosePublicHeaders() {
  const auto is_private = [&](const fs::path& header) {
    const auto root =
        std::ranges::find_if(roots_, [&](const fs::path& path) { return IsInside(header, path); });
    const fs::path below =
        root == roots_.end() ? header.filename() : header.lexically_relative(*root);
    return std::ranges::any_of(below, [](const fs::path& part) {
      const std::string name = Lowercase(part.stem().string());
      return name.ends_with("private") || name.ends_with("internal") || name.starts_with("private");
    });
  };
  // A folder named `include` may be that of some C code beside the library.
  const bool by_folder =
      has_public_folder_ && std::ranges::any_of(published_, [](const auto& file) {
        return ReadFile(file).find("@interface") != std::string::npos;
      });
  for (const fs::path& header : Files(other_headers)) {
    if (published_.contains(header) || (!by_folder && !is_private(header))) {
      public_headers.insert(other_headers.extract(header));
    } else {
      left_out.push_back({Shorten(header), "it is not a public header"});
    }
  }
}

void SourceTree::LeaveOut(const fs::path& file, const std::string& reason) {
  left_out.push_back({Shorten(file), reason});
  sources.erase(file);
  other_headers.insert(public_headers.extract(file));
}

std::vector<fs::path> SourceTree::Abbreviate(const Files& files,
                                             const fs::path& project_folder) const {
  std::vector<fs::path> list;
  Files left = files;
  for (const fs::path& root : roots_) AbbreviateUnder(root, project_folder, left, list);
  list.insert(list.end(), left.begin(), left.end());
  return list;
}

}  // namespace bridgefuzz
