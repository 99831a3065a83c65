"""The findings in many files, of which each counts once."""

import errno
import os
from collections import Counter
from pathlib import Path

from xpc.scanning import pages
from xpc.scanning.errors import UnscannableError
from xpc.scanning.image import Image, opened
from xpc.scanning.plan import Finding, Plan


class Survey:
    def __init__(self) -> None:
        self.scanned = self.executable_bytes = 0
        self.findings: dict[Path, list[Finding]] = {}
        self.skipped: Counter[str] = Counter()
        self.warnings: list[str] = []
        self._seen: set[tuple[int, int]] = set()

    def _is_new(self, path: Path) -> bool:
        status = path.stat()
        if (identity := (status.st_dev, status.st_ino)) in self._seen:
            return False
        self._seen.add(identity)
        return True

    def _unreadable(self, error: OSError, path: Path) -> None:
        if error.errno in (errno.ENOENT, errno.ELOOP, errno.ENOTDIR):
            self.skipped["broken link"] += 1
        else:
            self.skipped["unreadable"] += 1
            self.warnings.append(f"{path}: {error.strerror}")

    def add(self, image: Image) -> Plan:
        plan = Plan(image, pages.find(image))
        self.scanned += 1
        self.executable_bytes += pages.executable_bytes(image)
        if plan.findings:
            self.findings[image.path] = plan.findings
        return plan

    def add_files(self, paths: list[Path]) -> None:
        for path in filter(self._is_new, paths):
            with opened(path) as image:
                self.add(image)

    def add_or_skip(self, path: Path) -> None:
        try:
            self.add_files([path])
        except UnscannableError as error:
            self.skipped[error.kind] += 1
            if error.kind in ("damaged", "too large"):  # so it may hold x86-64 code
                self.warnings.append(str(error))
        except OSError as error:
            self._unreadable(error, path)

    def files_under(self, folders: list[Path]) -> list[Path]:
        """Links to files come last, so that a file is reported under its own name.

        Links to folders are not followed.
        """
        files, pending = [], list(folders)
        while pending:
            folder = pending.pop()
            try:
                entries = list(os.scandir(folder)) if self._is_new(folder) else []
            except OSError as error:
                if folder in folders:
                    raise
                self._unreadable(error, folder)
                continue
            for entry in entries:
                if entry.is_dir(follow_symlinks=False):
                    pending.append(Path(entry))
                elif not os.path.isdir(entry):  # noqa: PTH112 (Path.is_dir can raise)
                    files.append((entry.is_symlink(), entry.path))
        return [Path(name) for _, name in sorted(files)]
