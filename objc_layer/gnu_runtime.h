#ifndef OBJC_LAYER_GNU_RUNTIME_H_
#define OBJC_LAYER_GNU_RUNTIME_H_

// The tables that the compiler gives to GCC's libobjc, and what that library exports beyond Apple's
// API. The fields marked "clang" exist only in what clang has compiled.

#include <dlfcn.h>
#include <objc/runtime.h>

#include <span>
#include <vector>

extern "C" {
extern void* __objc_runtime_mutex;
int objc_mutex_lock(void* mutex);
int objc_mutex_unlock(void* mutex);
void objc_thread_add();
Method search_for_method_in_list(void* list, SEL selector);
void __objc_update_dispatch_table_for_class(Class cls);
}

// The definition of a function that the layer's own has displaced.
#define DISPLACED(function)                                                                        \
  ([] {                                                                                            \
    static const auto next = reinterpret_cast<decltype(&(function))>(dlsym(RTLD_NEXT, #function)); \
    return next;                                                                                   \
  }())

struct objc_property {
  const char* encoded;  // A zero, the offset of the name, the attributes, a zero, and the name.
  char flags[4];
  const char* accessors[4];
};

namespace objc_layer::gnu {

// A count, and then that many items. The compiler leaves out a list that would be empty.
template <typename List>
auto ItemsOf(List* list) {
  using Items = decltype(std::span(list->items, 1));
  return list == nullptr ? Items() : Items(list->items, list->count);
}

struct IvarList {
  int count;
  struct {
    const char* name;
    const char* type;
    int offset;
  } items[];
};

struct MethodList {
  MethodList* next;
  int count;
  struct {
    const char* name;  // A SEL, once the class is registered.
    const char* types;
    IMP implementation;
  } items[];
};

struct PropertyList {
  int count;
  PropertyList* next;
  objc_property items[];
};

struct DescriptionList {
  int count;
  struct {
    const char* name;
    char* types;
  } items[];
};

struct ProtocolRecord;
struct ProtocolList {
  ProtocolList* next;
  size_t count;
  ProtocolRecord* items[];
};

struct ProtocolRecord {
  uintptr_t version;  // Its class, once it is registered.
  const char* name;
  ProtocolList* adopted;
  DescriptionList* required[2];  // Of instances, and of the class.
  DescriptionList* optional[2];  // Clang.
};

struct ClassRecord {
  static constexpr unsigned long kInConstruction = 0x10;

  ClassRecord* metaclass;
  const char* superclass_name;  // A Class, once the runtime has linked it.
  const char* name;
  long version;
  unsigned long flags;
  long instance_size;
  IvarList* ivars;
  MethodList* methods;
  void* dispatch_table;
  Class first_subclass;
  Class next_sibling;
  ProtocolList* protocols;
  void* collector_layout;

  long abi_version;          // Clang.
  int** ivar_offsets;        // Clang.
  PropertyList* properties;  // Clang.
};

inline ClassRecord* RecordOf(Class cls) { return __builtin_bit_cast(ClassRecord*, cls); }

inline auto AllClasses() {
  std::vector<OBJC_UNRETAINED Class> classes(objc_getClassList(nullptr, 0));
  objc_getClassList(classes.data(), static_cast<int>(classes.size()));
  return classes;
}

struct CategoryRecord {
  const char* name;
  const char* class_name;
  MethodList* methods[2];
  ProtocolList* protocols;
};

// A SEL points to one. Each source file has its own for every selector that it uses.
struct Selector {
  const char* name;  // A number, once it is registered.
  const char* types;
};

// What one source file defines.
struct Module {
  struct Symbols {
    unsigned long selector_count;
    Selector* selectors;  // A null name ends them.
    uint16_t class_count;
    uint16_t category_count;
    void* definitions[];
  };

  std::span<ClassRecord*> classes() const {
    return {reinterpret_cast<ClassRecord**>(symbols->definitions), symbols->class_count};
  }
  std::span<CategoryRecord*> categories() const {
    return {reinterpret_cast<CategoryRecord**>(symbols->definitions + symbols->class_count),
            symbols->category_count};
  }

  unsigned long version;
  unsigned long size;
  const char* file;
  Symbols* symbols;
};

// The runtime's recursive lock on its classes, which also guards the layer's tables about them.
class RuntimeLock {
 public:
  RuntimeLock() { objc_mutex_lock(__objc_runtime_mutex); }
  RuntimeLock(const RuntimeLock&) = delete;
  RuntimeLock& operator=(const RuntimeLock&) = delete;
  ~RuntimeLock() { objc_mutex_unlock(__objc_runtime_mutex); }
};

}  // namespace objc_layer::gnu

#endif  // OBJC_LAYER_GNU_RUNTIME_H_
