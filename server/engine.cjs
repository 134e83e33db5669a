// The command and the ESLint plugin share one bundle, so that the package holds the compiler once.
exports.runCommand = () => require('./src/cli/main');
exports.eslintPlugin = () => require('./src/eslint/plugin').plugin;
