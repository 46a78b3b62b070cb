// GCC's libobjc loads only modules of its own ABI, in which every class knows its size. Clang's
// ABI for GNUstep 1.6 allows ARC and synthesized properties, and leaves sizes to the runtime. This
// turns a module of the second kind into one of the first.

#include <algorithm>
#include <map>
#include <string_view>
#include <vector>

#include "objc_layer/gnu_runtime.h"
#include "objc_layer/reflection.h"

extern "C" void __objc_exec_class(objc_layer::gnu::Module* module);

namespace objc_layer {
namespace {

constexpr unsigned long kGccModuleVersion = 8;
constexpr uintptr_t kGccProtocolVersion = 2;
constexpr uintptr_t kClangProtocolVersion = 3;

void ConvertProtocols(gnu::ProtocolList* list) {
  for (gnu::ProtocolRecord* protocol : gnu::ItemsOf(list)) {
    if (protocol->version != kClangProtocolVersion) continue;
    protocol->version = kGccProtocolVersion;
    RememberOptionalMethods(*protocol);
    ConvertProtocols(protocol->adopted);
  }
}

// Clang gives the negated size of the class's own part, and offsets from the end of the superclass
// as it saw that. They are negative where it used the superclass's padding.
void PlaceIvars(gnu::ClassRecord& cls, long superclass_size) {
  const auto ivars = gnu::ItemsOf(cls.ivars);
  if (ivars.empty()) {
    cls.instance_size = superclass_size;
    return;
  }
  // The size that clang saw was a multiple of every ivar's alignment. So all keep their alignment
  // if the class ends on a multiple of the largest.
  constexpr long kAlignment = alignof(std::max_align_t);
  const long own_size = -cls.instance_size;
  const long least_size = superclass_size - std::min(ivars[0].offset, 0) + own_size;
  cls.instance_size = (least_size + kAlignment - 1) / kAlignment * kAlignment;
  for (size_t i = 0; i < ivars.size(); ++i) {
    *cls.ivar_offsets[i] = ivars[i].offset += static_cast<int>(cls.instance_size - own_size);
  }
}

// Modules come in the order in which they were linked, so a class may come before its superclass.
// Its module then waits here.
class WaitingRoom {
 public:
  void Admit(gnu::Module* module) {
    modules_.push_back(module);
    for (gnu::ClassRecord* cls : module->classes()) classes_.emplace(cls->name, cls);
  }

  // One whose classes are all laid out, or null.
  gnu::Module* TakeReady() {
    const auto ready = std::ranges::find_if(modules_, [this](const gnu::Module* module) {
      return std::ranges::all_of(module->classes(), [this](auto* cls) { return LayOut(*cls); });
    });
    if (ready == modules_.end()) return nullptr;
    gnu::Module* module = *ready;
    modules_.erase(ready);
    for (const gnu::ClassRecord* cls : module->classes()) classes_.erase(cls->name);
    return module;
  }

 private:
  bool LayOut(gnu::ClassRecord& cls) {
    if (cls.instance_size > 0) return true;
    if (cls.superclass_name == nullptr) {
      cls.instance_size = -cls.instance_size;
      return true;
    }
    const auto waiting = classes_.find(cls.superclass_name);
    gnu::ClassRecord* superclass = waiting != classes_.end()
                                       ? waiting->second
                                       : gnu::RecordOf(objc_lookUpClass(cls.superclass_name));
    if (superclass == nullptr || !LayOut(*superclass)) return false;
    PlaceIvars(cls, superclass->instance_size);
    return true;
  }

  std::vector<gnu::Module*> modules_;
  std::map<std::string_view, gnu::ClassRecord*> classes_;
};

void Convert(gnu::Module& module) {
  RememberSelectors(module);
  for (gnu::ClassRecord* cls : module.classes()) {
    RememberProperties(*cls);
    RememberProperties(*cls->metaclass);
    // To clang this bit means its newer layout. libobjc clears it in the class alone.
    cls->metaclass->flags &= ~cls->kInConstruction;
    ConvertProtocols(cls->protocols);
  }
  for (gnu::CategoryRecord* category : module.categories()) {
    ConvertProtocols(category->protocols);
    // Clang lists a module's protocols in a category of a class that does not exist. The runtime
    // registers them only if it finds the class.
    if (std::string_view(category->class_name) == "__ObjC_Protocol_Holder_Ugly_Hack") {
      category->class_name = "NXConstantString";  // libobjc's, which nothing uses.
    }
  }
  module.version = kGccModuleVersion;
  module.size = sizeof(module);
}

}  // namespace
}  // namespace objc_layer

// Every module's constructor calls this. Those of libobjc and GNUstep run before the layer's own.
void __objc_exec_class(objc_layer::gnu::Module* module) {
  if (module->version == objc_layer::kGccModuleVersion) return DISPLACED(__objc_exec_class)(module);
  const objc_layer::gnu::RuntimeLock lock;
  static auto* const room = new objc_layer::WaitingRoom();
  room->Admit(module);
  while (objc_layer::gnu::Module* ready = room->TakeReady()) {
    objc_layer::Convert(*ready);
    DISPLACED(__objc_exec_class)(ready);
  }
}
