#include "runtime/objc/exception.h"

namespace bridge::objc {

id CatchException(void (*function)(const void*), const void* context) {
  @try {
    function(context);
  } @catch (id exception) {
    return exception;
  }
  return nullptr;
}

}  // namespace bridge::objc
