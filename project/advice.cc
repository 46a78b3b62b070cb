#include "project/advice.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <ranges>
#include <regex>

namespace bridgefuzz {
namespace {

using Cause = Advice::Cause;

struct Owner {
  std::string_view name;
  std::string_view prefixes;  // Of its symbols, with a space between them.
};

// Those that a prefix gives away.
constexpr auto kFrameworks = std::to_array<Owner>({
    {"UIKit", "UI"},
    {"AppKit", "NSView NSWindow NSImage NSColor NSFont NSApplication NSWorkspace NSScreen"},
    {"Security", "Sec kSec errSec"},
    {"CommonCrypto", "CC_ CC kCC"},
    {"SystemConfiguration", "SCNetwork kSCNetwork"},
    {"CoreData", "NSManagedObject NSFetch NSPersistent"},
    {"CoreGraphics", "CG kCG"},
    {"QuartzCore", "CA kCA"},
    {"CoreLocation", "CL kCL"},
    {"AVFoundation", "AV"},
    {"WebKit", "WK"},
});

// More frameworks and folders of Apple's SDK. Those that begin with Core need no entry.
constexpr auto kOtherFolders = std::to_array<std::string_view>({"Accelerate",
                                                                "AudioToolbox",
                                                                "CallKit",
                                                                "Carbon",
                                                                "CFNetwork",
                                                                "CloudKit",
                                                                "Cocoa",
                                                                "Contacts",
                                                                "EventKit",
                                                                "GameKit",
                                                                "HealthKit",
                                                                "ImageIO",
                                                                "IOKit",
                                                                "LocalAuthentication",
                                                                "MapKit",
                                                                "Metal",
                                                                "MobileCoreServices",
                                                                "Network",
                                                                "PassKit",
                                                                "Photos",
                                                                "PushKit",
                                                                "SceneKit",
                                                                "SpriteKit",
                                                                "StoreKit",
                                                                "UserNotifications",
                                                                "UniformTypeIdentifiers",
                                                                "XCTest",
                                                                "libkern",
                                                                "mach",
                                                                "mach-o",
                                                                "os",
                                                                "xpc"});

constexpr auto kLibraries = std::to_array<Owner>({
    {"sqlite3", "sqlite3_"},
    {"z", "inflate deflate gzopen compress2 uncompress crc32 adler32 zlibVersion"},
    {"bz2", "BZ2_"},
    {"xml2", "xmlRead xmlParse xmlNew xmlFree xmlXPath xmlText htmlRead htmlParse"},
    {"expat", "XML_"},
    {"curl", "curl_"},
    {"resolv", "res_9_ ns_initparse"},
});

// A prefix ends where a word does: CALayer has CA and SecKey has Sec, but not CAPACITY and Second.
bool HasPrefix(std::string_view symbol, std::string_view prefix) {
  if (!symbol.starts_with(prefix)) return false;
  const std::string rest = std::string(symbol.substr(prefix.size())) + "  ";
  if (std::isupper(prefix.back()) != 0)
    return std::isupper(rest[0]) != 0 && std::islower(rest[1]) != 0;
  return prefix.back() == '_' || std::islower(rest[0]) == 0;
}

std::string_view OwnerOf(std::string_view symbol, const auto& owners) {
  for (const Owner& owner : owners) {
    for (const auto prefix : std::views::split(owner.prefixes, ' ')) {
      if (HasPrefix(symbol, {prefix.begin(), prefix.end()})) return owner.name;
    }
  }
  return {};
}

bool IsApples(std::string_view folder) {
  const bool is_core = folder.starts_with("Core") && folder.size() > 4 && std::isupper(folder[4]);
  return is_core || std::ranges::count(kOtherFolders, folder) > 0 ||
         std::ranges::count(kFrameworks, folder, &Owner::name) > 0;
}

// The first group of the first line that matches. Empty if none does.
std::string Captured(std::string_view text, const std::string& pattern) {
  constexpr size_t kLongestLine = 2000;  // std::regex recurses on each letter.
  const std::regex expression(pattern);
  for (const auto part : std::views::split(text, '\n')) {
    const std::string line(std::string_view(part.begin(), part.end()).substr(0, kLongestLine));
    if (std::smatch match; std::regex_search(line, match, expression)) return match[1];
  }
  return "";
}

Advice OnlyOnApple(const std::string& problem) {
  return {Cause::kOtherPlatform, problem,
          "leave what needs it out of native.sources, or fuzz it on macOS"};
}

Advice OnlyOnDevices(std::string_view framework) {
  return {Cause::kOtherPlatform, fmt::format("{} is not on macOS or Linux", framework),
          "leave what needs it out of native.sources"};
}

Advice AdviseOnHeader(const std::string& header, Platform platform) {
  const std::string folder = header.substr(0, header.find('/'));
  if (folder == "UIKit" || folder == "WatchKit") {
    Advice advice = OnlyOnDevices(folder);
    if (platform == Platform::kLinux) advice.problem = folder + " is Apple's alone";
    return advice;
  }
  if (platform == Platform::kLinux && IsApples(folder)) {
    const bool is_framework = std::isupper(folder.front()) != 0;
    return OnlyOnApple(fmt::format("{} is Apple's alone", is_framework ? folder : header));
  }
  if (header.ends_with("-Swift.h")) {
    return {Cause::kOtherPlatform, header + " is made from Swift code, which is not built",
            "leave what needs it out of native.sources"};
  }
  return {Cause::kMissingFile, header + " was not found",
          "add its folder to native.includes, or install the library that has it"};
}

// Empty unless it is a name of Apple's SDK.
std::string AbsenceOnLinux(const std::string& name) {
  if (const std::string_view framework = OwnerOf(name, kFrameworks); !framework.empty())
    return fmt::format("{} is part of {}, which is Apple's alone", name, framework);
  constexpr auto kPartlyThere = std::to_array<Owner>({
      {"CoreFoundation", "CF kCF"},
      {"system library", "os_ mach_ objc_ dispatch_ OSAtomic"},
  });
  const std::string_view library =
      name.starts_with("NS") ? "Foundation" : OwnerOf(name, kPartlyThere);
  return library.empty() ? "" : fmt::format("Linux has no {} in its {}", name, library);
}

}  // namespace

Advice AdviseOnCompiling(std::string_view diagnostics, bool uses_arc, Platform platform) {
  const std::string header =
      Captured(diagnostics, "error: (?:module )?'(.+?)' (?:file )?not found");
  if (!header.empty()) return AdviseOnHeader(header, platform);

  // The compiler's own words, or those of an #error or a #warning.
  const char* about_arc = uses_arc
                              ? R"(error: .*(\bARC\b|automatic reference counting|-fno-objc-arc))"
                              : R"((error: .*(?:\bARC\b|-fobjc-arc|manual reference counting)|)"
                                R"(warning: .*(?:\bARC\b|-fobjc-arc).*-W#warnings))";
  if (!Captured(diagnostics, about_arc).empty()) {
    if (!uses_arc) return {Cause::kNeedsArc, kNeedsArc, kUseArc};
    return {Cause::kRefusesArc, "it is built with ARC, and was not written for that",
            R"(list it in native.withoutArc, or set "arc": false under "native")"};
  }

  if (diagnostics.find("'@import' when") != std::string_view::npos)
    return {Cause::kMissingFlag, "it uses @import", R"(add "-fmodules" to native.flags)"};
  const std::string undeclared =
      "error: (?:unknown type name|use of undeclared identifier|unknown receiver|call to "
      "undeclared function|cannot find \\w+ declaration for|no type or protocol named) ";
  if (!Captured(diagnostics, undeclared + "'(NSObject|NSString|NSArray|NSU?Integer|BOOL)'")
           .empty()) {
    return {Cause::kMissingFlag, "it does not import Foundation",
            R"(add "-include" and its prefix header to native.flags)"};
  }
  const std::string name = Captured(diagnostics, undeclared + R"('(\w+)')");
  const std::string absence = platform == Platform::kLinux ? AbsenceOnLinux(name) : "";
  return absence.empty() ? Advice() : OnlyOnApple(absence);
}

Advice AdviseOnLinking(std::string_view diagnostics, Platform platform) {
  if (platform == Platform::kLinux && diagnostics.find("-framework") != std::string_view::npos) {
    return {Cause::kOtherPlatform, "frameworks are Apple's alone",
            "take -framework out of native.linkFlags"};
  }
  const std::string library = Captured(
      diagnostics, "(?:unable to find library -l|library not found for -l|library ')([^'\\s]+)");
  if (library.empty()) return {};
  return {Cause::kMissingFile, "lib" + library + " was not found",
          "install its development package, or add its folder to native.linkFlags with -L"};
}

std::string AdviseOnLoading(std::string_view error, Platform platform) {
  const std::string symbol = Captured(
      error, "(?:undefined symbol: |[Ss]ymbol not found(?: in flat namespace|:) '?_)([\\w$.]+)");
  if (symbol.empty()) return "";
  const std::string cls = Captured(
      symbol, R"(^(?:__objc_class_(?:name|ref)_|_OBJC_CLASS_|OBJC_(?:META)?CLASS_\$_)(\w+))");
  const std::string& name = cls.empty() ? symbol : cls;

  if (const std::string_view library = LibraryDefining(name); !library.empty())
    return fmt::format(R"({} is undefined; add "-l{}" to native.linkFlags)", name, library);
  if (platform == Platform::kLinux) {
    if (const std::string absence = AbsenceOnLinux(name); !absence.empty())
      return OnlyOnApple(absence).Line();
  } else if (const std::string_view framework = OwnerOf(name, kFrameworks); !framework.empty()) {
    if (framework == "UIKit") return OnlyOnDevices(framework).Line();
    return fmt::format(R"({} is undefined; add "-framework", "{}" to native.linkFlags)", name,
                       framework);
  }
  return fmt::format(
      "{}{} is undefined; add its source to native.sources, or its library to "
      "native.linkFlags",
      cls.empty() ? "" : "the class ", name);
}

std::string_view LibraryDefining(std::string_view symbol) { return OwnerOf(symbol, kLibraries); }

}  // namespace bridgefuzz
