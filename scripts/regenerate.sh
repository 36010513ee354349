#!/usr/bin/env bash
# Rewrites everything that is generated and committed: REPORT.md and its figures, the CSV of the
# 6x6 tours, and the references in docs/. With --census it first recounts the chessboard by slants,
# which takes about a minute and 4 GB.
set -euo pipefail
cd "$(dirname "$0")/.."

if [ "${1-}" = --census ]; then
  cargo run --release -- count --board 8x8 --by slants --format csv -o data/8x8-by-slants.csv
fi
TOURCAT_REGENERATE=1 cargo test --test all -- _current
