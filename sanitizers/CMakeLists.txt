# An object library, because nothing refers to the hooks that the sanitizers look for.
add_library(sanitizer_defaults OBJECT defaults.cc)
