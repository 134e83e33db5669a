import { defineConfig } from 'vitest/config';

const INSTALLED = '**/node_modules/**';
const NEED_MORE_THAN_NODE = [
  'test/real-redis/**/*.test.ts',
  'test/differential/**/*.test.ts',
  'test/package/**/*.test.ts',
  'test/editor/**/*.test.ts',
];

// Without isolation a worker parses the clients' typings once, not once per test file.
const shared = { isolate: false, testTimeout: 180_000, hookTimeout: 180_000 };

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      {
        test: { ...shared, name: 'unit', include: ['test/**/*.test.ts'], exclude: [INSTALLED, ...NEED_MORE_THAN_NODE] },
      },
      // A real server or browser can miss a deadline on a busy machine. The report marks a test that needed its second try.
      { test: { ...shared, name: 'integration', include: NEED_MORE_THAN_NODE, retry: 1 } },
    ],
  },
});
