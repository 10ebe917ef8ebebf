// npx installs the plugin beside ESLint, not beside this file.
const compat = require.main.require("eslint-plugin-compat");

// The plugin sees what is reached from a global name, so it misses these members of elements.
const members = /^(aria[A-Z]\w+|role|inert|requestSubmit|checkVisibility|showPicker|\w+Popover)$/;

module.exports = {
  plugins: { compat },
  // The wake lock is asked for only where it exists.
  settings: { polyfills: ["navigator.wakeLock"] },
  rules: {
    "compat/compat": "error",
    "no-restricted-syntax": [
      "error",
      ...[
        `MemberExpression[property.name=${members}]`,
        "MemberExpression[object.name=/^(AbortSignal|URL)$/][property.name=/^(timeout|any|canParse|parse)$/]",
        "Literal[value=/:has\\(/]",
        "TemplateElement[value.raw=/:has\\(/]",
      ].map((selector) => ({ selector, message: "iOS 15.4 or Firefox 115 lacks this." })),
    ],
  },
};
