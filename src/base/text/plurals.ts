export function counted(count: number | bigint, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${Number(count) === 1 ? "" : "s"}`;
}

/** As in "a, b and c". Past `most` names, the last item says how many more there are. */
export function listed(names: string[], most = Infinity): string {
  const shown =
    names.length > most ? [...names.slice(0, most - 1), `${names.length - most + 1} more`] : names;
  return new Intl.ListFormat("en-GB").format(shown);
}
