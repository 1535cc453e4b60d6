"""Every theory's runners: hard instances with real learners, declared for their settings."""

from importlib import import_module
from pkgutil import walk_packages

from symbounds import theories
from symbounds.montecarlo.experiment import Runner

RUNNERS = tuple(
    entry
    for module in walk_packages(theories.__path__, f"{theories.__name__}.")
    if module.name.endswith("runners") and module.name != __name__
    for entry in vars(import_module(module.name)).values()
    if isinstance(entry, Runner)
)
