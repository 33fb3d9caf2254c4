name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  # Pinned, so that a new Rust's lints or linker flags can't fail an old commit.
  RUSTUP_TOOLCHAIN: 1.95.0

jobs:
  test:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --no-self-update --profile minimal --component clippy,rustfmt
      - uses: Swatinem/rust-cache@v2
        with:
          workspaces: . -> rust/target
      # The image has Chromium, Xvfb and OpenSSL. Godot draws on that screen with Mesa's software OpenGL.
      - name: Install the broker and what Godot needs for a window
        run: |
          sudo apt-get update -q
          sudo apt-get install -qy mosquitto libgl1 libglx-mesa0 libgl1-mesa-dri \
            libxcursor1 libxi6 libxinerama1 libxkbcommon0 libxrandr2
      # Chromium's sandbox and the virtual headset's network are user namespaces, which Ubuntu's AppArmor refuses.
      - run: sudo sysctl --write kernel.apparmor_restrict_unprivileged_userns=0
      # The editor suite exports a game.
      - run: cargo xtask godot --templates
      - run: cargo xtask lint
      - run: cargo +stable install --locked cargo-deny
      - run: cargo xtask lint features licences
      # The virtual headset needs root on Debian, or a newer Monado than this runner's.
      - run: cargo xtask test --strict --allow-skip openxr --allow-skip xr-tools --allow-skip references
        env:
          PROPTEST_RNG_SEED: 1

  library:
    strategy:
      fail-fast: false
      matrix:
        # Each platform is a folder of addons/freerun/bin, as freerun.gdextension names it.
        include:
          - { platform: linux-x86_64, os: ubuntu-24.04, file: libfreerun.so, targets: x86_64-unknown-linux-gnu }
          - { platform: linux-arm64, os: ubuntu-24.04, file: libfreerun.so, targets: aarch64-unknown-linux-gnu }
          - { platform: windows-x86_64, os: windows-2025, file: freerun.dll, targets: x86_64-pc-windows-msvc }
          - { platform: android-arm64, os: ubuntu-24.04, file: libfreerun.so, targets: aarch64-linux-android }
          - { platform: macos, os: macos-26, file: libfreerun.dylib, targets: "aarch64-apple-darwin,x86_64-apple-darwin" }
    runs-on: ${{ matrix.os }}
    env:
      PLATFORM: ${{ matrix.platform }}
      TARGETS: ${{ matrix.targets }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --no-self-update --profile minimal --target "$TARGETS"
      # The images have the other linkers: Visual C++, Xcode, and the NDK in ANDROID_NDK_HOME.
      - name: Install Zig, which links against an old glibc
        if: startsWith(matrix.platform, 'linux-')
        run: |
          python3 -m venv "$RUNNER_TEMP/zig"
          "$RUNNER_TEMP/zig/bin/pip" install cargo-zigbuild==0.24.1 ziglang==0.15.2
          echo "$RUNNER_TEMP/zig/bin" >> "$GITHUB_PATH"
      - run: cargo xtask library "$PLATFORM"
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.platform }}
          path: dist/libraries/${{ matrix.platform }}/${{ matrix.file }}
          if-no-files-found: error

  package:
    needs: [test, library]
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --no-self-update --profile minimal
      - uses: actions/download-artifact@v7
        with:
          path: dist/libraries
      - run: cargo xtask godot --templates
      - run: cargo xtask package --libraries dist/libraries --demo linux-x86_64 --demo windows-x86_64
      - uses: actions/upload-artifact@v6
        with:
          name: zips
          path: dist/freerun-*.zip
          if-no-files-found: error

  # Apart from the builds, so that no crate's build script runs with the right to write.
  publish:
    if: github.ref_type == 'tag'
    needs: package
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    env:
      GH_REPO: ${{ github.repository }}
      GH_TOKEN: ${{ github.token }}
      TAG: ${{ github.ref_name }}
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: zips
      - name: Publish the addon and the demo
        run: |
          if [ ! -f "freerun-${TAG#v}.zip" ]; then
            echo "The tag $TAG is not the version in Cargo.toml" >&2
            exit 1
          fi
          gh release create "$TAG" ./freerun-*.zip --verify-tag --generate-notes
