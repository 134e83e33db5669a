import { isLintable, lintFile } from '../../server/src/linter';
import { surveysOf } from '../../server/src/survey/surveys';
import { discoverFiles } from '../../server/src/workspace/discovery';
import { Project } from '../../server/src/workspace/project';

/** Each operation and finding under a folder. With `parsesAll`, every file is a starting point, so no gate can lose one. */
export function everythingIn(root: string, parsesAll: boolean): string[] {
  const project = new Project();
  const { files } = discoverFiles(root, isLintable);
  const survey = surveysOf(project).of(`${root}/index.ts`);
  for (const file of parsesAll ? survey.listedFiles() : []) {
    survey.glances.get(file).isStart = true;
    survey.enqueue(file);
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
