import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["build/", "out/"] },
  js.configs.recommended,
  {
    linterOptions: { reportUnusedDisableDirectives: "error" },
    rules: {
      eqeqeq: ["error", "always", { null: "ignore" }],
      "no-unused-vars": ["error", { argsIgnorePattern: "^_" }],
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  { files: ["**/*.mjs"], languageOptions: { globals: globals.node } },
  {
    // These run on the bridge, where every Objective-C class and function is a global, and where
    // assigning null to a variable is how a script lets go of an object.
    files: ["**/*.js"],
    languageOptions: { sourceType: "commonjs" },
    rules: { "no-undef": "off", "no-useless-assignment": "off" },
  },
  // These are pasted together, and call each other's functions.
  { files: ["bridges/driver/*.js", "bridges/export/*.js"], languageOptions: { sourceType: "script" } },
];
