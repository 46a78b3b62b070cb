// libdispatch's header for macOS includes this one. There are no Mach messages.
