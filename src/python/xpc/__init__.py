"""Hardware cross-domain calls for gem5.

gem5's own interpreter imports this package too, so it imports nothing itself. The modules
that configs/xpc uses need only the standard library.
"""

__version__ = "0.1.0"
