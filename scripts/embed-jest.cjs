// A Jest transform.
const { createHash } = require('node:crypto');
const { textOf } = require('./embed.cjs');

exports.process = (_, path) => ({ code: `module.exports = ${JSON.stringify(textOf(path))};` });

// Jest's own key would miss a change in a file that this one imports.
exports.getCacheKey = (_, path) => createHash('sha1').update(textOf(path)).digest('hex');
