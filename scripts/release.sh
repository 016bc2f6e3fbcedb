#!/usr/bin/env bash
# Builds the release archives and their checksums into target/dist. On x86-64 Linux it needs
#   rustup target add aarch64-unknown-linux-gnu x86_64-pc-windows-gnu
#   apt install gcc-aarch64-linux-gnu libc6-dev-arm64-cross gcc-mingw-w64-x86-64 zip
# and on a Mac with an Arm processor
#   rustup target add x86_64-apple-darwin
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/targets.sh
. scripts/targets.sh

version=$(cargo pkgid | sed 's/.*[#@]//')
case $(uname) in
Darwin) targets=(aarch64-apple-darwin x86_64-apple-darwin) host=macos ;;
*) targets=("$LINUX" "$ARM" "$WINDOWS") host=linux ;;
esac
native=$build/${targets[0]}/release/scacchia
stage=$build/stage
rm -rf "$stage"
mkdir -p "$stage/dist"

for target in "${targets[@]}"; do
    cargo build --release --locked --target "$target"
    system=$([ "$target" = "$WINDOWS" ] && echo windows || echo "$host")
    name=scacchia-$version-$system-${target%%-*}
    mkdir -p "$stage/$name/completions"
    cp -r LICENSE README.md CHANGELOG.md CONTRIBUTING.md docs "$stage/$name"
    cargo tree --locked --target "$target" --edges normal --prefix none --format '{p}: {l}; {r}' |
        sed '1d; s/ (\*)$//' | sort -u >"$stage/$name/LIBRARIES.txt"
    if [ "$system" = windows ]; then
        cp "$build/$target/release/scacchia.exe" "$stage/$name"
        "$native" completions powershell >"$stage/$name/completions/scacchia.ps1"
        (cd "$stage" && zip --quiet --recurse-paths "dist/$name.zip" "$name")
    else
        cp "$build/$target/release/scacchia" "$stage/$name"
        for shell in bash fish zsh; do
            "$native" completions "$shell" >"$stage/$name/completions/scacchia.$shell"
        done
        "$native" man >"$stage/$name/scacchia.1"
        tar --directory "$stage" --owner root:0 --group root:0 -czf "$stage/dist/$name.tar.gz" "$name"
    fi
done

(cd "$stage/dist" && shasum -a 256 scacchia-* >"SHA256SUMS-$host")
rm -rf "$build/dist"
mv "$stage/dist" "$build/dist"
ls "$build"/dist/*
