import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["build*/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { ignores: ["server/**"], languageOptions: { globals: globals.node } },
  { files: ["server/**", "tests/explorer/**"], languageOptions: { globals: globals.browser } },
];
