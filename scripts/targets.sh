# The targets of a release, and how each is linked and run from x86-64 Linux. For `source`.
# shellcheck shell=bash disable=SC2034

LINUX=x86_64-unknown-linux-gnu
ARM=aarch64-unknown-linux-gnu
WINDOWS=x86_64-pc-windows-gnu
build=${CARGO_TARGET_DIR:-target}

export CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_RUSTFLAGS="-C target-feature=+crt-static -C strip=symbols"
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUSTFLAGS="-C target-feature=+crt-static -C strip=symbols"
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER=qemu-aarch64
export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUSTFLAGS="-C strip=symbols"
export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=wine
