// Each Node process runs this first. Any version may come here, so it is plain.
"use strict";

try {
  require("./node_startup.cjs");
} catch (ignored) {
  // No failure of a hook reaches the program.
}
