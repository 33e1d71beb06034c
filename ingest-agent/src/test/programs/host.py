"""As host.c, but each module is bound at once, and runs before the next is loaded."""
import ctypes
import sys

sys.exit(max(ctypes.CDLL(path).run() for path in sys.argv[1:]))
