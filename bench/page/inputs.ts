import { toFragment } from "../../src/workspace/links/link";
import { newWorkspace } from "../../src/workspace/schema";

export const FOCAL = "settle";
/** The end of the line in the middle of the focal function at which the benchmark types. */
export const TYPED_AFTER = "mark = 1";

function repeated(count: number, make: (index: number) => string): string {
  return Array.from({ length: count }, (_, index) => make(index)).join("");
}

/** Twelve lines with three decisions. */
function section(index: number): string {
  return `    if order.kind == ${index}:
        total += rates.get(order.zone, ${index}) * order.weight
    elif total > ${100 * index} and not order.is_gift:
        notes.append(f"over {total} at step ${index}")
        total -= ${index}
    else:
        ${index === 3 ? TYPED_AFTER : `mark = ${index + 2}`}
    for item in order.items[${index}:]:
        price = item.price * item.count
        notes.append((item.name, round(price, 2)))
        total += price
    total = min(total, limits[${index}])
`;
}

/** Twenty lines. */
function neighbour(index: number): string {
  return `def neighbour_${index}(order, rates, limits):
    """Prices an order under tariff ${index}."""
    total, notes = 0, []
${section(index + 10)}    if not notes:
        raise ValueError("nothing to price")
    return total, notes


`;
}

/** A function of 100 lines, in the middle of a file of about this many. */
export function longFile(lines: number): string {
  const half = Math.round((lines - 100) / 40);
  const focal = `def ${FOCAL}(order, rates, limits):
    total, notes = 0, []
${repeated(8, section)}    notes.sort()
    return total, notes


`;
  return repeated(half, neighbour) + focal + repeated(half, (index) => neighbour(half + index));
}

export const FEES = `def fee(days, member):
    if days <= 0:
        return 0
    total = 0
    for day in range(days):
        total += 2 if day < 7 else 3
    if member:
        total //= 2
    return min(total, 40)
`;

export function feesWithTests(count: number): Record<string, string> {
  const test = (index: number): string =>
    `\n\ndef test_fee_${index}():\n    assert 0 <= fee(${index % 30}, ${index % 2 ? "True" : "False"}) <= 40\n`;
  return { "fees.py": FEES, "test_fees.py": `from fees import fee\n${repeated(count, test)}` };
}

/** The first file is the source. */
export function linkTo(files: Record<string, string>, focal?: string): string {
  const list = Object.entries(files).map(([path, text]) => ({ path, text }));
  return toFragment(newWorkspace(list, list[0]?.path ?? "", focal));
}

function linkToNet(text: string): string {
  const workspace = newWorkspace([{ path: "fees.py", text: FEES }], "fees.py");
  return toFragment({ ...workspace, view: "nets", nets: { documents: [{ text }], open: 0 } });
}

/** Stations in a row, each with two places and two transitions, and no positions. */
export function linkToProductionLine(stations: number): string {
  const station = (index: number): string => `place free${index} = 1
place busy${index}
transition start${index}
  input free${index}
${index > 0 ? `  input busy${index - 1}\n  output free${index - 1}\n` : ""}  output busy${index}
transition scrap${index}
  input busy${index}
  output free${index}
`;
  return linkToNet(repeated(stations, station));
}

/** Three buffers that fill and empty by themselves, with this many states in all. */
export function linkToBuffers(states: number): string {
  const sizes = [50, 50, states / 2500];
  const buffer = (index: number): string => `place room${index} = ${(sizes[index] ?? 1) - 1}
place held${index}
transition put${index}
  input room${index}
  output held${index}
transition take${index}
  input held${index}
  output room${index}
`;
  return linkToNet(repeated(sizes.length, buffer));
}
