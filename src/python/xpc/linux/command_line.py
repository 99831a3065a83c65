"""The kernel's command line."""

from xpc.linux.initramfs import INIT
from xpc.params import PARAMS

X86_APIC_DIVIDER = 16
_BOOT_KHZ = int(PARAMS["clock"].default) // 1000
"""x86's timers count the cores' cycles, and Linux takes it that the clock is still this."""

_CONSOLE = {"arm": "console=ttyAMA0", "x86": "console=ttyS0 earlyprintk=ttyS0"}
_MITIGATIONS = {"arm": "kpti=1", "x86": "pti=on spectre_v2=retpoline"}
# What Linux would find out by waiting, it is told. gem5's mwait does not wake reliably.
_GEM5 = {
    "arm": "",
    "x86": f"tsc_early_khz={_BOOT_KHZ} lapic_timer_khz={_BOOT_KHZ // X86_APIC_DIVIDER} "
    "tsc=reliable no_timer_check cpu_init_udelay=0 idle=halt io_delay=none",
}


def anywhere(isa: str, mitigations: bool) -> str:
    chosen = _MITIGATIONS[isa] if mitigations else "mitigations=off"
    return f"{_CONSOLE[isa]} rdinit={INIT} norandmaps {chosen}"


def on_gem5(isa: str, mitigations: bool) -> str:
    return f"{anywhere(isa, mitigations)} {_GEM5[isa]}".strip()
