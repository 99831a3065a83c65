"""The one experiment that simulates nothing: it scans Debian's programs for VMFUNC's bytes."""

import tempfile
from collections import Counter
from pathlib import Path

from xpc.building.packages import binaries
from xpc.reproduction.evidence import Outcome
from xpc.scanning.survey import Survey

NAME = "skybridge-scan"
REST = "The rest"
_PROGRAMS = {
    "nginx": "Nginx",
    "apache2-bin": "Apache",
    "memcached": "Memcached",
    "redis-tools": "Redis",
    "gimp": "GIMP",
}


def survey_of(deb: binaries.Deb) -> Survey:
    survey = Survey()
    with binaries.opened(deb) as archive, tempfile.TemporaryDirectory() as scratch:
        for number, member in enumerate(archive):
            contents = member.isfile() and archive.extractfile(member)
            if contents and (start := contents.read(4)) == b"\x7fELF":
                (path := Path(scratch, str(number))).write_bytes(start + contents.read())
                survey.add_or_skip(path)
    return survey


def run() -> Outcome:
    totals: Counter[str] = Counter()
    for deb in binaries.named([*_PROGRAMS], "x86"):
        survey, name = survey_of(deb), _PROGRAMS.get(deb.name, REST)
        totals[f"{name} KiB"] += survey.executable_bytes // 1024
        totals[f"{name} matches"] += sum(map(len, survey.findings.values()))
    return Outcome(totals=totals)
