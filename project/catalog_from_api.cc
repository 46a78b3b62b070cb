#include "project/catalog_from_api.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <set>
#include <stdexcept>
#include <utility>

#include "fuzzers/case/case.h"
#include "project/origins.h"
#include "project/routines_from_api.h"

namespace bridgefuzz {
namespace {

using api::TypeKind;

constexpr std::string_view kRootStub = "NSObjectStub";

class CatalogBuilder {
 public:
  CatalogBuilder(const api::Api& api, const std::vector<std::string>& listed,
                 const std::vector<std::string>& left_out)
      : api_(api), listed_(listed), left_out_(left_out) {}

  // Leaving out a class may leave another with no way to be made, so this goes on until none is.
  Catalog Build(std::vector<LeftOut>& omissions) {
    ChooseCandidates(omissions);
    while (true) {
      std::vector<LeftOut> of_methods;
      Catalog catalog = Describe(of_methods);
      if (GiveLastResortInits(catalog)) continue;
      if (!DropUseless(catalog, omissions)) {
        omissions.insert(omissions.end(), of_methods.begin(), of_methods.end());
        return catalog;
      }
    }
  }

 private:
  const api::Interface* FindClass(std::string_view name) const {
    const auto found = std::ranges::find(api_.classes, name, &api::Interface::name);
    return found == api_.classes.end() ? nullptr : &*found;
  }

  std::string WhyNotCandidate(const api::Interface& cls) const {
    if (cls.is_foreign) return "cases make no instance of a class that only a category extends";
    if (cls.is_unavailable) return "it is unavailable";
    if (IsCaseWord(cls.name)) return "its name is a word of the case format";
    if (!IsAmong("NSObject", cls.ancestors)) return "it is no subclass of NSObject";
    for (const char* primitive : kPrimitiveClasses) {
      if (IsAmong(primitive, cls.ancestors)) return "it reaches JavaScript as a primitive";
    }
    return {};
  }

  void ChooseCandidates(std::vector<LeftOut>& omissions) {
    for (const api::Interface& cls : api_.classes) {
      const bool is_root = cls.name == "NSObject";
      std::string reason = is_root || IsAmong(cls.name, listed_) ? "" : WhyNotCandidate(cls);
      if (IsAmong(cls.name, left_out_)) reason = kLeftOutByFile;
      if (!reason.empty()) {
        if (!cls.is_foreign || !cls.methods.empty()) omissions.push_back({cls.name, reason});
      } else if (is_root) {
        candidates_.push_back({std::string(kRootStub), &cls, true});
      } else {
        candidates_.push_back({cls.name, &cls});
      }
    }
    for (const api::Interface& protocol : api_.protocols) {
      if (NeedsStub(protocol)) candidates_.push_back({protocol.name + "Stub", &protocol, true});
    }
    for (const std::string& name : listed_) {
      if (std::ranges::count(candidates_, name, &Candidate::name) == 0)
        candidates_.push_back({name});
    }
  }

  // A stub answers every question with zero, so a class of the project is better at those.
  bool NeedsStub(const api::Interface& protocol) const {
    if (protocol.is_foreign || FindClass(protocol.name + "Stub") != nullptr) return false;
    const bool has_adopter = std::ranges::any_of(api_.classes, [&](const api::Interface& cls) {
      return IsAmong(protocol.name, cls.protocols);
    });
    return !has_adopter || (!protocol.methods.empty() &&
                            std::ranges::all_of(protocol.methods, [](const api::Method& method) {
                              return method.is_optional || method.result.kind == TypeKind::kVoid;
                            }));
  }

  // The class or protocol, then what it inherits from and adopts, as far as the project declares
  // it.
  std::vector<const api::Interface*> DeclarersOf(const api::Interface& own) const {
    std::vector<const api::Interface*> declarers = {&own};
    for (const std::string& name : own.ancestors) {
      const api::Interface* ancestor = FindClass(name);
      if (ancestor != nullptr && !ancestor->is_foreign) declarers.push_back(ancestor);
    }
    const size_t classes = own.is_foreign ? 0 : declarers.size();
    for (size_t i = 0; i < classes; ++i) {
      for (const api::Interface& protocol : api_.protocols) {
        if (!protocol.is_foreign && IsAmong(protocol.name, declarers[i]->protocols))
          declarers.push_back(&protocol);
      }
    }
    return declarers;
  }

  // The nearest declaration of each.
  std::vector<Member> MembersOf(const api::Interface& own) const {
    std::vector<Member> members;
    std::set<std::pair<bool, std::string>> seen;
    for (const api::Interface* declarer : DeclarersOf(own)) {
      for (const api::Method& method : declarer->methods) {
        if (seen.emplace(method.is_class_method, method.selector).second)
          members.push_back({&method, declarer});
      }
    }
    return members;
  }

  TypeTable Types() const {
    TypeTable table = {api_};
    for (const Candidate& candidate : candidates_) {
      std::set<std::string>& kinds = table.kinds_of_classes.emplace_back();
      kinds.insert(candidate.name);
      if (candidate.declared == nullptr) continue;
      if (candidate.is_stub && candidate.name != kRootStub)
        kinds.insert(ProtocolKind(candidate.declared->name));
      kinds.insert(candidate.declared->ancestors.begin(), candidate.declared->ancestors.end());
      for (const api::Interface* declarer : DeclarersOf(*candidate.declared)) {
        for (const std::string& protocol : declarer->protocols)
          kinds.insert(ProtocolKind(protocol));
      }
    }
    return table;
  }

  std::optional<int32_t> ResultClassOf(const api::Method& method, int32_t own) const {
    if (method.result.kind != TypeKind::kObject) return std::nullopt;
    if (method.is_initializer || method.result.is_instancetype) return own;
    const auto found = std::ranges::find(candidates_, method.result.name, &Candidate::name);
    if (found != candidates_.end()) return found - candidates_.begin();
    // Before `instancetype`, a factory returned `id`, and was named after its class.
    const std::string_view word =
        std::string_view(method.selector).substr(0, method.selector.find("With"));
    const bool is_factory =
        method.is_class_method && method.result.name.empty() && method.result.protocols.empty() &&
        word.size() > 1 &&
        (word.starts_with("shared") || candidates_[own].name.ends_with(word.substr(1)));
    return is_factory ? std::optional(own) : std::nullopt;
  }

  // Empty if the headers do not say whether `init` alone makes a usable instance.
  static std::optional<bool> DeclaresPlainInit(const std::vector<Member>& members) {
    bool has_designated = false;
    for (const auto [method, declarer] : members) {
      if (method->selector == "init" && !method->is_class_method) return !method->is_unavailable;
      has_designated |= method->is_designated && method->selector != "initWithCoder:";
    }
    return has_designated ? std::optional(false) : std::nullopt;
  }

  ProjectClass DescribeClass(int32_t index, const TypeTable& types,
                             std::vector<LeftOut>& omissions) {
    Candidate& candidate = candidates_[index];
    ProjectClass cls = {.name = candidate.name};
    if (candidate.declared == nullptr) return cls;
    const api::Interface& declared = *candidate.declared;
    const std::vector<Member> members = MembersOf(declared);
    cls.is_declared = true;
    cls.extendable = !declared.is_final;
    for (const api::Interface* declarer : DeclarersOf(declared))
      cls.main_thread_only |= declarer->is_main_actor;
    cls.thread_safe = declared.is_sendable && !cls.main_thread_only;
    if (candidate.is_stub) {
      cls.stub = candidate.name == kRootStub ? ProjectClass::Stub() : StubFor(declared, members);
      cls.thread_safe = cls.main_thread_only = false;
      if (candidate.name != kRootStub) return cls;
    }

    bool declares_maker = false;
    for (const Member& member : members) {
      const api::Method& method = *member.method;
      if (method.selector == "init" || (method.selector == "new" && method.is_class_method))
        continue;
      const bool makes = method.is_initializer ||
                         (method.is_class_method && ResultClassOf(method, index) == index);
      declares_maker |= makes && !method.is_unavailable;
      const std::string title = MethodTitle(method.is_class_method, declared.name, method.selector);
      if (!method.is_initializer && IsAmong(member.declarer->name, left_out_)) {
        omissions.push_back({title, std::string(kLeftOutByFile)});
        continue;
      }
      try {
        Routine routine = RoutineFor(member, ResultClassOf(method, index), types);
        routine.title = title;
        (makes ? cls.makers : (method.is_class_method ? cls.class_methods : cls.methods))
            .push_back(std::move(routine));
      } catch (const std::invalid_argument& reason) {
        omissions.push_back({title, reason.what()});
      }
    }
    const std::optional<bool> said = DeclaresPlainInit(members);
    candidate.may_resort_to_init = !said;
    cls.has_plain_init = candidate.is_stub || candidate.resorts_to_init || said.value_or(false);
    candidate.declares_maker = declares_maker;
    return cls;
  }

  Catalog Describe(std::vector<LeftOut>& omissions) {
    const TypeTable types = Types();
    Catalog catalog;
    for (int32_t index = 0; index < std::ssize(candidates_); ++index)
      catalog.classes.push_back(DescribeClass(index, types, omissions));
    return catalog;
  }

  // Headers seldom declare `init`. A class that has no other origin is meant to be made with it.
  // Those that nothing produces come first, since they may produce the others.
  bool GiveLastResortInits(const Catalog& catalog) {
    const std::set<int32_t> made = Makeable(catalog);
    for (const bool although_produced : {false, true}) {
      bool gave = false;
      for (int32_t index = 0; index < std::ssize(candidates_); ++index) {
        Candidate& candidate = candidates_[index];
        if (made.contains(index) || !candidate.may_resort_to_init || candidate.declares_maker)
          continue;
        const bool is_produced =
            std::ranges::any_of(catalog.classes, [&](const ProjectClass& source) {
              return &source != &catalog.classes[index] && Produces(source, index);
            });
        if (is_produced && !although_produced) continue;
        gave = candidate.resorts_to_init = true;
      }
      if (gave) return true;
    }
    return false;
  }

  // Drops what no case could make or call, and the stubs that no method takes.
  bool DropUseless(const Catalog& catalog, std::vector<LeftOut>& omissions) {
    const std::set<int32_t> made = Makeable(catalog);
    const auto is_taken = [&catalog](int32_t index) {
      const auto takes = [index](const Routine& routine) { return Takes(routine, index); };
      return std::ranges::any_of(catalog.classes, [&](const ProjectClass& cls) {
        return std::ranges::any_of(cls.methods, takes) || std::ranges::any_of(cls.makers, takes) ||
               std::ranges::any_of(cls.class_methods, takes);
      });
    };
    std::vector<Candidate> kept;
    for (int32_t index = 0; index < std::ssize(candidates_); ++index) {
      const Candidate& candidate = candidates_[index];
      const ProjectClass& cls = catalog.classes[index];
      const bool is_useful = candidate.is_stub ? is_taken(index) || !cls.methods.empty()
                                               : made.contains(index) || !cls.class_methods.empty();
      if (is_useful || IsAmong(candidate.name, listed_)) {
        kept.push_back(candidate);
      } else if (!candidate.is_stub) {
        omissions.push_back(
            {candidate.name, "no initializer, factory or method that a case can call gives one"});
      }
    }
    return std::exchange(candidates_, kept).size() != kept.size();
  }

  // A class that the catalog has so far.
  struct Candidate {
    std::string name;
    const api::Interface* declared = nullptr;  // Of a stub, its protocol or NSObject.
    bool is_stub = false;
    bool declares_maker = false;
    bool may_resort_to_init = false;
    bool resorts_to_init = false;
  };

  const api::Api& api_;
  const std::vector<std::string>& listed_;
  const std::vector<std::string>& left_out_;
  std::vector<Candidate> candidates_;
};

}  // namespace

Catalog CatalogOf(const api::Api& api, const std::vector<std::string>& listed,
                  const std::vector<std::string>& left_out, std::vector<LeftOut>& omissions) {
  return CatalogBuilder(api, listed, left_out).Build(omissions);
}

std::string MethodTitle(bool of_class, std::string_view cls, std::string_view selector) {
  return fmt::format("{}[{} {}]", of_class ? '+' : '-', cls, selector);
}

bool IsCaseWord(std::string_view name) {
  return IsAmong(name,
                 std::to_array<std::string_view>({"plain", "extended", "subclass", "typescript"}));
}

}  // namespace bridgefuzz
