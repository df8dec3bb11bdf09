# Builds the wheels and the source archive of a release, and tests each wheel as a user would get it.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: pipx run build --sdist
      - run: scripts/build-wheels
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: dist

  test:
    needs: build
    runs-on: ubuntu-24.04
    # The oldest glibc that the wheels claim, with every version of Python.
    container: quay.io/pypa/manylinux_2_28_x86_64
    strategy:
      fail-fast: false
      matrix:
        include:
          - { python: "3.10", abi: cp310 }
          - { python: "3.11", abi: cp311 }
          - { python: "3.12", abi: abi3 }
          - { python: "3.13", abi: abi3 }
          - { python: "3.14", abi: abi3 }
    env:
      PYTHON: python${{ matrix.python }}
      ABI: ${{ matrix.abi }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: dist
          path: dist
      - name: The README's jobs
        run: scripts/check-wheel dist/*-"$ABI"-manylinux*.whl "$PYTHON"
      - name: The package's tests
        run: |
          "$PYTHON" -m venv "$RUNNER_TEMP/venv"
          "$RUNNER_TEMP/venv/bin/pip" install "$(echo dist/*-"$ABI"-manylinux*.whl)[all]" duckdb polars pytest
          "$RUNNER_TEMP/venv/bin/pytest" --quiet
