/** The built-in exceptions that code commonly raises or catches, under their bases. */
export const BUILTIN_SUBCLASSES: Record<string, string> = {
  BaseException: "Exception GeneratorExit KeyboardInterrupt SystemExit",
  Exception:
    "ArithmeticError AssertionError AttributeError BufferError EOFError ImportError LookupError " +
    "MemoryError NameError OSError ReferenceError RuntimeError StopAsyncIteration StopIteration " +
    "SyntaxError SystemError TypeError ValueError Warning",
  ArithmeticError: "FloatingPointError OverflowError ZeroDivisionError",
  ImportError: "ModuleNotFoundError",
  LookupError: "IndexError KeyError",
  NameError: "UnboundLocalError",
  OSError:
    "BlockingIOError ChildProcessError ConnectionError FileExistsError FileNotFoundError " +
    "InterruptedError IsADirectoryError NotADirectoryError PermissionError ProcessLookupError TimeoutError",
  ConnectionError: "BrokenPipeError ConnectionAbortedError ConnectionRefusedError ConnectionResetError",
  RuntimeError: "NotImplementedError RecursionError",
  SyntaxError: "IndentationError",
  ValueError: "UnicodeError",
  UnicodeError: "UnicodeDecodeError UnicodeEncodeError UnicodeTranslateError",
};

export const BUILTIN_EXCEPTIONS = new Set(Object.entries(BUILTIN_SUBCLASSES).flat().join(" ").split(" "));

const OTHER_BUILTINS = new Set(
  `abs aiter all anext any ascii bin bool breakpoint bytearray bytes callable chr classmethod compile complex
  delattr dict dir divmod enumerate eval exec exit filter float format frozenset getattr globals hasattr hash help
  hex id input int isinstance issubclass iter len list locals map max memoryview min next object oct open ord pow
  print property quit range repr reversed round set setattr slice sorted staticmethod str sum super tuple type vars
  zip BaseExceptionGroup BytesWarning DeprecationWarning Ellipsis EncodingWarning EnvironmentError ExceptionGroup
  FutureWarning IOError ImportWarning NotImplemented PendingDeprecationWarning PythonFinalizationError
  ResourceWarning RuntimeWarning SyntaxWarning TabError UnicodeWarning UserWarning`.split(/\s+/),
);

export const BUILTINS = new Set([...OTHER_BUILTINS, ...BUILTIN_EXCEPTIONS]);

export function isBuiltin(name: string): boolean {
  return BUILTINS.has(name);
}
