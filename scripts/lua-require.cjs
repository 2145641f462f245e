// For `tsx --require`: importing a .lua file gives its text, as in the build.
const { readFileSync } = require('node:fs');

require.extensions['.lua'] = (module, path) => {
  module.exports = readFileSync(path, 'utf8');
};
