#ifndef PROJECT_FOUNDATION_SUPPLEMENT_H_
#define PROJECT_FOUNDATION_SUPPLEMENT_H_

#include <istream>

#include "project/api.h"

namespace bridgefuzz::foundation {

// Adds to GNUstep's declarations what Apple's say and they do not. `text` is supplement.txt, which
// describes itself. Throws std::runtime_error if it is malformed.
void Supplement(api::Api& api, std::istream& text);

}  // namespace bridgefuzz::foundation

#endif  // PROJECT_FOUNDATION_SUPPLEMENT_H_
