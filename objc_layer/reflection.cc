#include "objc_layer/reflection.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <string_view>
#include <vector>

#include "objc_layer/spin_lock.h"

namespace objc_layer {
namespace {

struct Records {
  std::map<const gnu::ClassRecord*, gnu::PropertyList*> properties;
  // Each module has its own copy of a protocol, which is empty if it saw only the name.
  std::map<std::string_view, const gnu::ProtocolRecord*> protocols;

  SpinLock selectors_lock;
  std::map<const void*, const void*> selectors;  // Where each module's begin, by where they end.
};

Records& TheRecords() {
  static auto* const records = new Records();
  return *records;
}

std::span<objc_property> PropertiesOf(Class cls) {
  const gnu::RuntimeLock lock;
  const auto found = TheRecords().properties.find(gnu::RecordOf(cls));
  return gnu::ItemsOf(found == TheRecords().properties.end() ? nullptr : found->second);
}

std::vector<objc_method_description> OptionalMethodsOf(Protocol* protocol, bool of_instances) {
  std::vector<objc_method_description> methods;
  const gnu::RuntimeLock lock;
  const auto found = TheRecords().protocols.find(protocol_getName(protocol));
  if (found == TheRecords().protocols.end()) return methods;
  for (const auto& method : gnu::ItemsOf(found->second->optional[of_instances ? 0 : 1])) {
    methods.push_back({sel_registerName(method.name), method.types});
  }
  return methods;
}

// Each is a letter and then its value.
std::vector<std::string_view> AttributesOf(objc_property_t property) {
  std::vector<std::string_view> items;
  for (std::string_view rest = property_getAttributes(property); !rest.empty();) {
    items.push_back(rest.substr(0, rest.find(',')));
    rest.remove_prefix(std::min(items.back().size() + 1, rest.size()));
  }
  return items;
}

// As the runtime's `copy` functions give a list: from malloc, with a zero item after the last.
template <typename Item>
Item* CopyOut(const std::vector<Item>& items, unsigned* count) {
  if (count != nullptr) *count = items.size();
  if (items.empty()) return nullptr;
  auto* copy = static_cast<Item*>(std::calloc(items.size() + 1, sizeof(Item)));
  std::ranges::copy(items, copy);
  return copy;
}

}  // namespace

void RememberProperties(const gnu::ClassRecord& cls) {
  if (cls.properties != nullptr) TheRecords().properties.emplace(&cls, cls.properties);
}

void RememberSelectors(const gnu::Module& module) {
  const gnu::Selector* end = module.symbols->selectors;
  if (end == nullptr) return;
  while (end->name != nullptr) ++end;
  const std::lock_guard lock(TheRecords().selectors_lock);
  TheRecords().selectors.emplace(end, module.symbols->selectors);
}

const void* Canonical(const void* address) {
  {
    const std::lock_guard lock(TheRecords().selectors_lock);
    const auto found = TheRecords().selectors.upper_bound(address);
    if (found == TheRecords().selectors.end() || address < found->second) return address;
  }
  return sel_registerName(sel_getName(static_cast<SEL>(const_cast<void*>(address))));
}

void RememberOptionalMethods(const gnu::ProtocolRecord& protocol) {
  if (gnu::ItemsOf(protocol.optional[0]).size() + gnu::ItemsOf(protocol.optional[1]).size() > 0) {
    TheRecords().protocols.emplace(protocol.name, &protocol);
  }
}

}  // namespace objc_layer

objc_property_t* class_copyPropertyList(Class cls, unsigned* count) {
  std::vector<objc_property_t> properties;
  for (objc_property& property : objc_layer::PropertiesOf(cls)) properties.push_back(&property);
  return objc_layer::CopyOut(properties, count);
}

objc_property_t class_getProperty(Class cls, const char* name) {
  for (; cls != Nil && name != nullptr; cls = class_getSuperclass(cls)) {
    for (objc_property& property : objc_layer::PropertiesOf(cls)) {
      if (std::strcmp(property_getName(&property), name) == 0) return &property;
    }
  }
  return nullptr;
}

const char* property_getAttributes(objc_property_t property) { return property->encoded + 2; }

// The byte that holds the name's offset overflows if the type is long.
const char* property_getName(objc_property_t property) {
  return std::strchr(property_getAttributes(property), 0) + 1;
}

char* property_copyAttributeValue(objc_property_t property, const char* attribute) {
  for (const std::string_view item : objc_layer::AttributesOf(property)) {
    if (item.substr(0, 1) == attribute) return strndup(item.data() + 1, item.size() - 1);
  }
  return nullptr;
}

// The texts follow the list, so that one call of free takes both.
objc_property_attribute_t* property_copyAttributeList(objc_property_t property, unsigned* count) {
  const auto items = objc_layer::AttributesOf(property);
  if (count != nullptr) *count = items.size();
  const size_t list_size = (items.size() + 1) * sizeof(objc_property_attribute_t);
  const size_t text_size = std::strlen(property_getAttributes(property)) + 2 * items.size();
  auto* list = static_cast<objc_property_attribute_t*>(std::calloc(1, list_size + text_size));
  char* text = reinterpret_cast<char*>(list) + list_size;
  for (size_t i = 0; i < items.size(); ++i) {
    list[i] = {text, text + 2};
    text[0] = items[i][0];
    text += 3 + items[i].copy(text + 2, items[i].size() - 1, 1);
  }
  return list;
}

Class* objc_copyClassList(unsigned* count) {
  const objc_layer::gnu::RuntimeLock lock;
  return objc_layer::CopyOut(objc_layer::gnu::AllClasses(), count);
}

objc_method_description* protocol_copyMethodDescriptionList(Protocol* protocol, BOOL required,
                                                            BOOL of_instances, unsigned* count) {
  if (required != NO || protocol == nil) {
    return DISPLACED(protocol_copyMethodDescriptionList)(protocol, required, of_instances, count);
  }
  return objc_layer::CopyOut(objc_layer::OptionalMethodsOf(protocol, of_instances != NO), count);
}

// GCC's does not look into the protocols that this one adopts.
objc_method_description protocol_getMethodDescription(Protocol* protocol, SEL selector,
                                                      BOOL required, BOOL of_instances) {
  if (protocol == nil) return {};
  objc_method_description found = {};
  if (required != NO) {
    found = DISPLACED(protocol_getMethodDescription)(protocol, selector, YES, of_instances);
  } else {
    for (const auto& method : objc_layer::OptionalMethodsOf(protocol, of_instances != NO)) {
      if (sel_isEqual(method.name, selector) != NO) found = method;
    }
  }
  const auto& record = *reinterpret_cast<objc_layer::gnu::ProtocolRecord*>(protocol);
  for (auto* adopted : objc_layer::gnu::ItemsOf(record.adopted)) {
    if (found.name != nullptr) break;
    found = protocol_getMethodDescription(reinterpret_cast<Protocol*>(adopted), selector, required,
                                          of_instances);
  }
  return found;
}
