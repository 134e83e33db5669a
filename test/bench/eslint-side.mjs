// What a team would otherwise use: ESLint, typescript-eslint and one small rule against KEYS.
// It lints the current folder, or with `serve`, each text that it is sent, as an editor's ESLint server does.
import { ESLint } from 'eslint';
import tseslint from 'typescript-eslint';

const [mode, types] = process.argv.slice(2);
const hasTypes = types === 'typed';

const noKeys = {
  create: (context) => ({
    'CallExpression > MemberExpression.callee[property.name=/^(keys|get|set)$/]'(callee) {
      if (isRedis(context, callee) && callee.property.name === 'keys')
        context.report({ node: callee.property, message: 'Use SCAN.' });
    },
  }),
};

function isRedis({ sourceCode }, callee) {
  if (!hasTypes) return /redis/i.test(sourceCode.getText(callee.object));
  const declarations = sourceCode.parserServices.getSymbolAtLocation(callee.property)?.declarations ?? [];
  return declarations.some((declaration) => declaration.getSourceFile().fileName.includes('/ioredis/'));
}

const parserOptions = hasTypes ? { projectService: true, disallowAutomaticSingleRunInference: true } : {};
const eslint = new ESLint({
  overrideConfigFile: true,
  allowInlineConfig: false,
  overrideConfig: [
    { ignores: ['**/*.d.ts'] },
    {
      files: ['**/*.{ts,tsx,mts,cts,js,jsx,mjs,cjs}'],
      languageOptions: { parser: tseslint.parser, parserOptions },
      plugins: { redis: { rules: { 'no-keys': noKeys } } },
      rules: { 'redis/no-keys': 'error' },
    },
  ],
});

if (mode === 'serve') {
  process.on('message', async (message) => {
    if (typeof message === 'string') return;
    const [{ messages }] = await eslint.lintText(message.text, { filePath: message.file });
    const fatal = messages.find((each) => each.fatal);
    if (fatal) throw new Error(`ESLint could not check the file: ${fatal.message}`);
    process.send('linted');
  });
  process.send('ready');
} else {
  await eslint.lintFiles('.');
}
