#!/usr/bin/env bash
# Checks that the last commit declares this engine's bench count. OpenBench refuses one that does not.
set -euo pipefail
declared=$(git log -1 --no-merges --format=%B | sed -n 's/^Bench: \([0-9]*\)$/\1/p' | tail -n 1)
counted=$("${1:?usage: $0 ENGINE}" bench | sed -n 's/ nodes .*//p')
if [ "$declared" != "$counted" ]; then
    echo "The last commit must end with 'Bench: $counted', but it declares ${declared:-no count}." >&2
    exit 1
fi
