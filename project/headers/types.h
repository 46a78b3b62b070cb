#ifndef PROJECT_HEADERS_TYPES_H_
#define PROJECT_HEADERS_TYPES_H_

#include <clang-c/Index.h>

#include <map>
#include <string>
#include <vector>

#include "project/api.h"

namespace bridgefuzz::headers {

std::vector<CXCursor> FieldsOf(CXType record);

// Describes the types of one translation unit.
class TypeReader {
 public:
  // `declarations` are all that the unit has at file scope.
  explicit TypeReader(const std::vector<CXCursor>& declarations);

  api::Type Read(CXType type);
  // An array is then a pointer.
  api::Type ReadParameter(CXType type);

  api::Enum ReadEnum(CXCursor definition) const;

  // The enums and protocols that the types read since the last call have named.
  std::vector<CXCursor> TakeNamed();

 private:
  CXType Desugar(CXType type, api::Type& described);
  void ReadObject(CXType object, api::Type& described);
  void ReadBlock(CXType function, api::Type& described);
  void ReadPointer(CXType pointee, api::Type& described);
  void ReadStruct(CXType record, api::Type& described);

  // An enum without a name, by the integer typedef beside it that stands for it.
  std::map<std::string, CXCursor> enums_by_typedef_;
  std::vector<CXCursor> named_;
  int struct_depth_ = 0;
};

}  // namespace bridgefuzz::headers

#endif  // PROJECT_HEADERS_TYPES_H_
