import { readFileSync } from 'node:fs';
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

await build({
  entryPoints: { cli: 'server/src/cli/main.ts', extension: 'client/extension.ts' },
  outdir: process.argv[2] ?? 'dist',
  bundle: true,
  minify: true,
  platform: 'node',
  target: 'node20',
  // The default build of each of these hides an import from the bundler.
  alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js', tinyglobby: require.resolve('tinyglobby') },
  external: ['vscode'],
  plugins: [withoutLibFiles],
  logLevel: 'warning',
});
