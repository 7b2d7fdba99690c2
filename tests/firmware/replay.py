"""Runs under MicroPython: replays a recording on the virtual board, with real littlefs.

usage: micropython replay.py FIRMWARE SIMULATOR IMAGE HEAP < recording

HEAP is how many bytes the firmware is left; ballast takes the rest.
"""

import binascii
import gc
import hashlib
import os
import sys

import vfs

firmware, simulator, image, heap = sys.argv[1:]
sys.path[:] = [firmware, firmware + "/lib", simulator]
from board import Module, Resting, VirtualBoard  # noqa: E402

sys.path.pop()
BLOCK, BLOCKS = 4096, 160


class Device:
    def __init__(self):
        self.file = open(image, "w+b")
        for _ in range(BLOCKS):
            self.file.write(b"\xff" * BLOCK)

    def readblocks(self, block, buffer, offset=0):
        self.file.seek(block * BLOCK + offset)
        self.file.readinto(buffer)

    def writeblocks(self, block, buffer, offset=0):
        self.file.seek(block * BLOCK + offset)
        self.file.write(buffer)

    def ioctl(self, operation, argument):
        return {4: BLOCKS, 5: BLOCK}.get(operation, 0)


device = Device()
vfs.VfsLfs2.mkfs(device, progsize=256)
vfs.mount(vfs.VfsLfs2(device, progsize=256), "/flash")
os.chdir("/flash")
names = ("stat", "statvfs", "listdir", "ilistdir", "mkdir", "remove", "rename")
steady_os = Module(urandom=bytes, **{name: getattr(os, name) for name in names})
with open(firmware + "/main.py") as file:
    main_code = compile(file.read(), "main.py", "exec")
main = {}


def boot():
    main.clear()
    for module in list(sys.modules.values()):
        if hasattr(module, "__file__"):
            for name in dir(module) if module.__name__ != "board" else ():
                if not name.startswith("__"):
                    delattr(module, name)  # A stray pointer must not keep the last boot alive.
    sys.modules.clear()
    board.__init__()
    sys.modules.update(board.modules())
    sys.modules.update({"os": steady_os, "sys": board.system(sys.modules, sys.print_exception)})
    gc.collect()
    exec(main_code, main)


board = VirtualBoard()
gc.collect()
ballast = [None] * 4096
for index in range(len(ballast)):
    if gc.mem_free() > int(heap):
        ballast[index] = bytes(1000)

for line in sys.stdin:
    step, *args = line.split()
    try:
        if step == "boot":
            boot()
        elif step == "pass":
            board.wait(int(args[0]))
        elif step == "button":
            board.button(args[0], args[1] == "True")
        elif step == "send":
            board.port.send(binascii.unhexlify(args[0]))
        elif step == "run":
            main["app"].run()
    except Resting:
        seen = hashlib.sha256(board.panel.pixels())
        seen.update(board.port.receive())
        print(binascii.hexlify(seen.digest()[:6]).decode())
