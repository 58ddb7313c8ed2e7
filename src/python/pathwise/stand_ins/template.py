"""The code that "Stub what is missing" copies into a test file. It is a test's, so it has no annotations."""


def load_with_stand_ins(name, modules=(), names=(), errors=(), package=None):
    """Imports a file with stand-ins for the modules and the names that it lacks."""
    import importlib.util
    import inspect
    import sys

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
