export default {
  extends: "stylelint-config-recommended",
  // The sheets are ordered by component, and unrelated components share element and class names.
  rules: { "no-descending-specificity": null },
};
