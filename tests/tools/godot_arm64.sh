#!/bin/sh
# Stands in for Godot in the ship suite's arm64 part.
exec qemu-aarch64 "$GODOT_ARM64" "$@"
