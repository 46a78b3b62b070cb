#include "bridges/builtin/native_call.h"

#import <Foundation/Foundation.h>
#include <ffi.h>
#include <objc/runtime.h>

#include <string>
#include <vector>

#include "bridges/builtin/operand_values.h"
#include "bridges/builtin/project_classes.h"
#include "bridges/builtin/reflection.h"
#include "fuzzers/fixtures/ledger.h"

namespace bridgefuzz {
namespace {

// A narrower integer is passed in a whole register, and a group's methods have no structs.
ffi_type* FfiTypeOf(const std::string& type) {
  if (type == "f") return &ffi_type_float;
  return type == "d" ? &ffi_type_double : &ffi_type_pointer;
}

union Word {
  const void* pointer;
  intptr_t integer;
  float single;
  double wide;
};

id ObjectFor(const Operand& operand, const Parameter& parameter) {
  id named = operand.is_named ? static_cast<id>(Ledger::Get().AddressOf(operand.value)) : nil;
  switch (operand.form) {
    case Form::kNumber:
      return [NSNumber numberWithInt:operand.value];
    case Form::kString:
      return [NSString stringWithUTF8String:StringFor(parameter, operand.value).c_str()];
    case Form::kData:
      return [NSData dataWithBytes:&operand.value length:sizeof operand.value];
    case Form::kBlock: {
      // It ignores its arguments, so it serves for any signature.
      id result = parameter.returns_object ? @"" : nil;
      return [[^{
        (void)named;
        return result;
      } copy] autorelease];
    }
    case Form::kArray:
      return [NSArray arrayWithObjects:named, nil];
    case Form::kDictionary:
      return [NSDictionary dictionaryWithObjectsAndKeys:named, @"0", nil];
    case Form::kValue:
      return [static_cast<id>(NewValueFor(parameter, operand.value)) autorelease];
    default:
      return named;
  }
}

Word WordFor(const Operand& operand, const Parameter& parameter, const std::string& type) {
  if (operand.form == Form::kSelector) return {.pointer = sel_registerName("fuzzReceive:")};
  if (type == "f") return {.single = static_cast<float>(operand.value)};
  if (type == "d") return {.wide = static_cast<double>(operand.value)};
  if (operand.form == Form::kNumber && !type.starts_with('@')) return {.integer = operand.value};
  id object = ObjectFor(operand, parameter);
  return {.pointer = type == "*" ? static_cast<const void*>([object UTF8String]) : object};
}

}  // namespace

bool InvokeNatively(const Action& call, const Routine& method) {
  const bool returned = RunReportingExceptions([&] {
    id receiver = static_cast<id>(Ledger::Get().AddressOf(call.arguments[0]));
    SEL selector = sel_registerName(method.name.c_str());
    const std::vector<std::string> types =
        TypesOf(class_getInstanceMethod([receiver class], selector));

    std::vector<Word> words = {{.pointer = receiver}, {.pointer = selector}};
    for (size_t i = 0; i < method.parameters.size(); ++i)
      words.push_back(WordFor(call.operands[i], method.parameters[i], types.at(i + 3)));
    std::vector<ffi_type*> ffi_types;
    std::vector<void*> addresses;
    for (size_t i = 0; i < words.size(); ++i) {
      ffi_types.push_back(FfiTypeOf(types.at(i + 1)));
      addresses.push_back(&words[i]);
    }
    ffi_cif interface;
    ffi_prep_cif(&interface, FFI_DEFAULT_ABI, ffi_types.size(), FfiTypeOf(types[0]),
                 ffi_types.data());
    void* implementation = reinterpret_cast<void*>([receiver methodForSelector:selector]);
    Word result = {};
    ffi_call(&interface, reinterpret_cast<void (*)()>(implementation), &result, addresses.data());
    if (method.returns_retained && types[0].starts_with('@'))
      [static_cast<id>(const_cast<void*>(result.pointer)) release];
  });
  if (returned) Ledger::Get().Record(Reply{});
  return returned;
}

}  // namespace bridgefuzz
