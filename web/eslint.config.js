import js from "@eslint/js";
import globals from "globals";

// Names and values come from users' files, so nothing may parse a string as markup.
const markupSinks = ["innerHTML", "outerHTML", "insertAdjacentHTML", "createContextualFragment"];

export default [
  js.configs.recommended,
  {
    files: ["web/page/**/*.js", "examples/shop/*.js"],
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "prefer-const": "error",
      "no-eval": "error",
      "no-restricted-properties": ["error", ...markupSinks.map((property) => ({ property }))],
    },
  },
];
