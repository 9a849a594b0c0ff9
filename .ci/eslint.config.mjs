import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/"] },
  js.configs.recommended,
  { files: ["**/*.mjs", "tests/it/**/*.js"], languageOptions: { globals: globals.node } },
  { files: ["assets/web/js/**/*.js", "src/server/http/docs/*.js", "tests/browser/*.mjs", "benches/studio*.mjs"], languageOptions: { globals: globals.browser } },
  {
    // Google calls its functions, and supplies its services.
    files: ["src/server/jobs/apps_script.js"],
    languageOptions: {
      sourceType: "script",
      globals: { PropertiesService: "readonly", ScriptApp: "readonly", SpreadsheetApp: "readonly", UrlFetchApp: "readonly", Utilities: "readonly" },
    },
    rules: { "no-unused-vars": ["error", { vars: "local" }] },
  },
];
