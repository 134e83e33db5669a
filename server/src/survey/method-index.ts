const METHOD_CALL = /\.[A-Za-z_$][\w$]*(?=\s*(?:\?\.)?[(<]|\.(?:bind|call|apply)\()/g;
/** A method that more files than this call is found through what holds it, and not by its name. */
const MAX_CALLERS = 40;

/** The files that call a method of some name, from text alone. It only grows: a stale entry costs a look. */
export class MethodIndex {
  private readonly callers = new Map<string, string[]>();

  /** Returns the names that the file calls, each after a dot. */
  note(file: string, text: string): Set<string> {
    const names = new Set(text.match(METHOD_CALL));
    for (const name of names) {
      const files = this.callers.get(name);
      // A slice of a text would keep the whole of it in memory.
      if (!files) this.callers.set(Buffer.from(name).toString(), [file]);
      else if (files.length <= MAX_CALLERS && !files.includes(file)) files.push(file);
    }
    return names;
  }

  /** Nothing for a common name. */
  callersOf(name: string): string[] | undefined {
    const files = this.callers.get(`.${name}`) ?? [];
    return files.length > MAX_CALLERS || !/^[\w$]+$/.test(name) ? undefined : files;
  }
}
