name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    # The formatter and the linter give other verdicts in other versions.
    container: debian:12
    steps:
      - name: Install the tools
        run: |
          apt-get update
          apt-get install --yes --no-install-recommends bzip2 ca-certificates clang-format clang-tidy cmake g++ git \
            make pkg-config python3
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run

  cross:
    strategy:
      fail-fast: false
      matrix:
        include:
          - system: windows
            packages: g++-mingw-w64-x86-64-win32 wine wine64
          - system: arm64
            packages: g++-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
    runs-on: ubuntu-24.04
    container: debian:12
    steps:
      - name: Install the tools
        run: |
          apt-get update
          apt-get install --yes --no-install-recommends bzip2 ca-certificates cmake g++ git googletest python3 \
            ${{ matrix.packages }}
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: ./dev cross ${{ matrix.system }}

  # The C tests need GCC's extensions and GNU's linker, so these build the product and test its command line.
  product:
    strategy:
      fail-fast: false
      matrix:
        include:
          - runner: windows-2022
            system: Windows
            prefix: /Library
          - runner: macos-14
            system: Darwin
            prefix: ""
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash -el {0}
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-name: tenon
          create-args: >-
            --channel conda-forge libvulkan-headers=1.4.341 spirv-headers=1.4.350 spirv-tools=2026.2 glslang xxhash
            rapidjson python
      - name: Build, with MSVC or Apple's Clang
        run: |
          cmake -S . -B build -DTENON_BUILD_TESTS=OFF "-DCMAKE_PREFIX_PATH=$CONDA_PREFIX${{ matrix.prefix }}"
          cmake --build build --config Release --parallel
          cmake --install build --config Release --prefix prefix
      - name: Test the command line
        env:
          TENON: ${{ github.workspace }}/prefix/bin/tenon
          SYSTEM: ${{ matrix.system }}
          PYTHONUTF8: "1"
        run: python -B -m unittest discover --start-directory tests/cli
