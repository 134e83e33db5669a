// Writes one VS Code snippet file per client from the sources in patterns/. docs/snippets.md describes their format.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const CLIENT_TITLES = { ioredis: 'ioredis', 'node-redis': 'node-redis', upstash: 'Upstash' };

const inFolder = (name) => new URL(name, import.meta.url);
const read = (name) => readFileSync(inFolder(name), 'utf8').trimEnd().split(/\r?\n/);

/** The text of each shipped file, by its name. */
export function snippetFiles() {
  const patterns = readdirSync(inFolder('patterns')).filter((file) => file.endsWith('.ts'));
  return Object.fromEntries(
    Object.keys(CLIENT_TITLES).map((client) => {
      const snippets = patterns.sort().flatMap((file) => snippetEntries(file, client));
      return [`${client}.json`, `${JSON.stringify(Object.fromEntries(snippets), null, 2)}\n`];
    }),
  );
}

/** One entry, or none when the pattern has nothing for this client. */
function snippetEntries(file, client) {
  const [heading, ...code] = linesFor(`patterns/${file}`, client);
  if (heading === undefined) return [];
  const description = /^\/\/ #description (.+)/.exec(heading)?.[1];
  if (!description) throw new Error(`patterns/${file} must start with a #description.`);
  const prefix = `redis-${file.replace(/\.ts$/, '')}-${client}`;
  const body = withTabStops(code.join('\n')).replace(/^(?: {2})+/gm, (indent) => '\t'.repeat(indent.length / 2));
  return [[prefix, { prefix, description: `${CLIENT_TITLES[client]}: ${description}`, body: body.split('\n') }]];
}

/** Carries out `#if`, `#else`, `#endif` and `#include`. */
function linesFor(file, client) {
  const lines = [];
  const conditions = [];
  for (const line of read(file)) {
    const [, indent, directive, operand] = /^( *)\/\/ #(if|else|endif|include)\b ?(.*)/.exec(line) ?? [];
    if (directive === 'if') conditions.push(clientsIn(operand, file).includes(client));
    else if (directive === 'else') conditions.push(!conditions.pop());
    else if (directive === 'endif') conditions.pop();
    else if (conditions.includes(false)) continue;
    else if (directive !== 'include') lines.push(line);
    else lines.push(...linesFor(`parts/${operand}.ts`, client).map((included) => included && indent + included));
  }
  if (conditions.length > 0) throw new Error(`${file} has an #if with no #endif.`);
  return lines;
}

function clientsIn(list, file) {
  const clients = list.split(' ');
  const unknown = clients.find((client) => !(client in CLIENT_TITLES));
  if (unknown !== undefined) throw new Error(`${file} names an unknown client: "${unknown}".`);
  return clients;
}

/** Turns `$word` and `$600` into tab stops, `$Word` into a capitalised mirror, and escapes the rest. */
function withTabStops(code) {
  const defaults = [];
  const marked = code.replace(/\$([A-Za-z][a-z]*|\d+)|[$\\]/g, (match, word) => {
    if (!word) return `\\${match}`;
    const value = word.toLowerCase();
    const stop = defaults.indexOf(value) + 1;
    if (stop > 0) return word === value ? `\${${stop}}` : `\${${stop}/(.*)/\${1:/capitalize}/}`;
    if (word !== value) throw new Error(`$${value} must come before $${word}.`);
    return `\${${defaults.push(value)}:${value}}`;
  });
  return `${marked}\n$0`;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const [name, text] of Object.entries(snippetFiles())) writeFileSync(inFolder(name), text);
}
