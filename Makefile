PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/pip install --quiet --constraint constraints.txt
TEST_PACKAGES := libportaudio2 chromium shellcheck systemd poppler-utils pulseaudio pulseaudio-utils libasound2-plugins
DRIVER_PACKAGES := qemu-system-x86 cpio mmdebstrap gcc make xz-utils libelf1
TEST_MODEL := .cache/speech-model
BIOME_VERSION := 2.6.11
BIOME := .cache/biome-$(BIOME_VERSION)/node_modules/.bin/biome
# Training and the voices load ONNX Runtime too, which would report on its use to its makers.
export ORT_DISABLE_TELEMETRY := 1

.PHONY: demo test test-packages test-long test-drivers test-arm64 hardware train voices

demo: .venv/installed
	$(BIN)/referee demo $(ARGS)

test-packages:
	tools/debian_packages.sh $(TEST_PACKAGES)

test:
	$(MAKE) --jobs 2 .venv/installed-dev $(TEST_MODEL) test-packages
	$(MAKE) $(BIOME)
	$(BIOME) ci --error-on-warnings
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --quiet --numprocesses 2 --dist worksteal -m "not long"

test-long: .venv/installed-dev
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --quiet --numprocesses 2 -m long

test-drivers: .venv/installed
	tools/debian_packages.sh $(DRIVER_PACKAGES)
	tests/drivers/virtual_camera.sh
	tests/drivers/gpio_sim.sh

test-arm64: .venv/installed $(TEST_MODEL)
	tools/debian_packages.sh mmdebstrap qemu-user-static
	tests/drivers/arm64_install.sh

hardware: .venv/installed
	tools/debian_packages.sh openscad xvfb xauth libgl1-mesa-dri
	$(BIN)/python -m hardware.generate

train: .venv-train/installed
	models/training/train.sh $(ARGS)

voices: .venv-train/installed
	.venv-train/bin/python tools/render_voices.py

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit("Python 3.11 or later is needed. Name one: make PYTHON=python3.11" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv
	$(PIP) --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(PIP) --editable '.[dev]'
	touch $@

.venv-train/installed: pyproject.toml
	$(PYTHON) -m venv .venv-train
	.venv-train/bin/pip install --quiet --editable '.[train]'
	touch $@

$(TEST_MODEL): | .venv/installed-dev
	$(BIN)/python tools/fetch_test_model.py $@

$(BIOME):
	command -v npm >/dev/null || tools/debian_packages.sh npm
	npm install --silent --no-save --no-package-lock --prefix .cache/biome-$(BIOME_VERSION) @biomejs/biome@$(BIOME_VERSION)
