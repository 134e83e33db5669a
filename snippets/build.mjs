// Writes a VS Code snippet file for each client and language from patterns/. docs/snippets.md describes the sources.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { transformSync } from 'esbuild';
import { toJavaScript } from './javascript.mjs';

const CLIENT_TITLES = { ioredis: 'ioredis', 'node-redis': 'node-redis', upstash: 'Upstash' };
/** By the suffix of their files. */
const LANGUAGES = { '': (code) => code, '-javascript': toJavaScript };
const WORDING = '../server/src/messages/en/snippets.ts';

const inFolder = (name) => new URL(name, import.meta.url);
const read = (name) => readFileSync(inFolder(name), 'utf8').trimEnd().split(/\r?\n/);

const { code: catalogue } = transformSync(read(WORDING).join('\n'), { loader: 'ts' });
const { snippets: wording } = await import(`data:text/javascript,${encodeURIComponent(catalogue)}`);

/** The text of each shipped file, by its name. */
export async function snippetFiles() {
  const patterns = readdirSync(inFolder('patterns')).filter((file) => file.endsWith('.ts'));
  const files = {};
  for (const client of Object.keys(CLIENT_TITLES)) {
    for (const [suffix, translate] of Object.entries(LANGUAGES)) {
      const snippets = await Promise.all(patterns.sort().map((file) => snippetEntries(file, client, translate)));
      files[`${client}${suffix}.json`] = `${JSON.stringify(Object.fromEntries(snippets.flat()), null, 2)}\n`;
    }
  }
  return files;
}

/** One entry, or none when the pattern has nothing for this client. VS Code shows its name beside the prefix. */
async function snippetEntries(file, client, translate) {
  const [heading, ...lines] = linesFor(`patterns/${file}`, client);
  if (heading === undefined) return [];
  const description = /^\/\/ #description (.+)/.exec(heading)?.[1];
  if (!description) throw new Error(`patterns/${file} must start with a #description.`);
  const pattern = file.replace(/\.ts$/, '');
  const purpose = wording.purposes[pattern];
  if (!purpose) throw new Error(`${WORDING} has no purpose for ${pattern}.`);
  const code = withTabStops(await translate(lines.join('\n')));
  const body = code.replace(/^(?: {2})+/gm, (indent) => '\t'.repeat(indent.length / 2)).split('\n');
  const title = CLIENT_TITLES[client];
  const entry = { prefix: `redis-${pattern}-${client}`, description: `${title}: ${description}`, body };
  return [[wording.row({ purpose, client: title }), entry]];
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

/** Turns `$word` and `$600` into tab stops, and escapes the rest. In a name, `user-profile` is respelled. */
function withTabStops(code) {
  const defaults = [];
  const marked = code.replace(/\$([A-Za-z][a-z]*|\d+)|[$\\]/g, (match, word, at) => {
    if (!word) return `\\${match}`;
    const value = word.toLowerCase();
    const stop = defaults.indexOf(value) + 1;
    const spelling = word !== value ? 'pascalcase' : /[A-Z]/.test(code[at + match.length] ?? '') && 'camelcase';
    if (stop > 0) return spelling ? `\${${stop}/(.*)/\${1:/${spelling}}/}` : `\${${stop}}`;
    if (spelling) throw new Error(`$${value} must stand alone before it is part of a name.`);
    return `\${${defaults.push(value)}:${value}}`;
  });
  return `${marked}\n$0`;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const [name, text] of Object.entries(await snippetFiles())) writeFileSync(inFolder(name), text);
}
