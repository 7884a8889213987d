"""Every entry of the catalogue."""

from importlib import import_module
from pkgutil import iter_modules

from volsim_models.core import causes
from volsim_models.core.causes.base import Cause


def entries() -> list[type[Cause]]:
    """Gives the classes that have a kind and a sentence, module by module."""
    names = (f"{causes.__name__}.{each.name}" for each in iter_modules(causes.__path__))
    return [
        each
        for module in map(import_module, names)
        for each in vars(module).values()
        if isinstance(each, type) and issubclass(each, Cause)
        if each.__module__ == module.__name__ and hasattr(each, "sentence")
    ]
