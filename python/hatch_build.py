"""Compiles the Go binary into the wheel, for the platform in GOOS and GOARCH or else this one.

A source archive gets the Go module under go/, so that a wheel can be built from it alone.
"""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

HERE = Path(__file__).resolve().parent
MODULE = HERE / "go" if (HERE / "go").is_dir() else HERE.parent
# The binary is static, so one Linux wheel serves both C libraries. Go 1.26 needs macOS 12.
PLATFORM_TAGS = {
    ("linux", "amd64"): "manylinux2014_x86_64.musllinux_1_1_x86_64",
    ("linux", "arm64"): "manylinux2014_aarch64.musllinux_1_1_aarch64",
    ("darwin", "amd64"): "macosx_12_0_x86_64",
    ("darwin", "arm64"): "macosx_12_0_arm64",
    ("windows", "amd64"): "win_amd64",
    ("windows", "arm64"): "win_arm64",
}


def go_version() -> str:
    """Returns the version that the binary reports."""
    source = (MODULE / "internal" / "cli" / "root.go").read_text(encoding="utf-8")
    return str(re.findall(r'\bversion = "(.+)"', source)[0]).replace("-dev", ".dev0")


def go(*arguments: str) -> str:
    if shutil.which("go") is None:
        raise RuntimeError("building calque needs Go 1.26 or later on PATH; install it, or use a ready wheel")
    environment = {**os.environ, "CGO_ENABLED": "0"}
    return subprocess.check_output(["go", *arguments], cwd=MODULE, env=environment, encoding="utf-8")


class GoBuild(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if self.target_name == "sdist":
            names = [path.relative_to(MODULE).as_posix() for path in self.go_sources()]
            build_data["force_include"].update({str(MODULE / name): f"go/{name}" for name in names})
            return
        system, processor = go("env", "GOOS", "GOARCH").split()
        if (system, processor) not in PLATFORM_TAGS:
            raise RuntimeError(f"calque has no wheel for {system}/{processor}; use go install instead")
        self.scratch = tempfile.TemporaryDirectory()
        binary = Path(self.scratch.name, "calque.exe" if system == "windows" else "calque")
        go("build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", str(binary), "./cmd/calque")
        build_data["shared_scripts"][str(binary)] = binary.name
        build_data["extra_metadata"][str(MODULE / "LICENSE")] = "LICENSE"
        build_data.update(pure_python=False, tag=f"py3-none-{PLATFORM_TAGS[system, processor]}")

    def go_sources(self) -> list[Path]:
        lists = ("GoFiles", "IgnoredGoFiles", "SFiles", "HFiles", "IgnoredOtherFiles", "EmbedFiles")
        each = "".join("{{range ." + name + '}}{{$.Dir}}/{{.}}{{"\\n"}}{{end}}' for name in lists)
        listed = go("list", "-deps", "-f", "{{if and .Module .Module.Main}}" + each + "{{end}}", "./cmd/calque")
        paths = [Path(line) for line in listed.splitlines() if line]
        return paths + [MODULE / name for name in ("go.mod", "go.sum", "LICENSE")]
