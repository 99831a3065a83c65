"""Debian's binary packages, for a guest. They are read, and never installed or run here."""

import json
import shutil
import subprocess
import tarfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from xpc.base import digests, locks, memo, progress
from xpc.base.errors import InputError, UnfitError
from xpc.base.paths import cache_dir, write_atomically
from xpc.building.packages import apt
from xpc.building.packages.pins import SUITES
from xpc.isas import ISAS

_FIELDS = "${Package} ${Version} ${Architecture}"


@dataclass(frozen=True)
class Deb:
    name: str
    version: str
    sha256: str
    path: Path

    @property
    def pin(self) -> dict[str, str]:
        return {"name": self.name, "version": self.version, "sha256": self.sha256}


def _dpkg_deb(*arguments: str) -> list[str]:
    if not shutil.which("dpkg-deb"):
        raise InputError("Debian's packages are read with dpkg-deb, which is missing; install dpkg")
    return ["dpkg-deb", *arguments]


@memo.reads_files
def inspect(path: Path, isa: str) -> Deb:
    command = _dpkg_deb("--show", f"--showformat={_FIELDS}", str(path.absolute()))
    fields = subprocess.run(command, capture_output=True, text=True).stdout.split()
    if len(fields) != len(_FIELDS.split()):
        raise InputError(f"{path} is not a Debian package, or is damaged")
    name, version, architecture = fields
    if architecture not in ("all", ISAS[isa].linux.debian):
        raise UnfitError(f"{path} is for {architecture}, and this run is for {isa}")
    return Deb(name, version, digests.of_file(path), path.absolute())


def named(names: Sequence[str], isa: str) -> list[Deb]:
    """With all that they depend on. The same names keep their versions while the cache lasts."""
    architecture, names = ISAS[isa].linux.debian, sorted(set(names))
    release = ISAS[isa].linux.release
    folder = cache_dir() / "packages" / f"{SUITES[release]}-{architecture}"
    chosen = folder / "chosen" / f"{digests.of_value(names)[:20]}.json"
    if not chosen.exists():
        with locks.held(folder / "lock", "download"):
            progress.say(f"downloading {', '.join(names)} for {architecture} with apt-get")
            try:
                files = apt.download_binaries(names, architecture, release, folder)
            except InputError as error:
                raise InputError(
                    f"cannot get {', '.join(names)} of Debian {release} for {architecture}: "
                    f"{error}; --package also takes a .deb file"
                ) from None
            write_atomically(chosen, json.dumps(files))
    return [inspect(folder / "archives" / name, isa) for name in json.loads(chosen.read_text())]


@contextmanager
def opened(deb: Deb) -> Iterator[tarfile.TarFile]:
    """Its files, which must be read in their order."""
    command = _dpkg_deb("--fsys-tarfile", str(deb.path))
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
        assert child.stdout
        with suppress(tarfile.TarError):
            with tarfile.open(fileobj=child.stdout, mode="r|") as archive:
                yield archive
            child.stdout.read()
            if child.wait() == 0:
                return
    raise InputError(f"{deb.path} is damaged or cut short")
