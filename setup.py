"""Metadata for pip and colcon alike."""

from pathlib import Path

from setuptools import find_packages, setup

NAME = "ns_reasoner_ros"

# On a Jetson, OpenCV, TensorRT and PyTorch are NVIDIA's own builds, which pip must leave in place.
JETSON = '"tegra" in platform_release'
NOT_JETSON = '"tegra" not in platform_release'
TORCH = [f"torch>=2.1; {NOT_JETSON}", f"torchvision>=0.16; {NOT_JETSON}"]
CLUSTER = ["distributed"]
# Earlier releases need the OpenCV that needs libGL. On a Jetson, install.sh takes it without any OpenCV.
MAPS = [f"rapidocr>=3.10,<3.11; {NOT_JETSON}"]
MCP = ["mcp>=2,<3"]
TREES = ["py_trees>=2.2"]
VIEW = ["starlette>=0.40", "uvicorn>=0.30"]


def files(folder: str, pattern: str) -> list[str]:
    return sorted(str(path) for path in Path(folder).glob(pattern))


setup(
    name=NAME,
    version="0.1.0",
    description="A robot's memory of what its camera saw, and answers about it in English",
    license="Apache-2.0",
    python_requires=">=3.10",
    packages=find_packages(include=[NAME, f"{NAME}.*"]),
    package_data={
        NAME: ["py.typed", "config/*.*", "config/*/*.*", "models/*.*"],
        f"{NAME}.view": ["static/*.*"],
        "": ["*.lark", "*.yaml", "*.html", "*.jinja", "*.lp"],
    },
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{NAME}"]),
        (f"share/{NAME}", ["package.xml"]),
        (f"share/{NAME}/config", files("config", "*.*")),
        (f"share/{NAME}/launch", files("launch", "*.launch.py")),
        (f"share/{NAME}/hook", ["resource/command_path.dsv"]),
    ],
    install_requires=[
        "av>=14.1,<19",  # 19 drops metadata_errors, without which earlier ones fail on odd titles.
        'backports.zstd; python_version < "3.14"',
        "clingo>=5.7",
        "filelock",
        "huggingface_hub",
        "jinja2",
        "lemminflect>=0.2.3,<0.3",  # reasoning/inflection.py imports its inner modules.
        "numpy>=1.21.6",  # What ONNX Runtime needs.
        f'numpy<2; {JETSON} and python_version < "3.13"',
        "onnx>=1.14",
        "onnxruntime>=1.17",
        f"opencv-python-headless>=4.5.4.58; {NOT_JETSON}",
        "pillow>=10.1",
        "platformdirs",
        "pydantic>=2.5",
        "pyyaml",
        "rapidfuzz>=3",
        "rich",
        "rosbags>=0.11",
        "safetensors",
        "scipy",
        "text2num>=3",
        "tflite>=2.10",
        "threadpoolctl",
        "tokenizers>=0.15,<1",  # 1.0 can no longer read a vocabulary and its merges from their files.
        "typer>=0.12",
        "unified-planning>=1.2",
    ],
    extras_require={
        "cluster": CLUSTER,
        "dependency": ["spacy>=3.7"],
        "gpu": TORCH,
        "maps": MAPS,
        "mcp": MCP,
        "trees": TREES,
        "view": VIEW,
        "dev": [
            *CLUSTER,
            *MAPS,
            *MCP,
            *TORCH,
            *TREES,
            *VIEW,
            "build",
            "hypothesis",
            "import-linter>=2.18",
            "mypy",
            "playwright",
            "pytest",
            "pytest-xdist",
            "ruff",
            "sentencepiece",
            "setuptools>=70.1",
            'tensorrt-rtx-cu13; platform_machine == "x86_64"',
            "transformers",
            "types-PyYAML",
        ],
    },
    entry_points={
        "console_scripts": [
            f"ns-reasoner = {NAME}.cli.app:main",
            f"scene_parser = {NAME}.nodes.executables:scene_parser",
            f"action_parser = {NAME}.nodes.executables:action_parser",
            f"question_service = {NAME}.nodes.executables:question_service",
            f"effect_predictor = {NAME}.nodes.executables:effect_predictor",
        ]
    },
)
