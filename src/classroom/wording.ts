/** The first few names, and how many more there are. */
export function listed(names: string[], most = 4): string {
  const shown =
    names.length > most ? [...names.slice(0, most - 1), `${names.length - most + 1} more`] : names;
  return new Intl.ListFormat("en-GB").format(shown);
}
