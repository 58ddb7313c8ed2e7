"""The code that "Stub what is missing" copies into a test file. It is a test's, so it has no annotations."""


def load_with_stand_ins(name, modules=(), names=(), errors=(), package=None, own=()):
    """Gives this file a copy of the code with stand-ins for the modules and the names that it lacks.

    Call the result after the imports. Other test files then get the real modules.
    """
    import importlib.util
    import inspect
    import sys

    import pytest

    class StandIn:
        """It has any attribute and takes any call. As a decorator it changes nothing."""

        def __getattr__(self, attribute):
            if attribute.startswith("__"):
                raise AttributeError(attribute)
            setattr(self, attribute, make(attribute))
            return getattr(self, attribute)

        def __call__(self, *args, **kwargs):
            decorates = len(args) == 1 and (inspect.isroutine(args[0]) or inspect.isclass(args[0]))
            return args[0] if decorates else StandIn()

        def __mro_entries__(self, bases):
            return ()

        def __instancecheck__(self, other):
            return other is self

        def __iter__(self):
            return iter(())

        def __exit__(self, *error):
            return False

        def __enter__(self, *other):
            return self

        __getitem__ = __or__ = __ror__ = __enter__

    def make(word):
        return type(word, (Exception,), {}) if word in errors else StandIn()

    def swap_in(new):
        roots = tuple(f"{each}." for each in (name.partition(".")[0], *own, *modules))
        old = {key: sys.modules.pop(key) for key in list(sys.modules) if f"{key}.".startswith(roots)}
        sys.modules.update(new)
        return old

    def confine():
        private = swap_in(real)

        @pytest.fixture(autouse=True, scope="module")
        def stand_ins():
            outer = swap_in(private)
            yield
            private.update(swap_in(outer))

        return stand_ins

    real = swap_in({})
    for missing in modules:
        parent, _, child = missing.rpartition(".")
        sys.modules[missing] = StandIn()
        if isinstance(sys.modules.get(parent), StandIn):
            setattr(sys.modules[parent], child, sys.modules[missing])
    if names or package:
        spec = importlib.util.find_spec(name)
        module = sys.modules[name] = importlib.util.module_from_spec(spec)
        vars(module).update({each: make(each) for each in names})
        if package:
            module.__spec__, module.__package__ = None, package
        spec.loader.exec_module(module)
    return confine
