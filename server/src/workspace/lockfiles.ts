import path from 'node:path';
import { type Dependency, DEPENDENCY_FIELDS, field, textField } from './manifest';
import { joinPath, relativePath } from './paths';
import type { Project } from './project';
import { readYaml } from './workspaces';

// A lockfile has megabytes, so each reader searches its text, and parses at most the part that it needs.

interface Question {
  name: string;
  range: string;
  /** The path from the lockfile to the package that asks, which is empty at the root. */
  member: string;
  memberName: string | undefined;
  /** Parses something of the lockfile once, however many packages ask. */
  once(parse: () => unknown): unknown;
}

const READERS: Record<string, (text: string, question: Question) => string | undefined> = {
  'pnpm-lock.yaml': fromPnpm,
  'yarn.lock': fromYarn,
  'bun.lock': fromBun,
  'npm-shrinkwrap.json': fromNpm,
  'package-lock.json': fromNpm,
};

/** The version that the nearest lockfile holds for a dependency. */
export function lockedVersion(project: Project, name: string, { folder, range }: Dependency): string | undefined {
  return project.layoutFact(`locked ${folder} ${name}`, () => {
    const manifest = joinPath(folder, 'package.json');
    const [file] = Object.keys(READERS)
      .flatMap((lockfile) => project.filesAbove(manifest, lockfile))
      .sort((a, b) => path.dirname(b).length - path.dirname(a).length);
    if (file === undefined) return undefined;
    const found = READERS[path.basename(file)]?.(project.largeText(file), {
      name,
      range,
      member: relativePath(path.dirname(file), folder),
      memberName: textField(project.json(manifest), 'name'),
      once: (parse) => project.layoutFact(`lockfile ${file}`, parse),
    });
    // pnpm and Bun write the package's name before the version, and pnpm its peers after it.
    return /(?:^|[@/])(\d+\.\d+\.\d+(?:-[\w.]+)?)(?:$|[(_+])/.exec(found ?? '')?.[1];
  });
}

function fromNpm(text: string, { name, member, once }: Question): string | undefined {
  const folders = member.split('/').filter(Boolean);
  for (let depth = folders.length; depth >= 0; depth--) {
    const key = [...folders.slice(0, depth), 'node_modules', name].join('/');
    const entry = new RegExp(String.raw`"${literal(key)}"\s*:\s*\{[^{}]*?"version"\s*:\s*"([^"]+)"`).exec(text);
    if (entry) return entry[1];
  }
  if (!/"lockfileVersion"\s*:\s*1\b/.test(text)) return undefined;
  const tree = once(() => {
    try {
      return JSON.parse(text) as unknown;
    } catch {
      // A file in the middle of a merge says nothing.
      return undefined;
    }
  });
  return textField(tree, 'dependencies', name, 'version');
}

function fromPnpm(text: string, { name, member, once }: Question): string | undefined {
  const head = once(() => {
    // pnpm may lock its own version in a document of its own, which comes first.
    const document = text.split(/^---\s*$/m).findLast((part) => part.trim()) ?? '';
    return readYaml(document.split(/^packages:/m, 1)[0] ?? '');
  });
  const importer = field(head, 'importers', member || '.') ?? (member ? undefined : head);
  const entry = DEPENDENCY_FIELDS.map((kind) => field(importer, kind, name)).find(Boolean);
  return textField(entry) ?? textField(entry, 'version');
}

function fromYarn(text: string, { name, range }: Question): string | undefined {
  const descriptor = `${literal(name)}@(?:npm:)?${literal(range)}`;
  const heading = String.raw`^(?:\S.*, )?"?${descriptor}"?(?:, .*)?:\r?\n`;
  return new RegExp(String.raw`${heading}(?:  .*\r?\n)*?  version:? "?([^"\s]+)`, 'm').exec(text)?.[1];
}

function fromBun(text: string, { name, member, memberName }: Question): string | undefined {
  const keys = member && memberName ? [`${memberName}/${name}`, name] : [name];
  return keys
    .map((key) => new RegExp(String.raw`"${literal(key)}"\s*:\s*\[\s*"([^"]+)"`).exec(text)?.[1])
    .find(Boolean);
}

function literal(text: string): string {
  return text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');
}
