"""Prints src/base/text/python-codecs.json from the codecs of the Python that runs it, which should be 3.14."""

import encodings.aliases
import importlib
import json
import pkgutil

ASCII = bytes(range(128))


def upper_half(name: str) -> str | None:
    """The characters of bytes 128 to 255, if the codec has one byte a character and extends ASCII."""
    try:
        module = importlib.import_module(f"encodings.{name}")
    except ImportError:
        return None
    is_single_byte = name in ("ascii", "latin_1") or hasattr(module, "decoding_table")
    if (
        not (is_single_byte or hasattr(module, "decoding_map"))
        or ASCII.decode(name, "replace") != ASCII.decode()
    ):
        return None
    return bytes(range(128, 256)).decode(name, "replace")


names = [module.name for module in pkgutil.iter_modules(encodings.__path__) if module.name != "aliases"]
aliases = encodings.aliases.aliases
codecs = {
    name: {"aliases": " ".join(sorted(each for each in aliases if aliases[each] == name))}
    | ({"upperHalf": half} if (half := upper_half(name)) else {})
    for name in names
}
print(json.dumps(codecs, ensure_ascii=False, indent=2))
