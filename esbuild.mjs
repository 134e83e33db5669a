import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { build } from 'esbuild';

const require = createRequire(import.meta.url);

const isForDebugging = process.argv.includes('--debug');

/** The engine needs only ts-morph's `ts` to start. The editing API is loaded by `await import('ts-morph')`. */
const leanTsMorph = {
  name: 'lean-ts-morph',
  setup(plugin) {
    plugin.onResolve({ filter: /^ts-morph$/ }, ({ kind }) =>
      kind === 'import-statement' ? { path: 'ts', namespace: 'compiler' } : undefined,
    );
    // The copy spares every `ts.` access three getters.
    plugin.onLoad({ filter: /^ts$/, namespace: 'compiler' }, () => ({
      contents: `import { ts as compiler } from '@ts-morph/common'; export const ts = { ...compiler };`,
      resolveDir: '.',
    }));
    plugin.onLoad({ filter: /ts-morph-common\.js$/ }, ({ path }) => ({
      contents: withoutLibFiles(readFileSync(path, 'utf8')),
    }));
  },
};

const options = {
  plugins: [leanTsMorph],
  bundle: true,
  minify: !isForDebugging,
  sourcemap: isForDebugging,
  platform: 'node',
  target: 'node20',
  alias: {
    // The default build of each of these hides an import from the bundler.
    'jsonc-parser': 'jsonc-parser/lib/esm/main.js',
    tinyglobby: require.resolve('tinyglobby'),
  },
  external: ['vscode', './formatter', './live-client'],
  // A bundle that is loaded on demand is required, so that loading it lets no other request in.
  supported: { 'dynamic-import': false },
  logLevel: 'warning',
};

const entryPoints = {
  engine: 'server/engine.cjs',
  formatter: 'server/src/fixes/edits/formatter.ts',
  'live-client': 'server/src/measure/live-client.ts',
  extension: 'client/extension.ts',
};
const { metafile } = await build({ ...options, entryPoints, outdir: 'dist', metafile: true });
writeFileSync('dist/engine.js', inAscii(readFileSync('dist/engine.js', 'utf8')));
writeFileSync('dist/eslint.js', `module.exports = require('./engine.js').eslintPlugin();\n`);
writeFileSync('dist/cli.js', readFileSync('server/launch.cjs'), { mode: 0o755 });
writeFileSync('dist/third-party-licences.txt', licencesOf(Object.keys(metafile.inputs)));
const schema = await configurationSchema();
writeFileSync('dist/schema.json', JSON.stringify(schema, null, 2));
writeFileSync('dist/completion-schema.json', JSON.stringify(schema, withoutChecks, 2));

/** Only a type checker reads the text of lib.d.ts and its like, which would add 3 MB. */
function withoutLibFiles(source) {
  const lean = source.replace(/^const libFiles = \[\{$[^]*?^\s*\}\];$/m, 'const libFiles = [];');
  if (lean === source)
    throw new Error('@ts-morph/common no longer keeps its lib files where the build looks for them.');
  return lean;
}

/** esbuild leaves Chinese in a regular expression as it is, and Node then holds the whole bundle at two bytes a character. */
function inAscii(code) {
  return code.replace(/[\u0080-\uffff]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** The server reports the mistakes in a configuration, so VS Code's own JSON support is left only to complete it. */
function withoutChecks(_key, value) {
  if (typeof value?.type !== 'string') return value;
  const { description, properties, items, allowComments, allowTrailingCommas } = value;
  const examples = value.enum ?? { boolean: [true, false], object: [{}], array: [[]] }[value.type];
  return { description, default: value.default, examples, properties, items, allowComments, allowTrailingCommas };
}

async function configurationSchema() {
  await build({ ...options, entryPoints: ['server/src/config/schema.ts'], outfile: '.scratch/schema.cjs' });
  return require('./.scratch/schema.cjs').jsonSchema();
}

/** The bundles hold other people's code, whose licences ask for their text to go with it. */
function licencesOf(inputs) {
  const folders = new Set(inputs.flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []));
  const notices = [...folders].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
    const files = readdirSync(folder).filter((file) => /^licen[cs]e/i.test(file));
    return [`${name} ${version} (${license})`, ...files.map((file) => readFileSync(`${folder}/${file}`, 'utf8'))].join(
      '\n\n',
    );
  });
  // ts-morph carries the TypeScript compiler.
  return [...notices, `TypeScript\n\n${readFileSync('node_modules/typescript/LICENSE.txt', 'utf8')}`].join('\n\n\n');
}
