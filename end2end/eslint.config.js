import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  {
    files: ["**/*.ts"],
    extends: [js.configs.recommended, typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
  },
  {
    files: ["public/*.js"],
    extends: [js.configs.recommended],
    languageOptions: { globals: globals.browser },
  },
  {
    // These are pasted into one generated module, whose other parts use their names and supply these.
    files: ["crates/codegen/src/script/*.js"],
    extends: [js.configs.recommended],
    languageOptions: {
      sourceType: "script",
      globals: { assign: false, cancel: false, enqueueActions: false, guards: false },
    },
    rules: { "no-unused-vars": ["error", { vars: "local" }] },
  },
);
