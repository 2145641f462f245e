// For `tsx --require`.
const { EXTENSIONS, textOf } = require('./embed.cjs');

for (const extension of EXTENSIONS) {
  require.extensions[extension] = (module, path) => {
    module.exports = textOf(path);
  };
}
