#include "runtime/interop/signature.h"

#include <algorithm>
#include <bit>
#include <map>
#include <memory>
#include <mutex>

#include "runtime/interop/registers.h"

namespace bridge {
namespace {

using Kind = Type::Kind;

// C passes an array as a pointer to its first element.
void DecayArrays(std::vector<Type>& types) {
  for (Type& type : types) {
    if (type.kind != Kind::kArray) continue;
    type.kind = Kind::kPointer;
    type.size = type.alignment = sizeof(void*);
    type.encoding = "^" + type.members.front().encoding;
  }
}

bool CanBePassed(const std::vector<Type>& types) {
  return types.front().kind != Kind::kUnsupported &&
         std::all_of(types.begin() + 1, types.end(),
                     [](const Type& type) { return type.size > 0; });
}

bool FitInRegisters(const std::vector<Type>& types) {
  const auto is_scalar_or_void = [](const Type& type) {
    return type.kind != Kind::kStruct && type.size <= sizeof(uint64_t);
  };
  const auto parameters = std::span(types).subspan(1);
  const size_t floats = std::ranges::count(parameters, Kind::kFloat, &Type::kind);
  return std::ranges::all_of(types, is_scalar_or_void) && floats <= Registers::kFloats &&
         parameters.size() - floats <= Registers::kWords;
}

size_t Words(const Type& type) {
  return std::max<size_t>((type.size + sizeof(uint64_t) - 1) / sizeof(uint64_t), 1);
}

}  // namespace

const Signature* Signature::Of(std::string_view encoding) {
  struct Cache {
    std::mutex mutex;
    std::map<std::string, std::unique_ptr<Signature>, std::less<>> signatures;
  };
  static auto* const cache = new Cache();
  const std::lock_guard lock(cache->mutex);
  const auto found = cache->signatures.find(encoding);
  if (found != cache->signatures.end()) return found->second.get();

  std::optional<std::vector<Type>> types = ParseTypes(encoding);
  if (!types || !CanBePassed(*types)) return nullptr;
  DecayArrays(*types);
  std::unique_ptr<Signature> signature(new Signature(std::move(*types)));
  return cache->signatures.emplace(encoding, std::move(signature)).first->second.get();
}

const Signature* Signature::OfBlock(const Type& block) {
  constexpr std::string_view kOpening = "@?<";
  if (block.members.empty()) return nullptr;
  const std::string_view encoding = block.FullEncoding();
  return Of(encoding.substr(kOpening.size(), encoding.size() - kOpening.size() - 1));
}

const Type* Signature::TypeOf(std::string_view encoding) {
  const Signature* signature = Of(encoding);
  return signature != nullptr && signature->parameters().empty() ? &signature->result() : nullptr;
}

Signature::Signature(std::vector<Type> types)
    : types_(std::move(types)), passes_in_registers_(FitInRegisters(types_)) {
  size_t words = 0;
  for (const Type& type : types_) {
    encoding_ += type.encoding;
    words += Words(type);
    offsets_.push_back(words);
  }
  for (const Type& parameter : parameters()) described_parameters_.push_back(Describe(parameter));
  ffi_prep_cif(&interface_, FFI_DEFAULT_ABI, described_parameters_.size(), Describe(result()),
               described_parameters_.data());
}

ffi_type* Signature::Describe(const Type& type) {
  const std::array signed_types = {&ffi_type_sint8, &ffi_type_sint16, &ffi_type_sint32,
                                   &ffi_type_sint64};
  const std::array unsigned_types = {&ffi_type_uint8, &ffi_type_uint16, &ffi_type_uint32,
                                     &ffi_type_uint64};
  switch (type.kind) {
    case Kind::kVoid:
      return &ffi_type_void;
    case Kind::kSigned:
      return signed_types[std::countr_zero(type.size)];
    case Kind::kBool:
    case Kind::kUnsigned:
      return unsigned_types[std::countr_zero(type.size)];
    case Kind::kFloat:
      return type.size == sizeof(float) ? &ffi_type_float : &ffi_type_double;
    case Kind::kStruct: {
      std::vector<ffi_type*>& elements = struct_elements_.emplace_back();
      for (const Type& field : type.members) AddElements(field, elements);
      elements.push_back(nullptr);
      return &structs_.emplace_back(0, 0, FFI_TYPE_STRUCT, elements.data());
    }
    default:
      return &ffi_type_pointer;
  }
}

// libffi has no arrays, and takes one as that many fields.
void Signature::AddElements(const Type& type, std::vector<ffi_type*>& elements) {
  if (type.kind != Kind::kArray) {
    elements.push_back(Describe(type));
    return;
  }
  const Type& element = type.members.front();
  for (size_t i = 0; i < type.size / element.size; ++i) AddElements(element, elements);
}

void Signature::Call(void* function, void* result, void** arguments) const {
  ffi_call(&interface_, reinterpret_cast<void (*)()>(function), result, arguments);
}

void* Signature::MakeClosure(Handler handler, void* context) const {
  void* function = nullptr;
  auto* closure = static_cast<ffi_closure*>(ffi_closure_alloc(sizeof(ffi_closure), &function));
  if (closure == nullptr) std::abort();  // Out of memory, as operator new would be.
  ffi_prep_closure_loc(closure, &interface_, handler, context, function);
  return function;
}

}  // namespace bridge
