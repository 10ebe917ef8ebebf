plugins: [stylelint-no-unsupported-browser-features]
rules:
  plugin/no-unsupported-browser-features:
    - true
    - ignorePartialSupport: true
      # Nothing depends on these.
      ignore:
        - css-overscroll-behavior
        - css-resize
        - css-scrollbar
        - css3-cursors
        - css3-cursors-grab
        - extended-system-fonts
        - text-size-adjust
  # What the plugin does not look for, or takes for partly supported.
  at-rule-disallowed-list: [container, property, scope, starting-style]
  function-disallowed-list: [color-mix, light-dark]
  unit-disallowed-list: [lh, rlh]
  declaration-property-value-disallowed-list:
    /^overflow/: [/clip/]
