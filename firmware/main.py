"""Starts the app at boot. Ctrl-C stops it, and `app.run()` carries on."""

from handheld.module_loader import ModuleLoader, load

modules = ModuleLoader()
load("drivers.early_radio").start()
modules.drop()
del modules

app = load("app").App()
app.run()
