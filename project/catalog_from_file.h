#ifndef PROJECT_CATALOG_FROM_FILE_H_
#define PROJECT_CATALOG_FROM_FILE_H_

// The keys of a project file that say what cases may call.

#include "project/entry.h"
#include "project/project.h"

namespace bridgefuzz {

// Fills in the project's classes and omissions: what its `api` declares, with `classes` and
// `values` of the document on top.
void ReadClasses(const Entry& root, Project& project);

// Without its file.
Routine ReadScript(const Entry& entry, const Catalog& catalog);

}  // namespace bridgefuzz

#endif  // PROJECT_CATALOG_FROM_FILE_H_
