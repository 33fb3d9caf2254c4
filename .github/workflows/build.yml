name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - uses: Swatinem/rust-cache@v2
        with:
          workspaces: . -> rust/target
      - run: sudo apt-get update -q && sudo apt-get install -qy mosquitto
      - run: cargo xtask lint
      - run: cargo install --locked cargo-deny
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
          - { platform: linux-x86_64, os: ubuntu-22.04, file: libfreerun.so, targets: x86_64-unknown-linux-gnu }
          - { platform: linux-arm64, os: ubuntu-22.04-arm, file: libfreerun.so, targets: aarch64-unknown-linux-gnu }
          - { platform: windows-x86_64, os: windows-latest, file: freerun.dll, targets: x86_64-pc-windows-msvc }
          - { platform: android-arm64, os: ubuntu-24.04, file: libfreerun.so, targets: aarch64-linux-android }
          - { platform: macos, os: macos-latest, file: libfreerun.dylib, targets: aarch64-apple-darwin x86_64-apple-darwin }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      FILE: ${{ matrix.file }}
      TARGETS: ${{ matrix.targets }}
      # Players need no Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
      # Newer Android devices have 16 KiB pages.
      CARGO_TARGET_AARCH64_LINUX_ANDROID_RUSTFLAGS: -C link-arg=-Wl,-z,max-page-size=16384
    steps:
      - uses: actions/checkout@v4
      - run: rustup update --no-self-update stable
      - name: Use the NDK's compiler and linker
        if: matrix.platform == 'android-arm64'
        run: |
          linker=$ANDROID_NDK_HOME/toolchains/llvm/prebuilt/linux-x86_64/bin/aarch64-linux-android29-clang
          {
            echo "CARGO_TARGET_AARCH64_LINUX_ANDROID_LINKER=$linker"
            echo "CC_aarch64_linux_android=$linker"
            echo "AR_aarch64_linux_android=$(dirname "$linker")/llvm-ar"
          } >> "$GITHUB_ENV"
      - name: Build
        run: |
          built=()
          for target in $TARGETS; do
            rustup target add "$target"
            cargo build --locked --release --package freerun-godot --target "$target"
            built+=("rust/target/$target/release/$FILE")
          done
          if [ "${#built[@]}" -gt 1 ]; then lipo -create -output "$FILE" "${built[@]}"; else cp "${built[0]}" "$FILE"; fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: ${{ matrix.file }}
          if-no-files-found: error

  package:
    needs: [test, library]
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - uses: actions/download-artifact@v4
        with:
          path: libraries
      - run: cargo xtask package --libraries libraries
      - uses: actions/upload-artifact@v4
        with:
          name: asset-library-zip
          path: dist/freerun-*.zip
          if-no-files-found: error
