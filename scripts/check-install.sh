#!/usr/bin/env bash
# Installs tourcat from its package and from git, and runs it in an empty folder.
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CARGO_TARGET_DIR=$root/target

cargo package --manifest-path "$root/Cargo.toml" --no-verify --allow-dirty
tar -xf "$root"/target/package/tourcat-*.crate -C "$work"
cargo install --locked --path "$work"/tourcat-* --root "$work/from-package"
rm -r "$work"/tourcat-*
cargo install --locked --git "file://$root" --root "$work/from-git"

for source in from-package from-git; do
  mkdir "$work/$source/empty"
  cd "$work/$source/empty"
  ../bin/tourcat build
  ../bin/tourcat report -o REPORT.md
  ../bin/tourcat draw 5 -o five.png
  ../bin/tourcat site -o site
  ../bin/tourcat manual -o share
  cmp REPORT.md "$root/REPORT.md"
done
echo "Both installations work."
