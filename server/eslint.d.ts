import type { ESLint, Linter } from 'eslint';

declare const plugin: ESLint.Plugin & { configs: Record<'recommended' | 'strict', Linter.Config> };
export = plugin;
