/**
 * Makes a module of a package, such as any Python's `asyncio/locks.py`, work outside it. It then imports the
 * rest from the package that is installed. Its lines keep their numbers.
 */
export function standAlone(text: string, packageName: string | undefined): string {
  if (!packageName) return text;
  return text.replace(
    /^([ \t]*from )\.(\w[\w.]*)?(?= import\b)/gm,
    (_, from, module) => `${from}${packageName}${module ? `.${module}` : ""}`,
  );
}
