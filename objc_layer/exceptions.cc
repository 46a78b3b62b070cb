// Lets Objective-C++ catch both kinds of exception. Clang compiles its @catch as a C++ catch, but
// GCC's libobjc throws what C++ takes for foreign. So C++'s personality routine, which decides what
// a frame does about an exception, is shown a C++ exception that holds the thrown object.

#include <cxxabi.h>
#include <objc/runtime.h>
#include <unwind.h>

#include <string_view>
#include <typeinfo>

#include "objc_layer/gnu_runtime.h"

extern "C" _Unwind_Reason_Code __gxx_personality_v0(int version, _Unwind_Action actions,
                                                    uint64_t exception_class,
                                                    _Unwind_Exception* exception,
                                                    _Unwind_Context* context);

// NOLINTBEGIN(readability-identifier-naming): clang's names.
namespace gnustep::libobjc {

// The type of `@catch (id)`, and of every thrown object.
struct IdTypeInfo final : std::type_info {
  IdTypeInfo() : type_info("@id") {}
  bool __is_pointer_p() const override { return true; }
  bool __do_catch(const type_info* thrown, void** /*object*/, unsigned /*outer*/) const override {
    return thrown == this;
  }
};
extern "C" const IdTypeInfo __objc_id_type_info;
const IdTypeInfo __objc_id_type_info;

// The type of `@catch (Name*)`. Clang makes the instances, each with the name of a class.
struct __objc_class_type_info final : std::type_info {
  bool __do_catch(const type_info* thrown, void** object, unsigned outer) const override;
};

bool __objc_class_type_info::__do_catch(const type_info* thrown, void** object,
                                        unsigned /*outer*/) const {
  if (thrown != &__objc_id_type_info) return false;
  const Class wanted = objc_lookUpClass(name());
  Class cls = object_getClass(static_cast<id>(*object));
  while (cls != Nil && cls != wanted) cls = class_getSuperclass(cls);
  return cls != Nil;
}

}  // namespace gnustep::libobjc
// NOLINTEND(readability-identifier-naming)

namespace objc_layer {
namespace {

constexpr uint64_t kObjcExceptionClass = 0x474e55434f424a43;  // "GNUCOBJC"

struct ObjcException {
  _Unwind_Exception unwinding;
  id object;
};

// These two are as the Itanium C++ ABI lays them out. The thrown value follows the first.
struct CxxException {
  const std::type_info* type;
  void (*destructor)(void*);
  void (*handlers[2])();
  CxxException* next;
  int handler_count;  // Negative while it is being thrown again.
  int cached_selector;
  void* cached[4];
  _Unwind_Exception unwinding;
};
struct CxxGlobals {
  CxxException* caught;
  unsigned uncaught;
};

CxxGlobals& Globals() { return *reinterpret_cast<CxxGlobals*>(abi::__cxa_get_globals()); }

_Unwind_Exception* MakeStandIn(id object) {
  void* value = abi::__cxa_allocate_exception(sizeof(id));
  *static_cast<id*>(value) = object;
  auto* type = const_cast<gnustep::libobjc::IdTypeInfo*>(&gnustep::libobjc::__objc_id_type_info);
  // libstdc++'s header starts with a count of references, which __cxa_throw would set.
  *reinterpret_cast<int*>(abi::__cxa_init_primary_exception(value, type, nullptr)) = 1;
  return &(static_cast<CxxException*>(value) - 1)->unwinding;
}

// Clang's @finally catches an exception and sends it on without telling the C++ library, which
// would free it in flight as the catch ends.
void NoteRethrow(const _Unwind_Exception* exception) {
  CxxGlobals& globals = Globals();
  CxxException* caught = globals.caught;
  if (caught == nullptr || &caught->unwinding != exception || caught->handler_count <= 0) return;
  caught->handler_count = -caught->handler_count;
  ++globals.uncaught;
}

}  // namespace
}  // namespace objc_layer

extern "C" _Unwind_Reason_Code __gnustep_objcxx_personality_v0(int version, _Unwind_Action actions,
                                                               uint64_t exception_class,
                                                               _Unwind_Exception* exception,
                                                               _Unwind_Context* context) {
  if (exception_class != objc_layer::kObjcExceptionClass) {
    if ((actions & _UA_SEARCH_PHASE) != 0) objc_layer::NoteRethrow(exception);
    return __gxx_personality_v0(version, actions, exception_class, exception, context);
  }
  _Unwind_Exception* stand_in =
      objc_layer::MakeStandIn(reinterpret_cast<objc_layer::ObjcException*>(exception)->object);
  const auto ask = [&](_Unwind_Action action) {
    return __gxx_personality_v0(version, action, stand_in->exception_class, stand_in, context);
  };
  if ((actions & _UA_HANDLER_FRAME) != 0) {
    // The handler gets the stand-in, in which the search must first leave what it found.
    ask(_UA_SEARCH_PHASE);
    _Unwind_DeleteException(exception);
    ++objc_layer::Globals().uncaught;
    return ask(actions);
  }
  const _Unwind_Reason_Code answer = ask(actions);
  // A clean-up resumes whichever exception it is given.
  if (answer == _URC_INSTALL_CONTEXT) {
    _Unwind_SetGR(context, __builtin_eh_return_data_regno(0),
                  reinterpret_cast<uintptr_t>(exception));
  }
  _Unwind_DeleteException(stand_in);
  return answer;
}

// In plain Objective-C, libobjc looks up the class that a @catch names. Clang names "@id" for any
// object, where GCC names none.
Class objc_getRequiredClass(const char* name) {
  return std::string_view(name) == "@id" ? Nil : DISPLACED(objc_getRequiredClass)(name);
}
