/** People type inside a function, so each edit changes the text before a statement in the middle of the file. */
export function editsOf(text) {
  const statements = Array.from(
    text.matchAll(/(?<=[;{]\s*\n[ \t]+)(?:const|let|return|await|if)\b/g),
    ({ index }) => index,
  );
  const typedAt = statements[Math.floor(statements.length / 2)] ?? text.length;
  const typed = (line) => `${text.slice(0, typedAt)}${line}\n${text.slice(typedAt)}`;
  return { statement: (count) => typed(`void ${count};`), comment: (count) => typed(`// note ${count}`) };
}
