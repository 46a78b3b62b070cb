// The script of `spawn closing`.
"use strict";

close();
