const words = (text) => text.trim().split(/\s+/);

export default {
  plugins: ["stylelint-browser-compat"],
  rules: {
    "plugin/browser-compat": [
      true,
      {
        browserslist: ["safari 15", "ios_saf 15.0", "chrome 100"],
        allow: {
          // Without these, a browser draws its own focus ring, and chooses its own colours.
          features: words(`
            selectors.focus-visible properties.outline properties.accent-color
            selectors.selection at-rules.media.forced-colors`),
        },
      },
    ],
    // The plugin overlooks some newer functions, units and values, and nesting.
    "function-allowed-list": words(`
      var calc min max clamp minmax repeat attr env url rgb hsl cubic-bezier inset polygon
      /^(repeating-)?(linear|radial|conic)-gradient$/ /^(translate|scale|rotate)[XY]?$/`),
    "unit-allowed-list": words("px em rem ch % fr vw vh vmin vmax deg turn s ms"),
    "max-nesting-depth": 0,
    // The last is a number with two points, which the next rule misses beside a var().
    "declaration-property-value-disallowed-list": { "/./": [/subgrid/, /anywhere/, /\.\d+\./] },
    "declaration-property-value-no-unknown": true,
    "property-no-unknown": true,
  },
};
