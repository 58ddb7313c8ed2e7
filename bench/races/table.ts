export function median(numbers: number[]): number {
  const sorted = numbers.toSorted((a, b) => a - b);
  return ((sorted[(sorted.length - 1) >> 1] ?? NaN) + (sorted[sorted.length >> 1] ?? NaN)) / 2;
}

export function row(...cells: unknown[]): void {
  console.log(`| ${cells.join(" | ")} |`);
}

export function header(...cells: string[]): void {
  console.log();
  row(...cells);
  row(...cells.map(() => "---"));
}

export function geometricMean(numbers: number[]): number {
  return Math.exp(numbers.reduce((sum, each) => sum + Math.log(each), 0) / numbers.length);
}
