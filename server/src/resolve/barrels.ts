import type { ts } from 'ts-morph';
import { isRelative, resolveModule } from '../workspace/modules';
import type { Project } from '../workspace/project';

const STAR_EXPORT = /export\s*(?:type\s*)?\*\s*from/;
const PLAIN_EXPORT = /^export (?:(?:abstract|async|class|const|declare|enum|function|interface|let|type) )+([\w$]+)/gm;

/** One `export * from`. With no `path`, it names a package. */
export interface StarExport {
  specifier: string;
  importer: string;
  path?: string;
}

interface Members {
  all: StarExport[];
  /** By a name that the member's text seems to declare. */
  likely: Map<string, StarExport>;
}

type StarsOf = (file: ts.SourceFile) => string[];

/**
 * The modules behind a barrel's `export *` lines that may export a name: the likeliest first, and packages last.
 * A barrel may have hundreds, so their text decides which are worth parsing.
 */
export function* barrelMembers(
  project: Project,
  barrel: ts.SourceFile,
  name: string,
  starsOf: StarsOf,
): Generator<StarExport> {
  if (starsOf(barrel).length === 0) return;
  const { memo } = project;
  // Each is asked, so that an edit in one member concerns only those whose names it changes.
  const path = barrel.fileName;
  const members = (): Members => memo.of(`barrel ${path}`, () => listMembers(project, path, starsOf)).value;
  const best = memo.ask(`likely ${path} ${name}`, () => members().likely.get(name));
  if (best) yield best;
  yield* memo.ask(`exporters ${path} ${name}`, () => {
    const { all } = members();
    return [
      ...all.filter((member) => member.path !== undefined && project.text(member.path)?.includes(name)),
      ...all.filter((member) => member.path === undefined && !isRelative(member.specifier)),
    ];
  });
}

function listMembers(project: Project, barrel: string, starsOf: StarsOf): Members {
  const members: Members = { all: [], likely: new Map() };
  const barrels = new Set([barrel]);
  for (const importer of barrels) {
    const tree = project.tree(importer);
    for (const specifier of tree ? starsOf(tree) : []) {
      const member = { specifier, importer, path: resolveModule(project, importer, specifier) };
      members.all.push(member);
      const contents = member.path === undefined ? undefined : project.load(member.path);
      if (!member.path || !contents || !('text' in contents)) continue;
      const { names, hasStars } = glanceAt(contents);
      for (const name of names) if (!members.likely.has(name)) members.likely.set(name, member);
      if (hasStars) barrels.add(member.path);
    }
  }
  return members;
}

interface Glance {
  names: string[];
  hasStars: boolean;
}

const glances = new WeakMap<{ text: string }, Glance>();

function glanceAt(contents: { text: string }): Glance {
  let glance = glances.get(contents);
  if (!glance) {
    const names = Array.from(contents.text.matchAll(PLAIN_EXPORT), (match) => match[1] ?? '');
    glances.set(contents, (glance = { names, hasStars: STAR_EXPORT.test(contents.text) }));
  }
  return glance;
}
