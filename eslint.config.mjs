import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".venv*", "**/dist", "tests/data"] },
  js.configs.recommended,
  { languageOptions: { globals: { ...globals.browser, ...globals.worker } } },
  { files: ["examples/loggers/**"], languageOptions: { globals: globals.node } },
  { files: ["**/page/assets/*.js", "**/p5/*.js"], languageOptions: { sourceType: "script" } },
];
