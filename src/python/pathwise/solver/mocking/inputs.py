"""The shape of a whole input in which anything but the focal function may be replaced."""

from enum import Enum
from types import ModuleType

from pathwise.solver.focal import FocalFunction, Input
from pathwise.solver.infer.signatures import arguments_shape, views_of
from pathwise.solver.mocking.callees import callee_patches, shared_patches
from pathwise.solver.mocking.factory import MockingFactory
from pathwise.solver.mocking.receiver import MockedReceiver
from pathwise.solver.mocking.settings import setting_patches
from pathwise.solver.shapes.base import OMITTED, Node, OneOf, Record
from pathwise.solver.shapes.objects import Arguments
from pathwise.syntax import room_for_deep_trees


class MockedInput(Input):
    is_mocked = True

    @room_for_deep_trees()
    def __init__(self, focal: FocalFunction, module: ModuleType) -> None:
        factory = MockingFactory(focal.factory.analysis, focal.factory.classes, focal.outermost)
        environment, receiver, arguments, follow_ups, actions = focal.shape.fields
        assert isinstance(environment, Record) and isinstance(arguments, Arguments)
        patches = [
            *callee_patches(factory, focal, module),
            *shared_patches(factory, focal, module),
            *setting_patches(focal, module),
        ]
        member = vars(focal.owner)[focal.name]
        # What is set on an enum's member would outlast the test.
        is_class = isinstance(focal.owner, type) and not issubclass(focal.owner, Enum)
        if is_class and not isinstance(member, staticmethod):
            mocked = MockedReceiver(factory, focal.owner, focal.outermost, vars(module))
            if isinstance(member, classmethod):
                receiver = OneOf([(receiver, 0.5), (mocked.of_class(), 2)])
            elif focal.access != "constructor":
                receiver = OneOf([(receiver, 0.5), (mocked.of_object(receiver), 2)])
                patches += mocked.properties
        if type(arguments) is Arguments:
            views = views_of(factory.analysis.signatures[focal.outermost])
            doubles = arguments_shape(factory, arguments.parameters, views, vars(module))
            arguments = OneOf([(arguments, 1), (doubles, 2)])
        self._environment = Record([*environment.fields, *patches])
        super().__init__([self._environment, receiver, arguments, follow_ups, actions])

    def lifted(self, value: Node) -> Node:
        """An ordinary input, with nothing replaced yet."""
        environment, *rest = value.parts
        unused = (OMITTED,) * (len(self._environment.fields) - len(environment.parts))
        return Node(self, (Node(self._environment, environment.parts + unused), *rest))
