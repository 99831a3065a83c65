"""Each package is the upstream archive of a source package of Debian 12, or a binary package."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from xpc.base.paths import cache_dir
from xpc.isas import ISAS

RELEASE = 12
SUITES = {12: "bookworm", 13: "trixie"}


@dataclass(frozen=True)
class Package:
    title: str
    debian: str
    """Debian's name for it."""
    archive: str
    sha256: str
    generate: tuple[str, ...] = ()
    """A command to run in the unpacked tree."""
    tools: tuple[str, ...] = ()
    """The programs which that command needs."""
    top: str | None = None
    """The folder of the archive that is kept, unless that is its only one."""
    architecture: str = ""
    """Of a binary package."""
    release: int = RELEASE

    @property
    def folder(self) -> Path:
        return cache_dir() / "packages" / f"{self.debian}-{self.sha256[:12]}"


PACKAGES = {
    "sqlite": Package(
        "SQLite 3.40.1",
        "sqlite3",
        "sqlite3_3.40.1.orig.tar.xz",
        "aaa776260ab4dc976db34aa7891819484c8676b5b2783123ebc6301e2ca5d655",
        generate=("make", "-f", "main.mk", "TOP=.", "BCC=gcc", "sqlite3.c"),
        tools=("make", "gcc", "tclsh"),
    ),
    "lwip": Package(
        "lwIP 2.1.3",
        "lwip",
        "lwip_2.1.3+dfsg1.orig.tar.xz",
        "0a8276d09fc4e97bbba2f953d74af2388fc2195ea156be9d7589e297a68fde24",
    ),
    "bearssl": Package(
        "BearSSL 0.6",
        "bearssl",
        "bearssl_0.6+dfsg.1.orig.tar.xz",
        "102a625bd8f6155260867a50c508df8d8c3f796985dd744df1a68e5cd1a79004",
    ),
    "android-native": Package(
        "Android 10's native frameworks",
        "android-platform-frameworks-native",
        "android-platform-frameworks-native_10.0.0+r36.orig.tar.gz",
        "e7897848382e491f375690ea3332961463e4bcd87db6c131b6f0bb18dec3a3c0",
        top="",
    ),
    "android-core": Package(
        "Android's platform tools 29.0.6",
        "android-platform-tools",
        "android-platform-tools_29.0.6.orig.tar.gz",
        "dbd241642af17fe545a91c4b54d79867f94abfb64c1f4ed759aea5b85334a633",
        top="android-platform-tools-29.0.6/system/core",
    ),
    **{
        f"tirpc-{isa.name}": Package(
            f"libtirpc {isa.linux.tirpc[0].partition('+')[0]}",
            "libtirpc-dev",
            f"libtirpc-dev_{isa.linux.tirpc[0]}_{isa.linux.debian}.deb",
            isa.linux.tirpc[1],
            top="",
            architecture=isa.linux.debian,
            release=isa.linux.release,
        )
        for isa in ISAS.values()
    },
    "lua": Package(
        "Lua 5.4.4",
        "lua5.4",
        "lua5.4_5.4.4.orig.tar.gz",
        "164c7849653b80ae67bec4b7473b884bf5cc8d2dca05653475ec2ed27b9ebf61",
    ),
}
