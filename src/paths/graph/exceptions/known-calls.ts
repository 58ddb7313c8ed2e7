/** What a value is, as far as that decides which exceptions its use can raise. */
export type ValueKind = "number" | "text" | "sequence" | "mapping" | "other";

export interface KnownCall {
  /** What it raises for some arguments of the right type. */
  raises: string[];
  /** What it raises more seldom. Only a handler that names the very class is there for it. */
  seldom: string[];
  gives?: ValueKind;
}

type Row = [names: string, raises: string, seldom: string, gives?: ValueKind];

function tableOf(rows: Row[]): Map<string, KnownCall> {
  const words = (text: string): string[] => text.split(" ").filter(Boolean);
  return new Map(
    rows.flatMap(([names, raises, seldom, gives]) =>
      words(names).map((name) => [name, { raises: words(raises), seldom: words(seldom), gives }] as const),
    ),
  );
}

const NO_FILE = "FileNotFoundError";
const BAD_FILE = "PermissionError FileExistsError IsADirectoryError NotADirectoryError";

/** Built-in functions, and those of the standard library by their dotted names. */
export const FUNCTIONS = tableOf([
  ["print id isinstance callable hasattr bool type super object", "", ""],
  ["str repr ascii", "", "", "text"],
  ["int", "ValueError", "TypeError OverflowError", "number"],
  ["float complex", "ValueError", "TypeError", "number"],
  ["len abs round sum ord hash any all", "", "TypeError", "number"],
  ["divmod", "ZeroDivisionError", "TypeError", "sequence"],
  ["pow", "", "TypeError ZeroDivisionError OverflowError", "number"],
  ["min max", "ValueError", "TypeError"],
  ["chr format", "ValueError", "TypeError", "text"],
  ["bin hex oct", "", "TypeError", "text"],
  ["list tuple sorted range", "", "TypeError", "sequence"],
  ["dict", "", "TypeError ValueError", "mapping"],
  ["set frozenset enumerate zip reversed iter map filter", "", "TypeError", "other"],
  ["next", "StopIteration", "TypeError"],
  ["getattr", "AttributeError", ""],
  ["input", "", "EOFError KeyboardInterrupt", "text"],
  [
    "open os.remove os.unlink os.rename os.replace os.listdir os.stat os.rmdir os.path.getsize",
    NO_FILE,
    BAD_FILE,
  ],
  ["os.mkdir os.makedirs", "FileExistsError", `${NO_FILE} ${BAD_FILE}`],
  ["json.load json.loads", "JSONDecodeError", "TypeError"],
  ["json.dump json.dumps", "", "TypeError ValueError", "text"],
  [
    "math.sqrt math.log math.log2 math.log10 math.acos math.asin math.factorial",
    "ValueError",
    "TypeError",
    "number",
  ],
  ["math.exp math.pow", "OverflowError", "TypeError ValueError", "number"],
  ["math.floor math.ceil math.sin math.cos math.hypot math.isnan math.isclose", "", "TypeError", "number"],
  ["time.time time.monotonic time.perf_counter random.random", "", "", "number"],
  ["time.sleep", "", "KeyboardInterrupt"],
  ["os.getenv os.environ.get datetime.datetime.now datetime.date.today", "", ""],
  [
    "os.path.join os.path.exists os.path.isfile os.path.isdir os.path.basename os.path.dirname",
    "",
    "TypeError",
  ],
  ["pathlib.Path", "", "TypeError"],
  [
    "datetime.datetime.strptime datetime.datetime.fromisoformat datetime.date.fromisoformat",
    "ValueError",
    "TypeError",
  ],
]);

/** Methods of the built-in types, and of files. */
export const METHODS = tableOf([
  [
    "append appendleft extend insert add discard clear copy reverse setdefault items keys values count",
    "",
    "",
  ],
  [
    "strip lstrip rstrip lower upper title capitalize casefold removeprefix removesuffix zfill",
    "",
    "",
    "text",
  ],
  ["startswith endswith isdigit isalpha isalnum isspace isupper islower", "", "", "number"],
  ["split rsplit splitlines partition rpartition", "", "", "sequence"],
  ["sort", "", "TypeError"],
  ["index", "ValueError", "", "number"],
  ["popleft", "IndexError", ""],
  ["popitem", "KeyError", ""],
  ["encode", "UnicodeEncodeError", "LookupError", "text"],
  ["decode", "UnicodeDecodeError", "LookupError", "text"],
  ["read_text read_bytes", NO_FILE, `UnicodeDecodeError ${BAD_FILE}`, "text"],
]);

/** Many other classes have methods of these names, so the object's kind must be known. */
export const METHODS_BY_KIND: Record<ValueKind, Map<string, KnownCall>> = {
  number: tableOf([]),
  text: tableOf([
    ["replace find rfind", "", ""],
    ["join", "", "TypeError", "text"],
    ["format", "", "KeyError IndexError ValueError", "text"],
  ]),
  sequence: tableOf([
    ["pop", "IndexError", ""],
    ["remove", "ValueError", ""],
  ]),
  mapping: tableOf([
    ["pop", "KeyError", ""],
    ["get update", "", ""],
  ]),
  other: tableOf([
    ["pop remove", "KeyError", ""],
    ["update", "", ""],
  ]),
};

/** The methods of what `open` gives. */
export const FILE_METHODS = tableOf([
  ["read readline readlines", "", "UnicodeDecodeError", "text"],
  ["write writelines", "", "TypeError UnicodeEncodeError"],
  ["close flush seek tell", "", ""],
]);
