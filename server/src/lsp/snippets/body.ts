// Changes to a snippet's body, which has only the kinds of tab stop that snippets/build.mjs writes.

const TAB_STOP = /\\([$\\}])|\$\{(\d+)(?::((?:\\.|[^\\}])*)|\/\(\.\*\)\/\$\{1:\/(\w+)\}\/)?\}|\$0/g;
const EXPORT = /^export (?=(?:async )?(?:function|const) ((?:\w|\$\{[^{}]*(?:\{[^{}]*\}\/)?\})+))/gm;

export function withApplication(body: string, segment: string): string {
  // The segment stands in a template literal.
  const text = segment.replace(/\$+\{/g, '{').replace(/[$\\}]/g, '\\$&');
  return body.replace(/(?<=\$\{\d+:)app(?=\})/, () => text);
}

export function asCommonJs(body: string): string {
  const names = Array.from(body.matchAll(EXPORT), ([, name = '']) => name.replace(/^\$\{(\d+):\w+\}/, '${$1}'));
  const exports = names.map((name) => `module.exports.${name} = ${name};\n`).join('');
  return body
    .replace(EXPORT, '')
    .replace(
      /^import (\{.*\}) from ('.*');$/gm,
      (_, bindings: string, from: string) => `const ${bindings.replaceAll(' as ', ': ')} = require(${from});`,
    )
    .replace(/\$0$/, () => `\n${exports}$0`);
}

/** For an editor that cannot change a mirror's case: each such name becomes a tab stop of its own. */
export function withoutTransforms(body: string): string {
  const stops = [...body.matchAll(TAB_STOP)];
  const last = Math.max(...stops.map(([, , stop]) => Number(stop ?? 0)));
  const added: string[] = [];
  return body.replace(TAB_STOP, (whole, _escaped, stop: string, _text, transform: string | undefined) => {
    if (!transform) return whole;
    if (added.includes(whole)) return `\${${last + added.indexOf(whole) + 1}}`;
    const text = stops.find((each) => each[2] === stop && each[3])?.[3] ?? '';
    const name = transform === 'pascalcase' ? text.charAt(0).toUpperCase() + text.slice(1) : text;
    return `\${${last + added.push(whole)}:${name}}`;
  });
}

/** For an editor with no tab stops: the text with every default in its place. */
export function asPlainText(body: string): string {
  const defaults = new Map<string, string>();
  return withoutTransforms(body).replace(TAB_STOP, (_, escaped?: string, stop?: string, text?: string) => {
    if (stop === undefined) return escaped ?? '';
    if (text !== undefined) defaults.set(stop, text.replace(/\\(.)/g, '$1'));
    return defaults.get(stop) ?? '';
  });
}
