"""Causes that gem5 gives for leaving its simulation loop."""

LIMIT = "a thread reached the max instruction count"
BY_GUEST = ("m5_exit instruction encountered", "m5_fail instruction encountered")
IGNORED = ("checkpoint", "switchcpu", "workbegin", "workend")
