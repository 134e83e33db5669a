#!/usr/bin/env node
// The command and the ESLint plugin share one bundle, so that the package holds the compiler once.
if (require.main === module) require('./src/cli/main');
else module.exports = require('./src/eslint/plugin').plugin;
