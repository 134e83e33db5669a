import { format } from 'prettier';
import { ts } from 'ts-morph';
import { describe, expect, it } from 'vitest';
import { isAtLeastLevel } from '../../server/src/settings/settings';
import { applyEdits } from '../../server/src/fixes/edits/edit';
import { parseSource, syntaxErrors } from '../../server/src/syntax/parse';
import { isSourcePath, joinPath } from '../../server/src/workspace/paths';
import { type ClientName, dedent, hasImport, sourceFor } from './clients';
import { type Disguised, DISGUISES } from './disguises';
import { applyFixTo, lintText, SAMPLES, type Setting, withOffers } from './lint';
import { typeErrors } from './type-check';
import { UNFOLLOWED } from './unfollowed';

/** For each rule and disguise, which keeps the suite quick. Each disguise takes other hits than the one before. */
const MOST_DISGUISED = Number(process.env.DISGUISED_HITS ?? 2);

interface Sample extends Setting {
  /** Each expected finding of the rule stands between « and ». */
  code: string;
  /** By default ioredis 5. */
  clients?: ClientName[];
}

interface Quiet extends Sample {
  /** A quiet sample in which nothing is recognised would pass whatever the rule did, so it has to say that it means to. */
  hasNoCall?: boolean;
}

interface Hit extends Sample {
  /** For each fix of the first finding, in order, text that the fixed file contains. Left out, there must be no fix. */
  fixed?: string | string[];
  title?: RegExp;
  safe?: boolean;
  /** Whether the first fix is left out of bulk fixing. */
  manual?: boolean;
  severity?: string;
  message?: RegExp;
}

/**
 * The one harness for source rules. Besides what a sample states, every fix must parse, remove or soften its finding,
 * bring no new error or warning, keep the comments, follow CRLF line ends, leave Prettier nothing to
 * change, and compile against the real typings. Hits are also run in each of the `DISGUISES`.
 */
export function testRule(
  rule: string,
  samples: {
    hits: Record<string, Hit | string>;
    quiet: Record<string, Quiet | string>;
    /** For a rule that judges how clients are made, whose samples need no command. */
    isAboutClients?: boolean;
  },
) {
  const toCompile = new Map<string, string>();

  describe(rule, () => {
    for (const { name, client, sample, marked } of expand(samples.hits)) {
      it(`reports ${name}`, async () => {
        const fixedTexts = checkHit(rule, marked, sample);
        if (sample.fixed) await checkLayout(rule, marked.replace(/[«»]/g, ''), sample);
        for (const text of fixedTexts) {
          const folder = joinPath(SAMPLES, `${name.replace(/\W+/g, '-')}-${toCompile.size}`);
          const others = Object.entries(sample.files ?? {}).filter(([file]) => isSourcePath(file));
          for (const [file, code] of others) toCompile.set(joinPath(folder, file), pointedAt(client, code));
          toCompile.set(joinPath(folder, sample.file ?? 'sample.ts'), text);
        }
      });
    }
    for (const { name, sample, marked } of expand(samples.quiet)) {
      it(`is quiet on ${name}`, () => {
        expect(parseErrors(marked, sample)).toEqual([]);
        if (!samples.isAboutClients && !sample.hasNoCall) {
          expect(lintText(marked, sample).calls.length, 'recognised calls').toBeGreaterThan(0);
        }
        expect(markFindings(rule, marked, sample)).toBe(marked);
      });
    }
    for (const [turn, [how, disguise]] of Object.entries(DISGUISES).entries()) {
      const isFollowed = (name: string) => !UNFOLLOWED[how][rule] && !UNFOLLOWED[how][`${rule}: ${name}`];
      const disguised = disguisedHits(samples.hits, disguise, isFollowed, turn * MOST_DISGUISED);
      if (disguised.length === 0) continue;
      it(`reports the same ${how}`, () => {
        const lost = disguised.filter((hit) => !isReported(rule, hit)).map(({ name }) => name);
        expect(lost, `mend the rule, or say why not in unfollowed.ts: ${lost.join('; ')}`).toEqual([]);
      });
    }
    if (Object.values(samples.hits).some((hit) => typeof hit !== 'string' && hit.fixed)) {
      it('has fixes that compile under strict', () => expect(typeErrors(toCompile)).toEqual([]));
    }
  });
}

function* expand<S extends Sample>(samples: Record<string, S | string>) {
  for (const [title, written] of Object.entries(samples)) {
    const given = (typeof written === 'string' ? { code: written } : written) as S;
    for (const client of given.clients ?? ['ioredis5' as const]) {
      const files = Object.entries(given.files ?? {}).map(([file, code]) => [file, pointedAt(client, dedent(code))]);
      const marked = sourceFor(client, dedent(given.code), { isJavaScript: /\.[cm]?jsx?$/.test(given.file ?? '') });
      const name = given.clients ? `${title} (${client})` : title;
      yield { name, client, marked, sample: { ...given, files: Object.fromEntries(files) } };
    }
  }
}

/** A few hits that use the harness's own ioredis client, from the `first` on and round again, each written another way. */
function disguisedHits(
  hits: Record<string, Hit | string>,
  disguise: (code: string) => Disguised | undefined,
  isFollowed: (name: string) => boolean,
  first: number,
) {
  const disguised: { name: string; files: Disguised; config?: object }[] = [];
  const all = Object.entries(hits);
  for (const [name, written] of all.map((_, at) => all[(first + at) % all.length])) {
    const {
      code,
      clients = ['ioredis5'],
      file,
      files,
      config,
    }: Hit = typeof written === 'string' ? { code: written } : written;
    const isPlain = clients.includes('ioredis5') && !hasImport(code) && !file && !files;
    const made =
      isPlain && isFollowed(name) && disguised.length < MOST_DISGUISED && disguise(dedent(code).replace(/[«»]/g, ''));
    if (made) disguised.push({ name, files: made, config });
  }
  return disguised;
}

/** A fault that a wrapper has whatever it is passed is reported in the wrapper. */
function isReported(rule: string, { files, config }: { files: Disguised; config?: object }) {
  return Object.entries(files).some(([file, text]) => findingsOf(rule, text, { file, files, config }).length > 0);
}

function pointedAt(client: ClientName, code: string) {
  return hasImport(code) ? sourceFor(client, code) : code;
}

function findingsOf(rule: string, text: string, setting: Setting) {
  return withOffers(lintText(text, setting)).filter((finding) => finding.rule === rule);
}

function markFindings(rule: string, text: string, setting: Setting) {
  const marks = findingsOf(rule, text, setting).flatMap(({ start, end }) => [
    { start, end: start, text: '«' },
    { start: end, end, text: '»' },
  ]);
  return applyEdits(text, marks);
}

function checkHit(rule: string, marked: string, hit: Hit): string[] {
  const text = marked.replace(/[«»]/g, '');
  expect(marked, 'a hit marks its finding').not.toBe(text);
  expect(markFindings(rule, text, hit)).toBe(marked);

  const findings = findingsOf(rule, text, hit);
  const [first] = findings;
  if (hit.severity) expect(first.severity).toBe(hit.severity);
  if (hit.message) expect(first.message).toMatch(hit.message);
  const expected = [hit.fixed ?? []].flat().map((code) => dedent(code).trim());
  expect(first.fixes().map(({ title }) => title)).toHaveLength(expected.length);
  for (const [index, { edits }] of first.fixes().entries()) expect(applyEdits(text, edits)).toContain(expected[index]);
  if (hit.manual !== undefined) expect(first.fixes()[0].isManual ?? false).toBe(hit.manual);
  if (hit.title) expect(first.fixes()[0].title).toMatch(hit.title);
  if (hit.safe !== undefined) expect(first.fixes()[0].safe).toBe(hit.safe);

  const crlfText = text.replaceAll('\n', '\r\n');
  const crlfFindings = findingsOf(rule, crlfText, hit);
  const fixedTexts = findings.flatMap((finding, position) =>
    finding.fixes().map(({ edits }, index) => {
      const fixed = applyEdits(text, edits);
      checkFixed(finding, text, fixed, hit);
      const crlfFixed = applyEdits(crlfText, crlfFindings[position].fixes()[index].edits);
      expect(crlfFixed, 'the same fix with CRLF').toBe(fixed.replaceAll('\n', '\r\n'));
      return fixed;
    }),
  );
  return [...new Set(fixedTexts)];
}

async function checkLayout(rule: string, written: string, setting: Setting) {
  if (parseErrors(written, setting).length > 0) return;
  const options = { filepath: setting.file ?? 'sample.ts' };
  const text = await format(written, options);
  for (const fix of findingsOf(rule, text, setting).flatMap((finding) => finding.fixes())) {
    const fixed = await applyFixTo(text, fix.edits, setting);
    expect(fixed, `"${fix.title}" under Prettier`).toBe(await format(fixed, options));
  }
}

function checkFixed({ rule, severity }, before: string, after: string, setting: Setting) {
  expect(parseErrors(after, setting).length, `syntax errors in\n${after}`).toBeLessThanOrEqual(
    parseErrors(before, setting).length,
  );
  const remaining = (text: string) =>
    findingsOf(rule, text, setting).filter((each) => isAtLeastLevel(each.severity, severity));
  expect(remaining(after).length, `the finding is gone from\n${after}`).toBeLessThan(remaining(before).length);

  const recommended = { ...setting, config: { ...setting.config, preset: 'recommended' } };
  const serious = (text: string) =>
    lintText(text, recommended).findings.flatMap((each) =>
      isAtLeastLevel(each.severity, 'warning') ? [each.rule] : [],
    );
  const known = serious(before);
  const added = serious(after).filter((each) => !known.includes(each) || !known.splice(known.indexOf(each), 1));
  expect(added, `new errors or warnings in\n${after}`).toEqual([]);

  const tree = parseSource(setting.file ?? 'sample.ts', before)!;
  for (const { pos, end } of commentsBeforeTokens(tree)) expect(after).toContain(before.slice(pos, end));
}

/** As the compiler sees them, and not by the product's own search. */
function commentsBeforeTokens(node: ts.Node): ts.CommentRange[] {
  if (ts.isJsxText(node) || ts.isJSDoc(node)) return [];
  if (!ts.isToken(node)) return node.getChildren().flatMap(commentsBeforeTokens);
  const { text } = node.getSourceFile();
  return [
    ...(ts.getTrailingCommentRanges(text, node.pos) ?? []),
    ...(ts.getLeadingCommentRanges(text, node.pos) ?? []),
  ];
}

function parseErrors(text: string, { file = 'sample.ts' }: Setting) {
  return syntaxErrors(parseSource(file, text)!).map((error) => error.messageText);
}
