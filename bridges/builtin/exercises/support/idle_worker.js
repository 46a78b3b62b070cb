// The script of the other workers of `spawn`.
"use strict";

globalThis.onmessage = () => {};
