import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
import zipfile
from importlib import metadata
from pathlib import Path
from xml.etree import ElementTree

import pytest
from packaging.requirements import Requirement

ROOT = Path(__file__).parent.parent


def run(*command, cwd, env=None):
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True, timeout=300, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """What `pip install` of a git URL sees, built into an sdist and from that into a wheel."""
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    folder = tmp_path_factory.mktemp("clone")
    for name in run("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name, follow_symlinks=False)
    run(sys.executable, "-m", "build", "--no-isolation", cwd=folder)
    return folder


def test_the_wheel_carries_every_file_of_the_package_and_its_config(clone):
    needed = {
        f"ns_reasoner_ros/{path.relative_to(base).as_posix()}"
        for folder, base in [
            (clone / "ns_reasoner_ros", clone / "ns_reasoner_ros"),
            (clone / "config", clone),
            (clone / "models", clone),
        ]
        for path in folder.rglob("*")
        if path.is_file()
    }
    with zipfile.ZipFile(next(clone.glob("dist/*.whl"))) as wheel:
        assert needed - set(wheel.namelist()) == set()


def test_the_sdist_carries_the_interfaces(clone):
    with tarfile.open(next(clone.glob("dist/*.tar.gz"))) as sdist:
        assert any(name.endswith("interfaces/srv/Ask.srv") for name in sdist.getnames())


def test_the_installed_wheel_answers_outside_the_checkout(clone, tmp_path):
    wheel = next(clone.glob("dist/*.whl"))
    run(
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-index",
        "--target",
        "site",
        wheel,
        cwd=tmp_path,
    )
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    where = "import ns_reasoner_ros; print(ns_reasoner_ros.__file__)"
    assert run(sys.executable, "-c", where, cwd=tmp_path, env=environment).startswith(str(tmp_path))

    (tmp_path / "world.json").write_text(
        '{"format": "ns-world/1", "entities": [{"id": "c", "label": "cup"}]}'
    )
    command = ["site/bin/ns-reasoner", "ask", "how many cups are there", "--from", "world.json", "--json"]
    assert json.loads(run(*command, cwd=tmp_path, env=environment))["answer"] == "1"


def test_all_manifests_give_one_version():
    versions = {
        ElementTree.parse(ROOT / name).findtext("version")
        for name in ("package.xml", "interfaces/package.xml")
    }
    assert versions == {metadata.version("ns_reasoner_ros")}


def test_pip_leaves_a_jetsons_own_libraries_alone():
    def wanted(kernel):
        requirements = map(Requirement, metadata.requires("ns_reasoner_ros"))
        machine = {"platform_release": kernel, "extra": "gpu"}
        return {each.name for each in requirements if each.marker is None or each.marker.evaluate(machine)}

    assert wanted("6.8.0-45-generic") - wanted("5.15.148-tegra") == {
        "opencv-python-headless",
        "torch",
        "torchvision",
    }


def test_the_oldest_versions_that_are_tested_are_the_oldest_allowed():
    pins = re.search(r"^OLDEST := (.+)", (ROOT / "Makefile").read_text(), re.MULTILINE)[1].split()
    assert [pin.partition("=")[0] for pin in pins] == ["numpy", "opencv-python-headless"]
    for pin in pins:
        assert re.search(rf'"{pin.replace("==", ">=")}[";]', (ROOT / "setup.py").read_text())


def test_the_service_steps_have_what_the_unit_cannot_set_itself():
    steps = (ROOT / "docs/reference/deployment.md").read_text().partition("## As a service")[2]
    assert "RemoveIPC=no" in steps
    assert "systemctl enable systemd-time-wait-sync" in steps


def test_the_command_line_starts_without_the_heavy_libraries():
    loaded = run(sys.executable, "-c", "import sys, ns_reasoner_ros.cli.app; print(*sys.modules)", cwd=ROOT)
    assert {"av", "onnxruntime", "rclpy", "rosbags", "torch"}.isdisjoint(loaded.split())
