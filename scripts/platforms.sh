#!/usr/bin/env bash
# Runs the Windows build under Wine, or the Arm build under qemu-user: it must count the nodes that the native one does.
# With --tests the tests run there too. It needs what release.sh does, and `apt install wine wine64 qemu-user`.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/targets.sh
. scripts/targets.sh

# Rust's standard library takes its random numbers from a DLL that Wine has only since 8.15.
prepare_wine() {
    WINEPREFIX=$(realpath -m "$build/wine")
    export WINEPREFIX WINEDEBUG=-all
    local dll=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
    [ -d "$WINEPREFIX" ] || wineboot --init
    [ -e "$dll" ] || x86_64-w64-mingw32-gcc -shared -o "$dll" -x c - <<'END'
#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T count) { return RtlGenRandom(bytes, count); }
END
}

case "$*" in
windows | "windows --tests") target=$WINDOWS && prepare_wine ;;
arm | "arm --tests") target=$ARM && export SCACCHIA_TEST_RUNNER=qemu-aarch64 ;;
*) echo "usage: $0 windows|arm [--tests]" >&2 && exit 2 ;;
esac

count() { cargo run --quiet --release --locked --target "$1" -- bench | sed -n 's/ nodes .*//p'; }
native=$(count "$LINUX")
foreign=$(count "$target")
echo "bench: $foreign nodes on $1, and $native here"
[ "$foreign" = "$native" ]
[ $# = 1 ] || cargo test --release --locked --target "$target" --no-fail-fast --lib --test program
