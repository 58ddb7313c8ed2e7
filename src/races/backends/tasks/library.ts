/**
 * Makes a module of a package, such as any Python's `asyncio/locks.py`, work outside it. It then imports the
 * rest from the package that is installed. Its lines keep their numbers.
 */
export function standAlone(text: string, packageName: string | undefined): string {
  if (!packageName) return text;
  const absolute = text.replace(
    /^([ \t]*from )\.(\w[\w.]*)?(?= import\b)/gm,
    (_, from, module) => `${from}${packageName}${module ? `.${module}` : ""}`,
  );
  // Only Python 3.10 has this marker, by which its base class refuses a `loop`.
  if (!absolute.includes("loop=mixins._marker")) return absolute;
  return absolute
    .replaceAll("loop=mixins._marker", "loop=None")
    .replaceAll("super().__init__(loop=loop)", "super().__init__()");
}
