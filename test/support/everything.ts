import { indexesOf } from '../../server/src/indexing/indexes';
import { isLintable, lintFile } from '../../server/src/linter';
import { discoverFiles } from '../../server/src/workspace/discovery';
import { Project } from '../../server/src/workspace/project';

/** Each operation and finding under a folder. With `parsesAll`, every link leads into every file, so no outline can lose one. */
export function everythingIn(root: string, parsesAll: boolean): string[] {
  const project = new Project();
  const { files } = discoverFiles(root, isLintable);
  const indexes = indexesOf(project);
  const index = indexes.whilePaused(() => indexes.of(`${root}/index.ts`));
  if (parsesAll) {
    const { outlines } = index;
    const reachedBy = outlines.reachedBy.bind(outlines);
    outlines.starts = outlines.assigning = () => index.listedFiles();
    outlines.reachedBy = (link) => (link.kind === 'declaration' ? reachedBy(link) : index.listedFiles());
  }
  return files.flatMap((file) => {
    const { operations = [], findings = [] } = project.inPassing(file, () => lintFile(project, file));
    const name = file.slice(root.length + 1);
    return [
      ...operations.map(
        ({ command, key, node, origin }) => `${name}@${node.getStart()} ${origin} ${command} ${key?.shape}`,
      ),
      ...findings.map(({ rule, start }) => `${name}@${start} ${rule}`),
    ];
  });
}
