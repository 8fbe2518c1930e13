# `make demo` and `make test` each do all the set-up that they need.

BIN := .venv/bin
# A sourced ROS, or else the one that .venv was made for, or else the wheels.
ROS := $(or $(ROS_DISTRO),$(shell cat .venv/ros-distro 2>/dev/null),wheels)
INSTALLED := .venv/installed-$(ROS)

# For the two targets that try other distributions. conda-forge has both Pythons.
JAZZY_PYTHON ?= python3.12
OLDEST_PYTHON ?= python3.10
OLDEST := numpy==1.21.6 opencv-python-headless==4.5.4.58
# What needs neither ROS nor PyTorch.
CORE_TESTS := $(addprefix test/,effects evaluation inference language maps perception pictures planning procedures reasoning \
	sources world test_limits.py test_settings.py) \
	$(addprefix --ignore=test/,inference/test_backend.py inference/test_tensorrt.py inference/test_towers.py \
	inference/test_words.py)

.PHONY: setup models demo lint reference test test-jazzy test-oldest
.NOTPARALLEL:

# pip does not compile an editable install, and where Python cannot write bytecode it compiles at every start.
setup: .venv/interfaces-built
	@$(BIN)/python -m compileall -q ns_reasoner_ros

models: setup
	$(BIN)/ns-reasoner models

demo: models
	$(BIN)/python -m ns_reasoner_ros.nodes.local_dds $(BIN)/ns-reasoner demo $(if $(SOURCE),"$(SOURCE)")

lint: setup .venv/dev-tools-installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

reference: setup
	$(BIN)/python scripts/build_reference.py

# Reordered by their number of tests, the few long ones would come last and leave a worker idle.
test: lint models
	$(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

# PYTEST_ADDOPTS narrows either, as in `PYTEST_ADDOPTS=--last-failed make test-jazzy`.
test-jazzy: .venv-jazzy/interfaces-built
	.venv-jazzy/bin/ns-reasoner models
	ROS_DISTRO=jazzy .venv-jazzy/bin/pytest -o cache_dir=.venv-jazzy/pytest test/nodes

test-oldest: .venv-oldest/installed
	.venv-oldest/bin/ns-reasoner models
	.venv-oldest/bin/pytest -o cache_dir=.venv-oldest/pytest $(CORE_TESTS)

.venv-jazzy/installed: setup.py scripts/install_ros_wheels.sh scripts/ros-wheels-jazzy.txt
	$(JAZZY_PYTHON) -m venv .venv-jazzy
	.venv-jazzy/bin/pip install -qq --editable '.[maps]' hypothesis pytest 'numpy==1.26.*'
	scripts/install_ros_wheels.sh .venv-jazzy scripts/ros-wheels-jazzy.txt
	@touch $@

.venv-jazzy/interfaces-built: .venv-jazzy/installed scripts/build_interfaces.sh $(shell find interfaces)
	scripts/build_interfaces.sh .venv-jazzy
	@touch $@

# Only rapidocr's model file is used, and its dependencies would bring a later OpenCV.
.venv-oldest/installed: setup.py
	$(OLDEST_PYTHON) -m venv .venv-oldest
	.venv-oldest/bin/pip install -qq --editable . hypothesis pytest $(OLDEST)
	.venv-oldest/bin/pip install -qq --no-deps 'rapidocr>=3.10,<3.11'
	@touch $@

$(INSTALLED): setup.py scripts/install.sh scripts/install_ros_wheels.sh scripts/ros-wheels.txt
	scripts/install.sh $(ROS)
	@touch $@

.venv/interfaces-built: scripts/build_interfaces.sh $(shell find interfaces) | $(INSTALLED)
	scripts/build_interfaces.sh
	@touch $@

.venv/dev-tools-installed: $(INSTALLED)
	@echo "Installing the development tools, about 5 GB with PyTorch"
	$(BIN)/pip install -qq --constraint .venv/constraints.txt --editable '.[dev]'
	command -v chromium >/dev/null || scripts/apt_install.sh chromium || echo "Tests that need a browser will skip."
	@touch $@
