#!/usr/bin/env node
// The command. It is a file of its own because Node caches only what is compiled after it has been asked to.
const { enableCompileCache } = require('node:module');
const { homedir } = require('node:os');
const path = require('node:path');

// Node's default is the shared temporary folder. Before Node 22.1 there is no cache.
const cacheHome = process.env.XDG_CACHE_HOME || process.env.LOCALAPPDATA || path.join(homedir(), '.cache');
if (path.isAbsolute(cacheHome)) enableCompileCache?.(path.join(cacheHome, 'redis-lint'));
require('./engine.js').runCommand();
