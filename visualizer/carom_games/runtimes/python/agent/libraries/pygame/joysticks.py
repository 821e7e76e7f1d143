"""Joysticks, game controllers and touch screens: taped by hand. An automatic game has none."""

from __future__ import annotations

import contextlib
import sys
from functools import partial, wraps
from typing import Any, Callable

from ...session import Session
from ...tape import has_text, never
from ...wrapping import Builtin, ignore, replace_method
from .taping import ask_outside, constant, tape_function

_AT_REST = {"get_axis": 0.0, "get_button": False, "get_hat": (0, 0), "get_ball": (0, 0)}
_FACTS = {
    **dict.fromkeys(("get_numaxes", "get_numballs", "get_numbuttons", "get_numhats"), 0),
    **dict.fromkeys(("get_id", "get_instance_id", "set_mapping"), 0),
    **dict.fromkeys(("rumble", "set_led"), False),
    **dict.fromkeys(("get_init", "attached"), True),
    **{"get_name": "", "get_guid": "", "get_power_level": "unknown", "get_mapping": {}},
}
"""What a device says if the tape does not have it."""
_COMMANDS = ("init", "quit", "stop_rumble")


class _Replayed:
    """Stands in for a device that the player had."""

    def __init__(self, devices: Devices, number: int) -> None:
        self._devices, self._number = devices, number
        self._facts = dict(_FACTS)

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return self._devices.kind

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or not hasattr(self._devices.kind, name):
            raise AttributeError(f"'{self._devices.kind.__name__}' has no attribute '{name}'")
        if name == "as_joystick":
            return lambda: self._devices.joysticks.stand_in(self._number)
        if name in _COMMANDS:
            return lambda: None
        return {"id": self._number, "name": ""}.get(name, partial(self._ask, name))

    def _ask(self, name: str, *args: Any, **options: Any) -> Any:
        usual = constant(_AT_REST.get(name, self._facts.get(name)))
        self._facts[name] = self._devices.ask(self._number, name, args, ignore, usual)
        return self._facts[name]


class Devices:
    """The joysticks, or the controllers. A device's number is its joystick's instance id."""

    def __init__(self, session: Session, word: str, kind: type, joysticks: Devices | None) -> None:
        self._session, self._word, self.kind = session, word, kind
        self.joysticks = joysticks or self
        self._stand_ins: dict[int, _Replayed] = {}
        self._numbers: dict[int, int] = {}
        self.instance_id: Callable[[Any], int] = (
            (lambda device: joysticks.instance_id(device.as_joystick()))
            if joysticks
            else vars(kind)["get_instance_id"]
        )
        if session.by_hand:
            for name in {*_AT_REST, *_FACTS} & vars(kind).keys():
                replace_method(kind, name, self._taping(name, vars(kind)[name]))

    def ask(self, number: int, name: str, args: Any, real: Any, automatic: Any) -> Any:
        channel = " ".join(map(str, (self._word, number, name, *args[: name in _AT_REST])))
        private = has_text if name == "get_name" else never  # an owner may have named it
        return ask_outside(self._session, channel, real, automatic, private)

    def _taping(self, name: str, real: Any) -> Any:
        @wraps(real)
        def call(device: Any, *args: Any, **options: Any) -> Any:
            ask_device = partial(real, device, *args, **options)
            return self.ask(self._number_of(device), name, args, ask_device, ignore)

        return call

    def _number_of(self, device: Any) -> int:
        """Remember it, since a device that is closed does not tell."""
        with contextlib.suppress(sys.modules["pygame"].error):
            self._numbers[id(device)] = self.instance_id(device)
        return self._numbers.get(id(device), 0)

    def stand_in(self, number: int) -> _Replayed:
        return self._stand_ins.setdefault(number, _Replayed(self, number))

    def open(self, real: Any, *args: Any, **options: Any) -> Any:
        opened = []

        def open_real() -> int:
            opened.append(real(*args, **options))
            return self._number_of(opened[0])

        number = ask_outside(self._session, f"{self._word} opened", open_real, _refuse)
        return opened[0] if opened else self.stand_in(number)

    def opener(self, real: Any) -> Any:
        """Make what the game calls to open a device. It is a class where the real one is."""
        if not isinstance(real, type):
            return Builtin(partial(self.open, real), real)
        as_real = {
            "__call__": lambda _, *args, **options: self.open(real, *args, **options),
            "__instancecheck__": lambda _, device: isinstance(device, real),
        }
        members: dict[str, Any] = {"__module__": real.__module__}
        if hasattr(real, "from_joystick"):
            members["from_joystick"] = Builtin(partial(self.open, real.from_joystick), real)
        return type("type", (type,), as_real)(real.__name__, (), members)


def _refuse() -> None:
    raise sys.modules["pygame"].error("Invalid joystick device number")


def adapt_joysticks(session: Session, module: Any) -> Devices:
    devices = Devices(session, "joystick", module.JoystickType, None)
    module.Joystick = devices.opener(module.Joystick)
    if hasattr(sys.modules["pygame"], "Joystick"):
        sys.modules["pygame"].Joystick = module.Joystick  # type: ignore[attr-defined]
    tape_function(session, module, "get_count", "joysticks", constant(0))
    return devices


def adapt_controllers(session: Session, module: Any, joysticks: Devices) -> None:
    devices = Devices(session, "controller", module.Controller, joysticks)
    module.Controller = devices.opener(module.Controller)
    tape_function(session, module, "get_count", "controllers", constant(0))
    tape_function(session, module, "is_controller", "is controller", constant(False))
    tape_function(session, module, "name_forindex", "controller name", constant(None))


def adapt_touch(session: Session, module: Any) -> None:
    for name in ("get_num_devices", "get_device", "get_num_fingers"):
        tape_function(session, module, name, f"touch {name}", constant(0))
    tape_function(session, module, "get_finger", "finger", constant(None))
