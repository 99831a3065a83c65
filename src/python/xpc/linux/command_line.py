"""The kernel's command line."""

from xpc.linux.initramfs import INIT

X86_APIC_DIVIDER = 16

_CONSOLE = {"arm": "console=ttyAMA0", "x86": "console=ttyS0 earlyprintk=ttyS0"}
_MITIGATIONS = {"arm": "kpti=1", "x86": "pti=on spectre_v2=retpoline"}


def anywhere(isa: str, mitigations: bool) -> str:
    chosen = _MITIGATIONS[isa] if mitigations else "mitigations=off"
    return f"{_CONSOLE[isa]} rdinit={INIT} norandmaps {chosen}"


def on_gem5(isa: str, mitigations: bool, tsc_hz: int) -> str:
    """What Linux would find out by waiting, it is told."""
    words, khz = [anywhere(isa, mitigations), "xpc.gem5"], tsc_hz // 1000
    if isa == "x86":
        words += [f"tsc_early_khz={khz}", f"lapic_timer_khz={khz // X86_APIC_DIVIDER}"]
        words += ["tsc=reliable", "no_timer_check", "cpu_init_udelay=0"]
        words += ["idle=halt", "io_delay=none"]  # gem5's mwait does not wake reliably
    return " ".join(words)
