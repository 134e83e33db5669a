import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { build } from 'esbuild';

const require = createRequire(import.meta.url);

const LIB_FILES = /const libFiles = \[\{[^]*?\n {4}\}\];/;

/** No type checker runs, so the 3 MB of lib.d.ts text that ts-morph carries is dead weight. */
const withoutLibFiles = {
  name: 'without-lib-files',
  setup(bundler) {
    bundler.onLoad({ filter: /ts-morph-common\.js$/ }, ({ path }) => {
      const source = readFileSync(path, 'utf8');
      if (!LIB_FILES.test(source)) throw new Error('ts-morph no longer keeps its lib files where the build expects.');
      return { contents: source.replace(LIB_FILES, 'const libFiles = [];') };
    });
  },
};

const options = {
  bundle: true,
  minify: true,
  platform: 'node',
  target: 'node20',
  // The default build of each of these hides an import from the bundler.
  alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js', tinyglobby: require.resolve('tinyglobby') },
  external: ['vscode'],
  plugins: [withoutLibFiles],
  logLevel: 'warning',
};

const entryPoints = { cli: 'server/src/cli/main.ts', extension: 'client/extension.ts' };
const { metafile } = await build({ ...options, entryPoints, outdir: 'dist', metafile: true });
writeFileSync('dist/third-party-licences.txt', licencesOf(Object.keys(metafile.inputs)));
writeFileSync('dist/schema.json', JSON.stringify(await configurationSchema(), null, 2));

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
