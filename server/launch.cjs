#!/usr/bin/env node
// The command. V8's flags and Node's compile cache apply only to what is loaded after them, so they are set here.
const { enableCompileCache } = require('node:module');
const { homedir } = require('node:os');
const path = require('node:path');
const { setFlagsFromString } = require('node:v8');

const isServer = process.argv[2] === 'lsp';
// Inlining the parser's functions, and sharing small collections among threads, cost more CPU than they win back.
setFlagsFromString('--no-turbo-inlining --no-parallel-scavenge --sparkplug');
// A growing young generation saves a long check a fifth of its time, and would cost an idle server, or a scan, memory for good.
if (isServer || process.argv[2] === 'measure') setFlagsFromString('--semi-space-growth-factor=1');
// Most code runs too briefly to repay the optimising compiler, and an edit's most of all. Later versions wait by themselves.
if (isServer) setFlagsFromString('--no-opt');
else if (process.versions.node.startsWith('20.')) setFlagsFromString('--interrupt-budget=500000');

// Node's default is the shared temporary folder. Before Node 22.1 there is no cache.
const cacheHome = process.env.XDG_CACHE_HOME || process.env.LOCALAPPDATA || path.join(homedir(), '.cache');
if (path.isAbsolute(cacheHome))
  enableCompileCache?.(path.join(cacheHome, 'redis-lint', isServer ? 'server' : 'command'));
require('./engine.js').runCommand();
