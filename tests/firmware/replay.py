"""Runs under MicroPython: replays one boot of a recording on the virtual board, with littlefs.

usage: micropython replay.py FIRMWARE SIMULATOR IMAGE HEAP CLAIM RATIO < recording

HEAP is how many bytes the firmware is left; ballast takes the rest. It is told that it has CLAIM,
less what it uses divided by RATIO. Each time that it rests, this prints a digest of its screen and
its serial output, and the bytes of heap in use. With a HEAP of 0 there is no ballast, and garbage
is collected first.
"""

import binascii
import gc
import hashlib
import os
import sys

import vfs

firmware, simulator, image, heap, claim, ratio = sys.argv[1:]
sys.path[:] = [firmware, firmware + "/lib", simulator]
from board import Module, Resting, VirtualBoard  # noqa: E402

sys.path.pop()
BLOCK, BLOCKS = 4096, 160


class Device:
    def __init__(self):
        self.file = open(image, "r+b")

    def readblocks(self, block, buffer, offset=0):
        self.file.seek(block * BLOCK + offset)
        self.file.readinto(buffer)

    def writeblocks(self, block, buffer, offset=0):
        self.file.seek(block * BLOCK + offset)
        self.file.write(buffer)

    def ioctl(self, operation, argument):
        return {4: BLOCKS, 5: BLOCK}.get(operation, 0)


device = Device()
if device.file.read(16) == b"\xff" * 16:
    vfs.VfsLfs2.mkfs(device, progsize=256)
vfs.mount(vfs.VfsLfs2(device, progsize=256), "/flash")
os.chdir("/flash")
names = ("stat", "statvfs", "listdir", "ilistdir", "mkdir", "remove", "rename")
steady_os = Module(urandom=bytes, **{name: getattr(os, name) for name in names})
with open(firmware + "/main.py") as file:
    main_code = compile(file.read(), "main.py", "exec")
main = {}
board = VirtualBoard()
sys.modules.clear()
sys.modules.update(board.modules())
sys.modules["os"] = steady_os
sys.modules["sys"] = board.system(sys.modules, sys.print_exception)


def mem_free():
    return int(claim) - int((gc.mem_alloc() - before) / float(ratio))


sys.modules["gc"] = Module(collect=gc.collect, threshold=gc.threshold, mem_free=mem_free)
ballast = [None] * 256
gc.collect()
for index in range(len(ballast)):
    if 0 < int(heap) < gc.mem_free():
        ballast[index] = bytes(1000)
before = gc.mem_alloc()

for line in sys.stdin:
    step, *args = line.split()
    try:
        if step == "boot":
            exec(main_code, main)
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
        if not int(heap):
            gc.collect()
        print(binascii.hexlify(seen.digest()[:6]).decode(), gc.mem_alloc() - before)
