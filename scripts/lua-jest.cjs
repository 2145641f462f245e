// Jest transform: importing a .lua file gives its text, as in the build.
exports.process = (source) => ({ code: `module.exports = ${JSON.stringify(source)};` });
